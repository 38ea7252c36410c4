/** Samples inequalities near a given one, and learns which edits pay for which. */
import type { Random } from "../../../core/random.js";
import { theoremName } from "../../../lean/statement-text.js";
import type { ConjecturerState } from "../checkpoint.js";
import type { ConjectureExample } from "../conjecturer/conjecturer.js";
import { EditModel } from "../conjecturer/edit-model.js";
import { readGoal } from "../syntax/goal.js";
import { type HintModel, Search } from "./hint-model.js";
import type { Edit } from "./inequality-edits.js";
import { combined, type Polynomial, primitive, printed } from "./polynomial.js";
import { type Problem, problemsOf } from "./problem.js";

const MOST_TERMS = 60;
const LARGEST_COEFFICIENT = 1e6;

function comparison(polynomial: Polynomial, relation: string, names: readonly string[]): string {
  const side = (sign: number): string =>
    printed(new Map([...combined(sign, primitive(polynomial))].filter(([, coefficient]) => coefficient > 0)), names);
  return `${side(-1)} ${relation} ${side(1)}`;
}

/** The theorem takes the name of its edit, which training reads back. */
function statementOf(name: string, { names, sort, hypotheses }: Problem, claim: Polynomial): string {
  const binders = hypotheses
    .filter(({ polynomial }) => polynomial.size > 0)
    .map(({ polynomial, relation }, place) => ` (h_${place + 1} : ${comparison(polynomial, relation, names)})`);
  return `theorem ${name} (${names.join(" ")} : ${sort})${binders.join("")} : ${comparison(claim, "≤", names)} := by`;
}

/** One of its inequalities that is not plainly false or too large. */
function searchOf(model: HintModel, statement: string): Search | undefined {
  const problems = problemsOf(readGoal(statement));
  const problem = problems?.parts.at(-1);
  if (!problems?.isWhole || !problem?.denial || problem.sort === "ℤ") return undefined;
  const search = new Search(model, problem);
  const { counterexample, points } = search.probes;
  return search.lifts.length > 0 && !counterexample && points.length > 0 ? search : undefined;
}

export class InequalityConjecturer extends EditModel {
  constructor(
    private readonly edits: Record<string, Edit>,
    private readonly hints: HintModel,
    state: ConjecturerState = { edits: [], weights: {} },
  ) {
    super(Object.keys(edits), state);
  }

  /** Nothing if the statement is no inequality. Where no edit applies, a sample restates it. */
  sample(statement: string, samples: number, random: Random): string[] | undefined {
    const search = searchOf(this.hints, statement);
    if (search === undefined) return undefined;
    const rank = this.ranker(search.features(), random);
    const edits = Object.entries(this.edits);
    const poolSeed = random.below(2 ** 31);
    return Array.from({ length: samples }, () => {
      for (const index of rank()) {
        const [name, edit] = edits[index]!;
        const claim = edit({ search, offer: search.drawOffer(poolSeed, random)!, random });
        const sizes = [...primitive(claim ?? new Map()).values()];
        if (!claim || !sizes.some((size) => size < 0) || claim.size > MOST_TERMS) continue;
        if (sizes.some((size) => Math.abs(size) > LARGEST_COEFFICIENT)) continue;
        const conjecture = statementOf(name, search.problem, claim);
        if (this.isWorthTrying(conjecture)) return conjecture;
      }
      return statement;
    });
  }

  /** Examples of other conjecturers teach nothing. */
  learn(examples: readonly ConjectureExample[], random: Random): void {
    const lessons = examples.flatMap(({ seed, conjecture, weight }) => {
      const edit = Object.keys(this.edits).indexOf(theoremName(conjecture) ?? "");
      const search = edit < 0 ? undefined : searchOf(this.hints, seed.statement);
      return search ? { features: search.features(), edit, weight } : [];
    });
    this.fit(lessons, random);
  }

  /** It holds at every point tried, and needs more than the hints that every list has. */
  private isWorthTrying(conjecture: string): boolean {
    const cone = searchOf(this.hints, conjecture)?.cone(0);
    return cone !== undefined && cone.certificate([]) === undefined;
  }
}
