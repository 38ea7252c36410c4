/** The Markdown tables of `npm run bench:self-play`. */
import type { ArmResult, Comparison, Reach, Spread } from "../src/compare/comparison.js";
import { reachCells } from "../src/compare/table.js";
import { differenceText, findings, LEAN_TIME_NOTE, termsText } from "../src/compare/wording.js";
import { duration, mean, percent, plural, sum } from "../src/core/format.js";
import { groupBy } from "../src/core/group-by.js";
import type { Funnel } from "../src/store/iteration-summary.js";
import type { RunFolder } from "../src/store/run-folder.js";
import { meanCell, readDefaultRuns } from "./default-runs.js";
import { markdownTable } from "./markdown-table.js";

type Figure = [title: string, cell: (arm: ArmResult) => string];

function rateCell({ mean, min, max, values }: Spread): string {
  return values.length > 1 ? `${percent(mean)} (${percent(min)}–${percent(max)})` : percent(mean);
}

function reachCell(reach?: Reach): string {
  if (!reach) return "";
  const [seeds, samples, , share] = reachCells(reach);
  if (!share) return samples!;
  return `${samples} (${share} of the control's${reach.mean ? "" : `; reached in ${seeds} seeds`})`;
}

export function headlineTable(comparison: Comparison): string {
  const { arms, statements } = comparison;
  const control = arms.find(({ name }) => name === comparison.control)!;
  const { heldOut } = control;
  const newCell = ({ name, newlyProved }: ArmResult): string => {
    const ratio = newlyProved.mean / control.newlyProved.mean;
    const hasRatio = name !== control.name && Number.isFinite(ratio);
    return newlyProved.mean.toFixed(1) + (hasRatio ? ` (${ratio.toFixed(2)}×)` : "");
  };
  const difference = "Difference in points (95% interval)";
  const heldOutFigures: Figure[] = heldOut
    ? [
        [
          `Pass@${heldOut.k} on ${plural(heldOut.statements, "held-out statement")}`,
          (arm) => rateCell(arm.heldOut!.passAtK),
        ],
        [difference, (arm) => differenceText(arm.heldOut!.difference)],
      ]
    : [];
  const figures: Figure[] = [
    [`Cumulative pass rate on ${plural(statements, "statement")}`, (arm) => rateCell(arm.passRate)],
    [difference, (arm) => differenceText(arm.difference)],
    ["New proofs after the first iteration", newCell],
    ["Samples to the control's final rate", (arm) => reachCell(arm.toControl)],
    ...heldOutFigures,
    ["Lean CPU time of a run", (arm) => duration(arm.leanSeconds.mean)],
  ];
  const table = markdownTable(
    ["Figure", ...arms.map(({ name }) => `\`${name}\``)],
    figures.map(([title, cell]) => [title, ...arms.map(cell)]),
  );
  return [table, [...findings(comparison), termsText(comparison), LEAN_TIME_NOTE].join("\n")].join("\n\n");
}

/** The estimate that rewards use, where an attempt stopped early. */
const PASS_RATES = `SELECT coalesce(pass_rate, 1.0 * correct / samples)
  FROM attempts CROSS JOIN statements ON statements.id = statement_id LEFT JOIN early_stops ON attempt_id = attempts.id
  WHERE iteration = ? AND kind = 'conjecture' AND samples > 0`;

interface Conjectures extends Funnel {
  iteration: number;
  passRates: number[];
}

/** Of the iterations that began within the budget. */
function conjecturesOf({ store }: RunFolder, shares: number[]): Conjectures[] {
  return store
    .finishedIterations()
    .filter(({ iteration }) => iteration > 0 && shares[iteration]! > 0)
    .map(({ iteration, funnel }) => ({
      ...funnel,
      iteration,
      passRates: store.sql.column<number>(PASS_RATES, iteration),
    }));
}

/** Nothing unless `default` is an arm, and got past the first iteration, which has no conjectures. */
export async function conjectureTable(comparison: Comparison, folder: string): Promise<string[]> {
  const runs = await readDefaultRuns(comparison, folder, conjecturesOf);
  const all = runs.flat();
  if (all.length === 0) return [];
  const meanRate = (rates: number[]): string => (rates.length > 0 ? percent(mean(rates)) : "");
  const row = (title: string, some: readonly Conjectures[], runCount: number): string[] => {
    const rates = some.flatMap(({ passRates }) => passRates);
    const counts = (["kept", "provable", "rewarded"] as const).map((step) =>
      sum(some.map((one) => one[step])),
    );
    return [
      title,
      ...counts.map((total) => meanCell(total, runCount)),
      meanRate(rates),
      meanRate(rates.filter((rate) => rate > 0)),
    ];
  };
  const byIteration = [...groupBy(all, ({ iteration }) => iteration)];
  const table = markdownTable(
    ["Iteration", "Kept", "Provable", "Rewarded", "Mean pass rate of the kept", "Of the provable"],
    [
      ...byIteration.map(([iteration, some]) => row(String(iteration), some, some.length)),
      row("All", all, runs.length),
    ],
  );
  return ["The conjectures of `default`, as means over the seeds:", table];
}
