/** Two ways to compute with fractions: fast in floats, and exactly. In both `x / 0 = 0`, as in Lean. */

export interface Field<T> {
  of: (numerator: number | bigint, denominator?: number | bigint) => T;
  add: (a: T, b: T) => T;
  subtract: (a: T, b: T) => T;
  multiply: (a: T, b: T) => T;
  divide: (a: T, b: T) => T;
  /** To a natural exponent. */
  power: (base: T, exponent: number) => T;
  floor: (a: T) => T;
  /** -1, 0 or 1. */
  compare: (a: T, b: T) => number;
  toNumber: (a: T) => number;
}

/** A number is too large for its field. */
export class Overflow extends Error {}

/** Floats that differ by less than this share are taken to be equal. */
const TOLERANCE = 1e-10;

function floatSum(a: number, b: number): number {
  const sum = a + b;
  return Math.abs(sum) < TOLERANCE * Math.abs(a) ? 0 : sum;
}

export const FLOATS: Field<number> = {
  of: (numerator, denominator = 1) => Number(numerator) / Number(denominator),
  add: floatSum,
  subtract: (a, b) => floatSum(a, -b),
  multiply: (a, b) => a * b,
  divide: (a, b) => (b === 0 ? 0 : a / b),
  power: (base, exponent) => (exponent === 2 ? base * base : base ** exponent),
  floor: Math.floor,
  compare(a, b) {
    if (!Number.isFinite(a - b)) throw new Overflow();
    return Math.sign(floatSum(a, -b));
  },
  toNumber: (a) => a,
};

/** In lowest terms, with a positive denominator. */
export type Rational = readonly [numerator: bigint, denominator: bigint];

/** Euclid's algorithm takes the square of this in time. */
const MOST_BITS = 2048;
const LARGEST = 1n << BigInt(MOST_BITS);

function reduced(numerator: bigint, denominator: bigint): Rational {
  if (denominator === 0n) return [0n, 1n];
  if (denominator < 0n) return reduced(-numerator, -denominator);
  let [a, b] = [numerator < 0n ? -numerator : numerator, denominator];
  if (a > LARGEST || b > LARGEST) throw new Overflow();
  while (b !== 0n) [a, b] = [b, a % b];
  return [numerator / a, denominator / a];
}

export const RATIONALS: Field<Rational> = {
  of: (numerator, denominator = 1) => reduced(BigInt(numerator), BigInt(denominator)),
  add: ([a, b], [c, d]) => reduced(a * d + c * b, b * d),
  subtract: ([a, b], [c, d]) => reduced(a * d - c * b, b * d),
  multiply: ([a, b], [c, d]) => reduced(a * c, b * d),
  divide: ([a, b], [c, d]) => reduced(a * d, b * c),
  power([a, b], exponent) {
    if ((a * b || 1n).toString(2).length * exponent > MOST_BITS) throw new Overflow();
    return [a ** BigInt(exponent), b ** BigInt(exponent)];
  },
  floor: ([a, b]) => [(a - (((a % b) + b) % b)) / b, 1n],
  compare: ([a, b], [c, d]) => Math.sign(Number(a * d - c * b)),
  toNumber: ([a, b]) => Number(a) / Number(b),
};
