/** Premises over a REPL: the words of a proof that Lean knows as library lemmas. */
import type { Lemma } from "../../core/theorem.js";
import { maskSource } from "../../lean/source.js";
import { STRICT_WORD } from "../../lean/tokens.js";
import type { LeanMessage } from "./session.js";

/** `Nat.le_iff.mp` names `Nat.le_iff`. A word with no dot or underscore is a local name or a tactic. */
export function lemmaCandidates(proof: string): string[] {
  const names = [...maskSource(proof).matchAll(STRICT_WORD)].flatMap(({ 0: word }) =>
    word.split(".").map((_, index, parts) => parts.slice(0, index + 1).join(".")),
  );
  return [...new Set(names.filter((name) => /^\p{L}.*[._]/u.test(name)))];
}

/** One line a name. A line has an error unless its name is a constant whose type is a proposition. */
export function lookUpCommands(names: readonly string[]): string {
  const lines = names.map((name) => {
    const quoted = name
      .replace(/[^.«»\n]+/g, "«$&»")
      .replace(/«+/g, "«")
      .replace(/»+/g, "»");
    return `#check ${quoted} #check \`\`${quoted} #check (type_of% @${quoted} : Prop)`;
  });
  return `set_option pp.fullNames true ${lines.join("\n")}`;
}

export function lemmasIn(messages: readonly LeanMessage[], count: number): Lemma[] {
  return Array.from({ length: count }, (_, index): Lemma[] => {
    const own = messages.filter(({ pos }) => pos.line === index + 1);
    const signature = own.find(({ severity }) => severity === "info")?.data.trim();
    if (signature === undefined || own.some(({ severity }) => severity === "error")) return [];
    return [{ name: /^.*?(?=\.\{|\s)/.exec(signature)![0], statement: `theorem ${signature}` }];
  }).flat();
}
