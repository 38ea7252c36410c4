/** Polynomials with whole coefficients, in doubles, since a statement's hints need many thousands of them. */

/** The exponents of up to `MOST_VARIABLES` variables, five bits each, so that adding two multiplies them. */
export type Monomial = number;

/** From a monomial to its coefficient, which is never 0. */
export type Polynomial = ReadonlyMap<Monomial, number>;

/** Where each variable goes. */
export type Permutation = readonly number[];

export const MOST_VARIABLES = 6;

export const ONE: Polynomial = new Map([[0, 1]]);

export function monomialOf(place: number, exponent = 1): Monomial {
  return exponent << (5 * place);
}

export function exponentOf(monomial: Monomial, place: number): number {
  return (monomial >> (5 * place)) & 31;
}

export function variable(place: number): Polynomial {
  return new Map([[monomialOf(place), 1]]);
}

export function degreeOfMonomial(monomial: Monomial): number {
  let degree = 0;
  for (let rest = monomial; rest > 0; rest >>= 5) degree += rest & 31;
  return degree;
}

export function degreeOf(polynomial: Polynomial): number {
  let degree = 0;
  for (const monomial of polynomial.keys()) degree = Math.max(degree, degreeOfMonomial(monomial));
  return degree;
}

export function isHomogeneous(polynomial: Polynomial): boolean {
  return new Set([...polynomial.keys()].map(degreeOfMonomial)).size <= 1;
}

export function monomialsOfDegree(variables: number, degree: number): Monomial[] {
  if (variables === 1) return [degree];
  return Array.from({ length: degree + 1 }, (_, exponent) =>
    monomialsOfDegree(variables - 1, degree - exponent).map(
      (rest) => rest + monomialOf(variables - 1, exponent),
    ),
  ).flat();
}

export function monomialsUpTo(variables: number, degree: number): Monomial[] {
  return Array.from({ length: degree + 1 }, (_, exact) => monomialsOfDegree(variables, exact)).flat();
}

export function addTerm(sum: Map<Monomial, number>, monomial: Monomial, coefficient: number): void {
  const total = (sum.get(monomial) ?? 0) + coefficient;
  if (total === 0) sum.delete(monomial);
  else sum.set(monomial, total);
}

/** `x * a + y * b`. */
export function combined(x: number, a: Polynomial, y = 0, b = ONE): Polynomial {
  const sum = new Map<Monomial, number>();
  for (const [monomial, coefficient] of a) addTerm(sum, monomial, x * coefficient);
  for (const [monomial, coefficient] of b) addTerm(sum, monomial, y * coefficient);
  return sum;
}

export function times(a: Polynomial, b: Polynomial): Polynomial {
  const product = new Map<Monomial, number>();
  for (const [left, x] of a) for (const [right, y] of b) addTerm(product, left + right, x * y);
  return product;
}

export function power(base: Polynomial, exponent: number): Polynomial {
  return exponent === 0 ? ONE : times(base, power(base, exponent - 1));
}

export function permutedMonomial(monomial: Monomial, permutation: Permutation): Monomial {
  let image = 0;
  for (let place = 0; place < permutation.length; place++)
    image += monomialOf(permutation[place]!, exponentOf(monomial, place));
  return image;
}

export function permuted(polynomial: Polynomial, permutation: Permutation): Polynomial {
  const image = new Map<Monomial, number>();
  for (const [monomial, coefficient] of polynomial)
    image.set(permutedMonomial(monomial, permutation), coefficient);
  return image;
}

export function substituted(polynomial: Polynomial, images: readonly Polynomial[]): Polynomial {
  let sum: Polynomial = new Map();
  for (const [monomial, coefficient] of polynomial) {
    const term = images.reduce(
      (product, image, place) => times(product, power(image, exponentOf(monomial, place))),
      ONE,
    );
    sum = combined(1, sum, coefficient, term);
  }
  return sum;
}

export function greatestDivisor(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : greatestDivisor(b, a % b);
}

/** Divided by what its coefficients have in common. */
export function primitive(polynomial: Polynomial): Polynomial {
  const divisor = [...polynomial.values()].reduce(greatestDivisor, 0);
  return new Map([...polynomial].map(([monomial, coefficient]) => [monomial, coefficient / divisor]));
}

/** The highest degree first, then by the first variable, as people write them. */
export function termsInOrder(polynomial: Polynomial): [Monomial, number][] {
  const rank = (monomial: Monomial): number => {
    let digits = degreeOfMonomial(monomial);
    for (let place = 0; place < MOST_VARIABLES; place++) digits = 32 * digits + exponentOf(monomial, place);
    return digits;
  };
  return [...polynomial].sort(([a], [b]) => rank(b) - rank(a));
}

export function keyOf(polynomial: Polynomial): string {
  return [...polynomial].sort(([a], [b]) => a - b).join(" ");
}

export function valueOfMonomial(monomial: Monomial, point: readonly number[]): number {
  let value = 1;
  for (let rest = monomial, place = 0; rest > 0; rest >>= 5, place++)
    for (let exponent = rest & 31; exponent > 0; exponent--) value *= point[place]!;
  return value;
}

export function valueAt(polynomial: Polynomial, point: readonly number[]): number {
  let value = 0;
  for (const [monomial, coefficient] of polynomial) value += coefficient * valueOfMonomial(monomial, point);
  return value;
}

/** As Lean text. */
export function printed(polynomial: Polynomial, names: readonly string[]): string {
  const terms = termsInOrder(polynomial).map(([monomial, coefficient]) => {
    const factors = names.flatMap((name, place) => {
      const exponent = exponentOf(monomial, place);
      return exponent === 0 ? [] : exponent === 1 ? name : `${name} ^ ${exponent}`;
    });
    if (Math.abs(coefficient) !== 1 || factors.length === 0) factors.unshift(String(Math.abs(coefficient)));
    return `${coefficient < 0 ? "-" : "+"} ${factors.join(" * ")}`;
  });
  return terms.join(" ").replace(/^\+ /, "").replace(/^- /, "-") || "0";
}
