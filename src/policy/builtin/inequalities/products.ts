/** The facts of a problem that hints multiply, and their products. */
import type { Fact, Problem } from "./facts.js";
import type { Hint } from "./hint.js";
import { degreeOf, degreeOfMonomial, monomialOf, power, variable } from "./polynomial.js";

export const MOST_FACTS = 20;
const MOST_PRODUCTS = 2400;
/** In one product, beside the signs of variables. */
const MOST_FACTORS = 3;

export interface Product {
  factors: Fact[];
  degree: number;
}

/** Whether it bounds one variable from below, or is the sign of a square. Any number of these multiply freely. */
export function isSign({ polynomial }: Fact): boolean {
  if (polynomial.size - Number(polynomial.has(0)) !== 1) return false;
  const [monomial, coefficient] = [...polynomial].find(([one]) => one > 0)!;
  return coefficient > 0 && degreeOfMonomial(monomial) <= (polynomial.size === 1 ? 2 : 1);
}

/** Whether it has at most one factor beside the signs of variables. */
export function isSimple({ factors }: Hint): boolean {
  return factors.filter((fact) => !isSign(fact)).length <= 1;
}

/** A variable of unknown sign has its square for a fact. */
export function factsOf({ names, hypotheses, denial }: Problem): Fact[] {
  const given = hypotheses.filter(({ polynomial }) => polynomial.size > 0).slice(0, MOST_FACTS);
  const squares = names.flatMap((name, place): Fact[] => {
    const bounds = given.filter(
      (fact) => fact.relation !== "=" && isSign(fact) && fact.polynomial.has(monomialOf(place)),
    );
    if (bounds.some(({ polynomial }) => (polynomial.get(0) ?? 0) <= 0)) return [];
    const polynomial = power(variable(place), 2);
    return [
      { name: `sq_nonneg ${name}`, proof: `(sq_nonneg ${name})`, relation: "≤", polynomial, steps: [] },
    ];
  });
  return [...given, ...squares, ...(denial ? [denial] : [])];
}

/** Up to the degree, those with the fewest factors beside signs first. */
export function productsOf(facts: readonly Fact[], degree: number, denial?: Fact): Product[] {
  const others = ({ factors }: Product): number => factors.filter((fact) => !isSign(fact)).length;
  let products: Product[] = [{ factors: [], degree: 0 }];
  for (const fact of facts.filter(({ relation }) => relation !== "=")) {
    const own = degreeOf(fact.polynomial);
    const most = own === 0 ? 1 : fact === denial ? 2 : degree;
    const longer = products.flatMap((product) => {
      const room = Math.min(
        most,
        isSign(fact) ? most : MOST_FACTORS - others(product),
        (degree - product.degree) / own,
      );
      return Array.from({ length: Number.isNaN(room) ? 1 : room }, (_, index) => ({
        factors: [...product.factors, ...Array<Fact>(index + 1).fill(fact)],
        degree: product.degree + (index + 1) * own,
      }));
    });
    products = [...products, ...longer].sort((a, b) => others(a) - others(b)).slice(0, MOST_PRODUCTS);
  }
  return products;
}
