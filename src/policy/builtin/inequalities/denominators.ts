/** The steps that turn a comparison of fractions into a fact about a polynomial. */
import type { Expression } from "../syntax/expression.js";
import { Cone } from "./cone.js";
import type { Comparison, Fact } from "./facts.js";
import { type Denominator, denominatorText } from "./fraction.js";
import { linarithCall } from "./hint.js";
import { combined, printed } from "./polynomial.js";

const TO_DIFFERENCE = { "<": "sub_pos.2", "≤": "sub_nonneg.2", "=": "sub_eq_zero.2" };

const POSITIVE = 2;
const NONNEGATIVE = 1;
const UNKNOWN = 0;

function differenceProof({ name, relation, smaller }: Comparison): string {
  return smaller.text === "0" ? name : `(${TO_DIFFERENCE[relation]} ${name})`;
}

function plainFact(comparison: Comparison): Fact {
  const { name, relation, difference, steps } = comparison;
  return { name, relation, proof: differenceProof(comparison), polynomial: difference.numerator, steps };
}

export class Denominators {
  private readonly plain: Comparison[];
  private readonly signs = new Map<string, { name: string; steps: string[] } | undefined>();

  constructor(
    hypotheses: readonly Comparison[],
    private readonly names: string[],
    private readonly sort: string,
    private readonly fresh: (stem: string) => string,
  ) {
    this.plain = hypotheses.filter(({ difference }) => difference.denominators.size === 0);
  }

  /** Nothing if a denominator is not plainly positive. */
  cleared(comparison: Comparison): Fact | undefined {
    const { relation, difference } = comparison;
    if (difference.denominators.size === 0) return plainFact(comparison);
    const all = [...difference.denominators.values()];
    // The longest first, since one may stand inside another.
    const shown = all
      .filter(({ term }) => this.signOf(term) < POSITIVE)
      .sort((a, b) => b.term.text.length - a.term.text.length);
    const signs = shown.flatMap((one) => this.positivity(one) ?? []);
    if (signs.length < shown.length) return undefined;
    // `field_simp` rewrites a denominator before it asks for its sign, unless that is a variable.
    const hidden = signs.map(
      ({ name }, index) => `generalize ${name}_eq : ${shown[index]!.term.text} = ${name}_term at ${name} ⊢; `,
    );
    const identity = `by ${hidden.join("")}field_simp <;> ${signs.map(({ name }) => `subst ${name}_eq <;> `).join("")}ring`;
    const [common, polynomial] = [denominatorText(difference), printed(difference.numerator, this.names)];
    const [given, name] = [differenceProof(comparison), this.fresh(`${comparison.name}'`)];
    const claim =
      relation === "="
        ? `${polynomial} = (0 : ${this.sort}) := Eq.trans (${identity}) (mul_eq_zero_of_left ${given} (${common}))`
        : `(0 : ${this.sort}) ${relation} ${polynomial} := (mul_${relation === "<" ? "pos" : "nonneg"} ${given} (by positivity : 0 ${relation} ${common})).trans_eq (${identity})`;
    const inScope = this.plain.filter(({ smaller }) => smaller.text === "0").flatMap(({ steps }) => steps);
    const steps = [
      ...inScope,
      ...comparison.steps,
      ...signs.flatMap((sign) => sign.steps),
      `have ${name} : ${claim}`,
    ];
    return { name, relation, proof: name, polynomial: difference.numerator, steps };
  }

  /** What `positivity` finds. */
  private signOf({ operator, operands, text }: Expression): number {
    const [a = UNKNOWN, b = UNKNOWN] = operands.map((operand) => this.signOf(operand));
    if (operator === "numeral") return Number(text) > 0 ? POSITIVE : NONNEGATIVE;
    if (operator === "⁻¹") return a;
    if (operator === "+") return Math.min(a, b) && Math.max(a, b);
    if (operator === "*" || operator === "/") return Math.min(a, b);
    if (operator === "^") return Math.max(a, Number(operands[1]!.text) % 2 === 0 ? NONNEGATIVE : UNKNOWN);
    const bounds = this.plain.filter(
      ({ relation, smaller, larger }) =>
        operator === "name" && larger.text === text && relation !== "=" && smaller.operator === "numeral",
    );
    return Math.max(
      UNKNOWN,
      ...bounds.map(({ relation, smaller }) => (relation === "<" ? POSITIVE : this.signOf(smaller))),
    );
  }

  private positivity({ term, polynomial }: Denominator): { name: string; steps: string[] } | undefined {
    if (this.signs.has(term.text)) return this.signs.get(term.text);
    const { names, sort } = this;
    const denial: Fact = {
      name: "",
      proof: "",
      relation: "≤",
      polynomial: combined(-1, polynomial),
      steps: [],
    };
    const cone = Cone.of({ names, sort, hypotheses: this.plain.map(plainFact), denial, subterms: [] }, 0);
    const hints = cone?.certificate(cone.simplestHints());
    let sign: { name: string; steps: string[] } | undefined;
    // `linarith` denies its goal by itself, but multiplies it by nothing.
    if (hints?.every(({ factors, root }) => !factors.includes(denial) || (factors.length === 1 && !root))) {
      const used = hints.filter(({ factors }) => !factors.includes(denial));
      const name = this.fresh("positive");
      const call = linarithCall(used, names);
      const earlier = used.flatMap(({ factors }) => factors.flatMap(({ steps }) => steps));
      sign = { name, steps: [...earlier, `have ${name} : 0 < ${term.text} := by ${call}`] };
    }
    this.signs.set(term.text, sign);
    return sign;
  }
}
