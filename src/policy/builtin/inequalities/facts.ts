/** A problem is a set of polynomial facts that contradict each other: the hypotheses, and the goal denied. */
import type { Expression } from "../syntax/expression.js";
import type { Fraction } from "./fraction.js";
import type { Polynomial } from "./polynomial.js";

export interface Fact {
  /** Of a hypothesis, or of the step that derives it. */
  name: string;
  /** A term for `0 < polynomial`, `0 ≤ polynomial` or `polynomial = 0`, up to a positive factor. */
  proof: string;
  relation: "<" | "≤" | "=";
  polynomial: Polynomial;
  /** What has to come before the term. */
  steps: string[];
}

export interface Problem {
  names: string[];
  sort: string;
  hypotheses: Fact[];
  /** None where the goal is `False`. */
  denial?: Fact;
  /** The step that brings the denial into scope. */
  opening?: string;
  /** The statement's polynomial subterms. */
  subterms: Polynomial[];
}

/** A fact as the statement has it, denominators and all. */
export interface Comparison {
  name: string;
  relation: Fact["relation"];
  /** `smaller relation larger`, or `larger = smaller`. */
  smaller: Expression;
  larger: Expression;
  /** `larger - smaller`. */
  difference: Fraction;
  steps: string[];
}
