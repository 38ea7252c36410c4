/** Step templates: a tactic of a training proof, with slots where it drew on its statement. */
import { isName, type Token, tokenize, WORD_CHARACTER } from "../../../lean/tokens.js";
import type { ProverState } from "../checkpoint.js";
import { type Candidate, SLOT_KINDS, type SlotKind } from "./candidate.js";

/**
 * `parts` holds text and indices into `slots`. A template that `closes` is the last of its proof.
 * It `binds` local names for later steps, and `needs` those that earlier steps bound.
 */
export type Template = ProverState["templates"][number];

export type Offer = (kind: SlotKind) => readonly Candidate[];

/** The text before and after a slot of each kind. A kind that is not listed may stand anywhere. */
const SURROUNDINGS: Partial<Record<SlotKind, [RegExp, RegExp]>> = {
  introduction: [/^r?intro $/, /^$/],
  enumeration: [/^have : $/, /^ := /],
  value: [/^generalize $/, /^ = /],
  witness: [/(refine|exact) ⟨$/, /^, (\?_|by )/],
  term: [/\($/, /^\)/],
  call: [/fun_(induction|cases) $/, /^/],
  definitions: [/\[$/, /^[\],]/],
  lemma: [/(\[|apply )$/, /^(\]|$| <;>)/],
  numeral: [/(?<!\^ ?)$/, /^/],
  count: [/$/, /^/],
};
const BINDING_ZONE = /\b(?:have|obtain|let|set|by_cases|by_contra|r?intros?|with|rename_i)\b([^:\n;]*)/g;
const LEMMA_USE = new RegExp(
  String.raw`(?:\[|apply )(\p{L}[${WORD_CHARACTER}.]*[._][${WORD_CHARACTER}]+)(?:\]|$| <;>)`,
  "gu",
);

/** The library lemmas that a step uses on their own, where another could take their place. */
export function loneLemmas(step: string): string[] {
  return [...step.matchAll(LEMMA_USE)]
    .filter((match) => !/\brw \[$/.test(step.slice(0, match.index + 1)))
    .map((match) => match[1]!);
}

function fits(kind: SlotKind, text: string, step: string, start: number): boolean {
  const [before, after] = SURROUNDINGS[kind] ?? [/$/, /^/];
  if (!before.test(step.slice(0, start)) || !after.test(step.slice(start + text.length))) return false;
  const isCount = step.includes(`… ${text}⟫`);
  if (kind === "lemma") return loneLemmas(step).includes(text);
  // 0 and 1 are mostly part of the recipe, not of the statement.
  if (kind === "numeral") return !isCount && Number(text) > 1;
  return kind !== "count" || isCount;
}

function slotAt(
  step: string,
  tokens: readonly Token[],
  start: number,
  offer: Offer,
): [SlotKind, string] | undefined {
  for (const kind of SLOT_KINDS) {
    for (const { text } of offer(kind)) {
      if (!step.startsWith(text, start) || !tokens.some(({ end }) => end === start + text.length)) continue;
      if (fits(kind, text, step, start)) return [kind, text];
    }
  }
  return undefined;
}

function namesOf(text: string): string[] {
  return [...new Set(tokenize(text).map((token) => token.text.split(".")[0]!))].filter(isName);
}

/** Makes a new template. `locals` are the names that earlier steps bound. */
export function abstractStep(
  step: string,
  offer: Offer,
  closes: boolean,
  locals: readonly string[],
): Template {
  const tokens = tokenize(step);
  const parts: Template["parts"] = [];
  const slots: [SlotKind, string][] = [];
  let done = 0;
  for (const { start } of tokens) {
    const slot = start < done ? undefined : slotAt(step, tokens, start, offer);
    if (slot === undefined) continue;
    let index = slots.findIndex(([kind, text]) => kind === slot[0] && text === slot[1]);
    if (index < 0) index = slots.push(slot) - 1;
    parts.push(step.slice(done, start), index);
    done = start + slot[1].length;
  }
  parts.push(step.slice(done));
  const fixedText = parts.map((part) => (typeof part === "string" ? part : "·")).join("");
  const binds = [...fixedText.matchAll(BINDING_ZONE)].flatMap(([whole, zone]) =>
    whole.trim() === "have" ? ["this"] : namesOf(zone!).filter((name) => name !== "rfl" && name !== "_"),
  );
  const needs = namesOf(fixedText).filter((name) => locals.includes(name) && !binds.includes(name));
  return { parts, slots: slots.map(([kind]) => kind), closes, binds: [...new Set(binds)], needs };
}

/** The texts for the slots that make the template give this step, if there are any. */
export function matchStep(template: Template, step: string, offer: Offer): string[] | undefined {
  const matchFrom = (index: number, position: number, fills: string[]): string[] | undefined => {
    const part = template.parts[index];
    if (part === undefined) return position === step.length ? fills : undefined;
    const fixed = typeof part === "string" ? part : fills[part];
    if (fixed !== undefined) {
      return step.startsWith(fixed, position)
        ? matchFrom(index + 1, position + fixed.length, fills)
        : undefined;
    }
    for (const { text } of offer(template.slots[fills.length]!)) {
      const found =
        step.startsWith(text, position) && matchFrom(index + 1, position + text.length, [...fills, text]);
      if (found) return found;
    }
    return undefined;
  };
  return matchFrom(0, 0, []);
}

export function fillTemplate({ parts }: Template, fills: readonly string[]): string {
  return parts.map((part) => (typeof part === "string" ? part : fills[part])).join("");
}
