/** Models repeat the header that they were shown. A copy would be declared twice, or cost the proof its shared steps. */
import { commandsOf } from "./commands.js";
import { tokensOf } from "./proof-text.js";
import { ENDS_SCOPE, inScope, OPENS_SCOPE } from "./scopes.js";
import { maskSource, wordsIn } from "./source.js";
import { withoutProof } from "./statement-text.js";

/** Provers open these by habit, after an `import Mathlib` that only the header can make true. */
const MATHLIB_NAMESPACES = "BigOperators Real Topology Filter Finset Set Polynomial Complex NNReal".split(
  " ",
);
const IMPORTS_LIBRARY = /\bimport\s+(?!\s|Init|Std|Lean)/;
const PLAIN_OPEN = /^\s*open\s+(scoped\s+)?((?:(?!(?:in|hiding|renaming)\b)[\p{L}\w.]+(?:\s+|$))+)$/u;
/** These end with their scope. */
const IS_LOCAL = /^\s*(?:open|set_option|variable|include|omit|universe)\b(?![^]*\sin\s)/;

export function importsLibrary(header: string): boolean {
  return IMPORTS_LIBRARY.test(maskSource(header));
}

/** A theorem is the same whatever its proof. */
function keyOf(command: string): string {
  const isTheorem = commandsOf(command)[0]?.isTheorem;
  return tokensOf(isTheorem ? withoutProof(command) : command).join(" ");
}

function openedBy(command: string): string[] {
  const [, scoped = "", names = ""] = PLAIN_OPEN.exec(maskSource(command)) ?? [];
  return (names.match(/\S+/g) ?? []).map((name) => (scoped ? `scoped ${name}` : name));
}

/** The namespaces that are open already, and those of a library that is not there. */
function needlessToOpen(header: readonly string[], commands: readonly string[]): Set<string> {
  const opened = inScope(header).flatMap(openedBy);
  if (header.some(importsLibrary)) return new Set(opened);
  const declaring = [...header, ...commands].filter((command) => openedBy(command).length === 0);
  const mentioned = wordsIn(declaring.join("\n"));
  return new Set([...opened, ...MATHLIB_NAMESPACES.filter((name) => !mentioned.has(name))]);
}

export function withoutCopies(header: string, commands: readonly string[]): string[] {
  if (commands.length === 0) return [];
  const known = commandsOf(header).map(({ source }) => source);
  const anywhere = new Set(known.map(keyOf));
  const inForce = new Set(inScope(known).map(keyOf));
  const needless = needlessToOpen(known, commands);
  const kept: string[] = [];
  /** Where in `kept` each open scope began. */
  const scopes: number[] = [];
  for (const command of commands) {
    const code = maskSource(command);
    const opened = openedBy(command);
    const wanted = opened.filter((name) => !needless.has(name) && !needless.has(name.replace("scoped ", "")));
    if (OPENS_SCOPE.test(code)) scopes.push(kept.push(command) - 1);
    else if (ENDS_SCOPE.test(code)) {
      const start = scopes.pop();
      const isCopy =
        start === kept.findLastIndex((one) => !IS_LOCAL.test(maskSource(one))) &&
        anywhere.has(keyOf(kept[start]!));
      if (isCopy) kept.length = start;
      else kept.push(command);
    } else if (wanted.length < opened.length) {
      if (wanted.length > 0) kept.push(`open ${wanted.join(" ").replaceAll(" scoped ", " ")}`);
    } else if (!(IS_LOCAL.test(code) ? inForce : anywhere).has(keyOf(command))) kept.push(command);
  }
  const stillOpen = new Set(scopes);
  return kept.filter((command, index) => !(stillOpen.has(index) && inForce.has(keyOf(command))));
}
