/** Recognises the errors that the header for older Mathlib cures. A name that a model invented is not among them. */
import { readFileSync } from "node:fs";
import { packagePath } from "../core/paths.js";
import { unexpectedToken, unknownName } from "./error-messages.js";
import { splitImports } from "./header.js";
import { maskSource } from "./source.js";

export const OLDER_MATHLIB_HEADER = packagePath("examples", "older-mathlib.header.lean");

const OLD_BIG_OPERATOR = /([∑∏])[^,]*\sin\s/;

/** The header keeps its names in strings, one a line: `old`, `old new`, or a declaration. */
const TABLE = /:= "\n([^"]*)"/g;
const ENTRY = /^(?:.*?\b(?:theorem|def|abbrev) )?!?(\S+)/gm;

function namesRestoredBy(header: string): string[] {
  return [...header.matchAll(TABLE)].flatMap(([, table]) =>
    [...table!.matchAll(ENTRY)].map(([, name]) => name!),
  );
}

let shipped: Set<string> | undefined;

function isRestored(name: string): boolean {
  shipped ??= new Set(namesRestoredBy(readFileSync(OLDER_MATHLIB_HEADER, "utf8")));
  return shipped.has(name);
}

/** The restored name that is meant, through the header's `open` and before any field such as `.mpr`. */
function restoredName(written: string, header: string): string | undefined {
  const opened = [...header.matchAll(/^open (.+)/gm)].flatMap(([, names]) => names!.split(/\s+/));
  const prefixes = written.split(".").map((_, index, parts) => parts.slice(0, index + 1).join("."));
  return prefixes.flatMap((name) => [name, ...opened.map((space) => `${space}.${name}`)]).find(isRestored);
}

/** The old name or notation in `text` for which Lean gave `message`, if changing to that header would help. */
export function olderMathlibUse(header: string, text: () => string, message: string): string | undefined {
  const name = unknownName(message);
  if (name === undefined && unexpectedToken(message) !== "in") return undefined;
  if (!/\sMathlib\b/.test(splitImports(header).imports)) return undefined;
  if (namesRestoredBy(header).some(isRestored)) return undefined;
  if (name !== undefined) return restoredName(name, header);
  const operator = OLD_BIG_OPERATOR.exec(maskSource(text()))?.[1];
  return operator && `${operator} x in s`;
}
