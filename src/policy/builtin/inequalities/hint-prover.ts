/** Proves inequalities: draws a list of hints, and writes down the few that `linarith` needs. */
import type { Random } from "../../../core/random.js";
import type { Helper } from "../../../core/theorem.js";
import type { Goal } from "../syntax/goal.js";
import { type Borrowed, borrowedFrom } from "./borrow.js";
import type { Problem } from "./facts.js";
import type { HintModel } from "./hint-model.js";
import { CALL, type Hint, linarithCall } from "./hint.js";
import type { Problems } from "./problem.js";
import { MOST_FACTS } from "./products.js";
import { Search } from "./search.js";

/** In orbits, and so about as many terms as published provers give `nlinarith`. The length is geometric. */
const MEAN_LENGTH = 4;
const MOST_HINTS = 100;
/** Some lists are drawn hotter, so that unlikely hints get tried. */
const HEATS = [1, 1, 1.5];

/** The share of lists that start with the hints of the offered theorems, as far as they fit. */
const BORROWING = 0.5;

/** Beside a larger coefficient, the linear program may take a small one for 0, and so find a false certificate or miss one. */
const LARGEST_PRECISE = 1e6;

export function isCertificate(proof: string): boolean {
  return proof.includes(CALL) && proof.endsWith("]");
}

export function drawLength(random: Random): number {
  return Math.min(MOST_HINTS, Math.ceil(-MEAN_LENGTH * Math.log(1 - random.next())));
}

function stepsOf({ names, denial, opening }: Problem, hints: readonly Hint[]): string[] {
  const isDenial = ({ factors, root }: Hint): boolean =>
    factors.length === 1 && factors[0] === denial && !root;
  // `linarith` denies the goal by itself.
  const isOpened = hints.some(
    (hint) => hint.factors.includes(denial!) && (!isDenial(hint) || denial!.steps.length > 0),
  );
  const given = hints.filter((hint) => isOpened || !isDenial(hint));
  const steps = given.flatMap(({ factors }) => factors.flatMap((fact) => fact.steps));
  return [...(isOpened ? [opening!] : []), ...new Set(steps), linarithCall(given, names)];
}

export class HintProver {
  private readonly searches: Search[];
  private readonly borrowed: Borrowed[][];

  constructor(
    model: HintModel,
    private readonly goal: Goal,
    private readonly problems: Problems,
    private readonly temperature: number,
    helpers: readonly Helper[],
  ) {
    this.searches = problems.parts.map((problem) => new Search(model, problem));
    this.borrowed = this.searches.map((search) =>
      helpers.flatMap((helper) => borrowedFrom(helper, search) ?? []),
    );
  }

  /** Whether no other tactic is likely to do better: all of the statement was read, and none of it is too large. */
  get isInReach(): boolean {
    const isFit = ({ problem, lifts }: Search): boolean =>
      problem.sort !== "ℤ" && problem.hypotheses.length <= MOST_FACTS && lifts.length > 0;
    return this.problems.isWhole && this.searches.every(isFit);
  }

  get isPrecise(): boolean {
    return this.problems.parts
      .flatMap(({ hypotheses, denial }) => [...hypotheses, ...(denial ? [denial] : [])])
      .every(({ polynomial }) => [...polynomial.values()].every((one) => Math.abs(one) <= LARGEST_PRECISE));
  }

  /** The steps of a proof, if the hints that it draws are enough. */
  sample(poolSeed: number, random: Random): string[] | undefined {
    const parts: string[][] = [];
    for (const [place, search] of this.searches.entries()) {
      if (search.probes.counterexample || search.lifts.length === 0) return undefined;
      const start = random.next() < BORROWING ? random.pick(this.borrowed[place]!) : undefined;
      const offer = start ? search.offer(poolSeed, start.lift) : search.drawOffer(poolSeed, random);
      const copied = this.borrowed[place]!.filter(({ lift }) => lift === start?.lift).flatMap(
        ({ hints }) => hints,
      );
      const drawn = offer.draw(drawLength(random), this.temperature * random.pick(HEATS)!, random);
      const hints = offer.certificate([...copied, ...drawn]);
      if (hints === undefined) return undefined;
      parts.push(stepsOf(search.problem, hints));
    }
    const { introduction } = this.goal;
    const bulleted = parts.map((steps) => `· ${steps.join("\n  ")}`);
    return [
      ...(introduction ? [`rintro ${introduction}`] : []),
      ...(parts.length > 1 ? [`refine ${this.problems.split}`, ...bulleted] : parts[0]!),
    ];
  }
}
