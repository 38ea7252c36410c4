/** Where inequalities tend to fail: at small numbers, at very unequal ones, and beside a case of equality. */
import type { Random } from "../../../core/random.js";
import type { Sort } from "../../../policy/builtin/syntax/expression.js";

export type Fraction = readonly [numerator: number, denominator: number];

/** `constants` are the statement's own numerals. */
type Spread = (random: Random, constants: readonly number[]) => Fraction;

const SCALES = [1, 1, 3, 10, 30, 100, 1000];

const tiny: Spread = (random) => [random.below(4), 1];
const simple: Spread = (random) => [random.below(7), 1 + random.below(4)];
const whole: Spread = (random) => [1 + random.below(12), 1];
const belowOne: Spread = (random) => [random.below(21), 20];
const nearOne: Spread = (random) => [15 + random.below(11), 20];
const fine: Spread = (random) => [1 + random.below(40), 10];
const lopsided: Spread = (random) => [(1 + random.below(3)) * random.pick(SCALES)!, random.pick(SCALES)!];
const nearConstant: Spread = (random, constants) => [
  2 * (random.pick(constants) ?? 0) + Math.max(0, random.below(5) - 1),
  2,
];
const SPREADS = [simple, whole, belowOne, nearOne, fine, lopsided, lopsided, nearConstant];

/** The first trials take the simplest numbers, which make the shortest disproofs. */
const TINY_TRIALS = 60;
const SIMPLE_TRIALS = 150;
/** A whole variable is often an exponent. */
const LARGEST_WHOLE = 40;

export function trialValues(
  trial: number,
  sorts: readonly Sort[],
  constants: readonly number[],
  random: Random,
): Fraction[] {
  const isMixed = trial >= SIMPLE_TRIALS && random.next() < 0.3;
  const common = trial < TINY_TRIALS ? tiny : trial < SIMPLE_TRIALS ? simple : random.pick(SPREADS)!;
  // Most statements are about positive numbers, and would refuse most trials that have signs.
  const negativeShare = trial % 3 === 2 ? 0.5 : 0;
  let previous: Fraction | undefined;
  return sorts.map((sort) => {
    const spread = isMixed ? random.pick(SPREADS)! : common;
    const [size, denominator] = previous && random.next() < 0.15 ? previous : spread(random, constants);
    previous = [size, denominator];
    const sign = sort !== "nat" && random.next() < negativeShare ? -1 : 1;
    if (sort === "rat" || sort === "real") return [sign * size, denominator];
    return [sign * Math.min(LARGEST_WHOLE, Math.round(size / denominator)), 1];
  });
}
