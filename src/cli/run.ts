/** `stp run`: self-play until the run has enough iterations. The same command resumes. */
import { statusText, statusWithCauses } from "../report/status.js";
import { startOrResume } from "../selfplay/open-run.js";
import { resolveConfig } from "../selfplay/settings.js";
import { RunFolder, withRun } from "../store/run-folder.js";
import { assignmentsGiven, commandWithSettings } from "./options.js";
import { print } from "./output.js";
import { runResumably } from "./resumable.js";

export const runCommand = commandWithSettings("run", "run self-play; the same command resumes", [
  "dataset",
  "header",
  "split",
  "iterations",
  "samples",
  "method",
  "preset",
  "seed",
  "workers",
  "hours",
])
  .requiredOption("--run <folder>", "the run's folder")
  .option("--from <folder>", "start with that run's settings, latest checkpoint and proofs")
  .action(async ({ run: path, from }: { run: string; from?: string }) => {
    const given = await assignmentsGiven(runCommand);
    const { hours } = resolveConfig(given).run;
    const hasResults = await runResumably(path, hours, (caller) =>
      startOrResume(path, given, caller, {}, { from }),
    );
    if (hasResults && RunFolder.exists(path))
      print(statusText(await withRun(path, ({ store }) => statusWithCauses(store))));
  });
