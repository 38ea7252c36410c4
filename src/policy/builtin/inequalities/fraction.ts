/** A Lean term as a polynomial over a product of denominators. */
import { asOperand, type Expression, sortOf } from "../syntax/expression.js";
import {
  combined,
  degreeOf,
  greatestDivisor,
  keyOf,
  ONE,
  type Polynomial,
  power,
  times,
  variable,
} from "./polynomial.js";

/** Two products of this degree still fit a monomial. */
const HIGHEST_DEGREE = 14;
const MOST_TERMS = 400;
/** Leaves room to multiply by a hint's coefficients with no rounding. */
const LARGEST_COEFFICIENT = 1e12;

export interface Denominator {
  /** As it is written, which is `polynomial / scale`. */
  term: Expression;
  polynomial: Polynomial;
  scale: number;
  exponent: number;
}

/** `numerator / (scale * ∏ polynomial ^ exponent)`, with a positive scale. */
export interface Fraction {
  numerator: Polynomial;
  scale: number;
  denominators: ReadonlyMap<string, Denominator>;
}

/** What is no rational function, or is too large a one. */
export class NotAFraction extends Error {}

function whole(numerator: Polynomial, scale = 1): Fraction {
  return { numerator, scale, denominators: new Map() };
}

function checked(fraction: Fraction): Fraction {
  const { numerator, scale } = fraction;
  const sizes = [scale, ...numerator.values()].map(Math.abs);
  if (
    numerator.size > MOST_TERMS ||
    degreeOf(numerator) > HIGHEST_DEGREE ||
    Math.max(...sizes) > LARGEST_COEFFICIENT
  )
    throw new NotAFraction();
  return fraction;
}

function merged(a: Fraction, b: Fraction, join: (x: number, y: number) => number): Map<string, Denominator> {
  const all = new Map(a.denominators);
  for (const [key, one] of b.denominators)
    all.set(key, { ...(all.get(key) ?? one), exponent: join(all.get(key)?.exponent ?? 0, one.exponent) });
  return all;
}

function product(a: Fraction, b: Fraction): Fraction {
  const denominators = merged(a, b, (x, y) => x + y);
  return checked({ numerator: times(a.numerator, b.numerator), scale: a.scale * b.scale, denominators });
}

function raised(base: Fraction, { operator, text }: Expression): Fraction {
  if (operator !== "numeral" || Number(text) > 2 * HIGHEST_DEGREE) throw new NotAFraction();
  return Array<Fraction>(Number(text)).fill(base).reduce(product, whole(ONE));
}

/** `a + sign * b`. */
export function sumOf(a: Fraction, sign: number, b: Fraction): Fraction {
  const denominators = merged(a, b, Math.max);
  const scale = (a.scale / greatestDivisor(a.scale, b.scale)) * b.scale;
  const widened = (part: Fraction): Polynomial =>
    [...denominators].reduce((numerator, [key, { polynomial, exponent }]) => {
      const missing = exponent - (part.denominators.get(key)?.exponent ?? 0);
      if (missing * degreeOf(polynomial) > HIGHEST_DEGREE) throw new NotAFraction();
      return checked(whole(times(numerator, power(polynomial, missing)))).numerator;
    }, part.numerator);
  const numerator = combined(scale / a.scale, widened(a), (sign * scale) / b.scale, widened(b));
  return checked({ numerator, scale, denominators });
}

function inverseOf(term: Expression, names: readonly string[]): Fraction {
  const [first, second] = term.operands;
  if (term.operator === "*") return product(inverseOf(first!, names), inverseOf(second!, names));
  if (term.operator === "^") return raised(inverseOf(first!, names), second!);
  const { numerator: polynomial, scale, denominators } = fractionOf(term, names);
  if (denominators.size > 0 || polynomial.size === 0) throw new NotAFraction();
  if (degreeOf(polynomial) === 0)
    return whole(combined(Math.sign(polynomial.get(0)!) * scale, ONE), Math.abs(polynomial.get(0)!));
  const denominator = { term, polynomial, scale, exponent: 1 };
  return { ...whole(combined(scale, ONE)), denominators: new Map([[keyOf(polynomial), denominator]]) };
}

/** Throws `NotAFraction`. */
export function fractionOf(term: Expression, names: readonly string[]): Fraction {
  const { operator, operands, text } = term;
  const part = (place: number): Fraction => fractionOf(operands[place]!, names);
  if (operator === "numeral") return checked(whole(combined(Number(text), ONE)));
  if (operator === "name" && names.includes(text)) return whole(variable(names.indexOf(text)));
  if (operator === ":" && ["real", "rat"].includes(sortOf(operands[1]))) return part(0);
  if (operator === "negate") return sumOf(whole(new Map()), -1, part(0));
  if (operator === "+" || operator === "-") return sumOf(part(0), operator === "+" ? 1 : -1, part(1));
  if (operator === "*") return product(part(0), part(1));
  if (operator === "/") return product(part(0), inverseOf(operands[1]!, names));
  if (operator === "⁻¹") return inverseOf(operands[0]!, names);
  if (operator === "^") return raised(part(0), operands[1]!);
  throw new NotAFraction();
}

/** What the fraction is multiplied by to leave its numerator, as Lean text. */
export function denominatorText({ scale, denominators }: Fraction): string {
  const all = [...denominators.values()];
  const constant = all.reduce((total, one) => total * one.scale ** one.exponent, scale);
  const factors = all.map(({ term, exponent }) => asOperand(term) + (exponent > 1 ? ` ^ ${exponent}` : ""));
  return (constant > 1 ? [String(constant), ...factors] : factors).join(" * ");
}
