/** `stp compare`: methods over several seeds at an equal budget of samples. The same command resumes. */
import { parseArms } from "../compare/arms.js";
import { comparisonOf, type SeedResult } from "../compare/comparison.js";
import { claimFolder, writeResults } from "../compare/folder.js";
import type { Plan } from "../compare/plan.js";
import { preflight } from "../compare/preflight.js";
import { runSeeds } from "../compare/run-seeds.js";
import { comparisonText } from "../compare/table.js";
import { InputError } from "../core/errors.js";
import { resolveConfig } from "../selfplay/settings.js";
import { assignmentsGiven, collect, commandWithSettings } from "./options.js";
import { notify, print } from "./output.js";
import { runResumably } from "./resumable.js";

interface Options {
  out: string;
  arm?: string[];
  seeds: string;
  iterations?: string;
  json?: boolean;
}

function seedsFrom(first: number, count: string): number[] {
  if (!/^[1-9]\d{0,2}$/.test(count))
    throw new InputError(`--seeds ${count}: expected a number from 1 to 999`);
  return Array.from({ length: Number(count) }, (_, index) => first + index);
}

export const compareCommand = commandWithSettings(
  "compare",
  "compare methods at an equal budget of samples; the same command resumes",
  ["dataset", "header", "split", "iterations", "budget", "samples", "seed", "workers", "timeout", "hours"],
)
  .requiredOption("--out <folder>", "the folder of the runs and the results")
  .option(
    "--arm <spec>",
    "default, paper, expert-iteration, sampling, no-conjectures, or NAME:[BUILT-IN,]key=value,…; may be repeated (default: those five)",
    collect,
  )
  .option("--seeds <n>", "how many seeds, from --seed on", "3")
  .option("--json", "print one JSON object")
  .action(async ({ out: folder, arm, seeds, iterations, json }: Options) => {
    const shared = await assignmentsGiven(compareCommand);
    const { seed, hours, budget } = resolveConfig(shared).run;
    const plan: Plan = { folder, arms: parseArms(arm), seeds: seedsFrom(seed, seeds), shared };
    for (const { settings } of plan.arms) resolveConfig([...shared, ...settings]);
    if (budget !== undefined && iterations !== undefined)
      notify("Warning: --iterations has no effect, since a budget is given.");

    const finished: SeedResult[] = [];
    const lock = claimFolder(folder);
    const hasResults = await runResumably(folder, hours, async (caller) => {
      await preflight(plan, caller);
      for await (const result of runSeeds(plan, caller)) {
        finished.push(result);
        await writeResults(folder, comparisonOf(finished, plan.seeds.length));
      }
    }).finally(() => lock.close());
    const comparison = comparisonOf(finished, plan.seeds.length);
    if (hasResults) print(json ? JSON.stringify(comparison) : comparisonText(comparison));
  });
