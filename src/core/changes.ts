/** Telling whether work is resumed with what it began with. */
import { isDeepStrictEqual } from "node:util";

/** A phrase for each key whose value differs. */
export function changesBetween(before: Record<string, unknown>, after: Record<string, unknown>): string[] {
  const show = (value: unknown): string => JSON.stringify(value) ?? "unset";
  return Object.keys({ ...before, ...after })
    .filter((key) => !isDeepStrictEqual(before[key], after[key]))
    .map((key) => `${key} was ${show(before[key])} and is now ${show(after[key])}`);
}
