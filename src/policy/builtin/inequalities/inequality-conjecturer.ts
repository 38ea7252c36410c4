/** Samples inequalities near a given one, and learns which edits pay for which. */
import type { Random } from "../../../core/random.js";
import { theoremName } from "../../../lean/statement-text.js";
import type { ConjecturerState } from "../checkpoint.js";
import type { ConjectureExample } from "../conjecturer/conjecturer.js";
import { EditModel } from "../conjecturer/edit-model.js";
import type { Feature } from "../log-linear.js";
import { readGoal } from "../syntax/goal.js";
import type { Edit } from "./edits.js";
import type { Problem } from "./facts.js";
import type { HintModel } from "./hint-model.js";
import { combined, type Polynomial, primitive, printed } from "./polynomial.js";
import { problemsOf } from "./problem.js";
import { Search } from "./search.js";

const MOST_TERMS = 60;
const LARGEST_COEFFICIENT = 1e6;

function comparison(polynomial: Polynomial, relation: string, names: readonly string[]): string {
  const side = (sign: number): string =>
    printed(
      new Map([...combined(sign, primitive(polynomial))].filter(([, coefficient]) => coefficient > 0)),
      names,
    );
  return `${side(-1)} ${relation} ${side(1)}`;
}

/** The theorem takes the name of its edit, which training reads back. */
function statementOf(name: string, { names, sort, hypotheses }: Problem, claim: Polynomial): string {
  let stem = "h_";
  while (names.some((one) => one.startsWith(stem))) stem = `h${stem}`;
  const binders = hypotheses
    .filter(({ polynomial }) => polynomial.size > 0)
    .map(
      ({ polynomial, relation }, place) =>
        ` (${stem}${place + 1} : ${comparison(polynomial, relation, names)})`,
    );
  return `theorem ${name} (${names.join(" ")} : ${sort})${binders.join("")} : ${comparison(claim, "≤", names)} := by`;
}

/** One for each of its inequalities. None if it is plainly false or too large. */
function searchesOf(model: HintModel, statement: string): Search[] {
  const problems = problemsOf(readGoal(statement));
  const searches = problems?.isWhole ? problems.parts.map((problem) => new Search(model, problem)) : [];
  const isUsable = ({ problem, lifts, probes }: Search): boolean =>
    !!problem.denial &&
    problem.sort !== "ℤ" &&
    lifts.length > 0 &&
    !probes.counterexample &&
    probes.points.length > 0;
  return searches.every(isUsable) ? searches : [];
}

function featuresOf(searches: readonly Search[]): Feature[] {
  return [...searches[0]!.features(), [searches.length > 1 ? "several parts" : "one part", 2]];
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
    const searches = searchesOf(this.hints, statement);
    if (searches.length === 0) return undefined;
    const rank = this.ranker(featuresOf(searches), random);
    const first = random.below(searches.length);
    const edits = Object.entries(this.edits);
    const poolSeed = random.below(2 ** 31);
    return Array.from({ length: samples }, (_, sample) => {
      const search = searches[(first + sample) % searches.length]!;
      for (const index of rank()) {
        const [name, edit] = edits[index]!;
        const claim = edit({
          search,
          offer: search.drawOffer(poolSeed, random),
          isPart: searches.length > 1,
          random,
        });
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
      const searches = edit < 0 ? [] : searchesOf(this.hints, seed.statement);
      return searches.length > 0 ? { features: featuresOf(searches), edit, weight } : [];
    });
    this.fit(lessons, random);
  }

  /** It holds at every point tried, and needs more than the hints that every list has. */
  private isWorthTrying(conjecture: string): boolean {
    const cone = searchesOf(this.hints, conjecture)[0]?.cone(0);
    return cone !== undefined && cone.certificate([]) === undefined;
  }
}
