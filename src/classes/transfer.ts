/** Whether the wordings that suit one prover suit another. */
import { mean } from "../core/format.js";
import { bestOfK } from "../reward/class-coverage.js";
import { passRate, type Tally } from "../reward/pass-rate.js";

/** One prover's tallies of a member, from two independent rounds. */
export interface Rounds {
  choosing: Tally;
  scoring: Tally;
}

/** The rounds of each prover, in the provers' order. */
export type Member = readonly Rounds[];

export interface Transfer {
  k: number;
  classes: number;
  /** `chosenBy[a][b]`: the share of classes in which prover b proves one of prover a's k best members. */
  chosenBy: number[][];
  /** For each prover, the same with k members at random. */
  uniform: number[];
}

/** Ties are averaged over, so a chooser that cannot tell the members apart scores as the uniform choice does. */
function coverChance(members: readonly { rank: number; isProved: boolean }[], k: number): number {
  const cutoff = members.map(({ rank }) => rank).sort((a, b) => b - a)[Math.min(k, members.length) - 1]!;
  const sure = members.filter(({ rank }) => rank > cutoff);
  if (sure.some(({ isProved }) => isProved)) return 1;
  const tied = members.filter(({ rank }) => rank === cutoff);
  return bestOfK(
    { members: tied.length, proved: tied.filter(({ isProved }) => isProved).length },
    k - sure.length,
  );
}

export function transferMatrix(classes: readonly (readonly Member[])[], k: number): Transfer {
  const provers = [...classes[0]![0]!.keys()];
  const scores = (rankOf: (member: Member) => number): number[] =>
    provers.map((scorer) => {
      const view = (member: Member): { rank: number; isProved: boolean } => ({
        rank: rankOf(member),
        isProved: member[scorer]!.scoring.correct > 0,
      });
      return mean(classes.map((members) => coverChance(members.map(view), k)));
    });
  return {
    k,
    classes: classes.length,
    chosenBy: provers.map((chooser) => scores((member) => passRate(member[chooser]!.choosing))),
    uniform: scores(() => 0),
  };
}
