/** Which rows a split's name selects. */

export const ALL_SPLITS = "all";
export const ALL_BUT_TEST = "all-but-test";

/** Also `miniF2F test` and `test_hard`. */
export function isTestSplit(split: string | undefined): boolean {
  return /(?<![a-z])test(?![a-z])/i.test(split ?? "");
}

/** STP calls its splits "miniF2F test" and the like. */
export function isInSplit(split: string | undefined, wanted: string): boolean {
  const spaced = (name: string): string => ` ${name.trim().toLowerCase()}`;
  if (spaced(wanted) === spaced(ALL_SPLITS)) return true;
  if (spaced(wanted) === spaced(ALL_BUT_TEST)) return !isTestSplit(split);
  return split !== undefined && spaced(split).endsWith(spaced(wanted));
}
