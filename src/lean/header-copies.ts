/** Models repeat the header that they were shown. A copy would be declared twice, or cost the proof its shared steps. */
import { commandsOf } from "./commands.js";
import { tokensOf } from "./proof-text.js";
import { maskSource } from "./source.js";
import { withoutProof } from "./statement-text.js";

/** Provers open these by habit, after an `import Mathlib` that only the header can make true. */
const MATHLIB_NAMESPACES = "BigOperators Real Topology Filter Finset Set Polynomial Complex NNReal".split(
  " ",
);
const PLAIN_OPEN = /^\s*open\s+(scoped\s+)?((?:(?!(?:in|hiding|renaming)\b)[\p{L}\w.]+(?:\s+|$))+)$/u;
const OPENS_SCOPE = /^\s*(?:namespace|(?:noncomputable\s+)?section)\b/;
const ENDS_SCOPE = /^\s*end\b/;

/** A theorem is the same whatever its proof. */
function keyOf(command: string): string {
  const isTheorem = commandsOf(command)[0]?.isTheorem;
  return tokensOf(isTheorem ? withoutProof(command) : command).join(" ");
}

function openedBy(command: string): string[] {
  const [, scoped = "", names = ""] = PLAIN_OPEN.exec(maskSource(command)) ?? [];
  return (names.match(/\S+/g) ?? []).map((name) => (scoped ? `scoped ${name}` : name));
}

/** What the header has opened for the statement after it. */
function openAtEnd(commands: readonly string[]): string[] {
  const scopes: string[][] = [[]];
  for (const code of commands) {
    if (OPENS_SCOPE.test(code)) scopes.push([]);
    else if (ENDS_SCOPE.test(code) && scopes.length > 1) scopes.pop();
    else scopes.at(-1)!.push(...openedBy(code));
  }
  return scopes.flat();
}

export function withoutCopies(header: string, commands: readonly string[]): string[] {
  if (commands.length === 0) return [];
  const known = commandsOf(header);
  const keys = new Set(known.map(({ source }) => keyOf(source)));
  const declared = new Set(
    tokensOf([header, ...commands.filter((text) => !PLAIN_OPEN.test(text))].join("\n")).map(
      (word) => word.split(".")[0],
    ),
  );
  const hasMathlib = known.some(({ code }) => /^\s*(?:\w+\s+)*import\s+(?!Init|Std|Lean)/.test(code));
  const idle = new Set([
    ...openAtEnd(known.map(({ code }) => code)),
    ...(hasMathlib ? [] : MATHLIB_NAMESPACES.filter((name) => !declared.has(name))),
  ]);
  const kept: string[] = [];
  /** For each scope that is still open, where it began, if the header has it too. */
  const scopes: (number | undefined)[] = [];
  for (const command of commands) {
    const code = maskSource(command);
    const opened = openedBy(command);
    const wanted = opened.filter((name) => !idle.has(name) && !idle.has(name.replace("scoped ", "")));
    if (OPENS_SCOPE.test(code)) {
      scopes.push(keys.has(keyOf(command)) ? kept.length : undefined);
      kept.push(command);
    } else if (ENDS_SCOPE.test(code)) {
      if (scopes.pop() === kept.length - 1) kept.pop();
      else kept.push(command);
    } else if (wanted.length < opened.length) {
      if (wanted.length > 0) kept.push(`open ${wanted.join(" ").replaceAll(" scoped ", " ")}`);
    } else if (opened.length > 0 || !keys.has(keyOf(command))) kept.push(command);
  }
  return kept.filter((_, index) => !scopes.includes(index));
}
