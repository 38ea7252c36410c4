/** Statements whose answer is still `sorry`. They claim nothing yet, so none may count as proved. */
import type { Theorem } from "../core/theorem.js";
import { refusal, type Verdict } from "../core/verifier.js";
import { commandsOf, DEFINITION } from "../lean/commands.js";
import { maskSource } from "../lean/source.js";
import { keyword, NAME_PART } from "../lean/tokens.js";

const SORRY = new RegExp(keyword("sorry"), "u");
/** A library may elaborate this to `True`, and then Lean sees no `sorry` at all. */
const ANSWER_SORRY = /answer\(\s*sorry\s*\)/;

/** Each name that `code` may use to reach a placeholder leads to the definition that holds it. */
function placeholderIn(code: string, reaching: ReadonlyMap<string, string>): string | undefined {
  for (const [word] of code.matchAll(NAME_PART)) if (reaching.has(word)) return reaching.get(word);
  return undefined;
}

function reasonFor({ header, statement }: Theorem, mark: RegExp): string | undefined {
  if (!mark.test(statement) && !mark.test(header)) return undefined;
  const claim = maskSource(statement);
  if (mark.test(claim)) return "the statement contains `sorry`; fill in its answer";
  const reaching = new Map<string, string>();
  for (const { code } of commandsOf(header)) {
    const name = DEFINITION.exec(code)?.[1]?.replace(/\.$/, "");
    const placeholder = mark.test(code) ? name : placeholderIn(code.replace(DEFINITION, ""), reaching);
    if (name && placeholder) reaching.set(name.split(".").at(-1)!, placeholder);
    // Another namespace's definition hides it. What Lean cannot see stays suspect, since nothing else would catch it.
    else if (name && mark === SORRY) reaching.delete(name);
  }
  const placeholder = placeholderIn(claim, reaching);
  return placeholder && `the statement rests on \`${placeholder}\`, which is \`sorry\`; fill in that answer`;
}

/** Why the statement is unfinished, if it is. */
export function openAnswer(theorem: Theorem): string | undefined {
  return reasonFor(theorem, SORRY) ?? reasonFor(theorem, ANSWER_SORRY);
}

/** Lean's verdicts stand, but for the one placeholder that can be hidden from it. */
export function withoutOpenAnswers(theorem: Theorem, verdicts: Verdict[]): Verdict[] {
  const message = reasonFor(theorem, ANSWER_SORRY);
  return message ? verdicts.map(({ ms }) => refusal("bad-statement", message, ms)) : verdicts;
}
