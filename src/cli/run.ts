/** `stp run`: self-play until the run has enough iterations. The same command resumes. */
import { resolveConfig } from "../config/load.js";
import { isDiskFull, messageOf, RunError } from "../errors.js";
import { ProgressDisplay } from "../report/progress.js";
import { statusOf, statusText } from "../report/status.js";
import { play } from "../selfplay/play.js";
import { RunFolder, withRun } from "../store/run-folder.js";
import { assignmentsGiven, commandWithSettings } from "./options.js";
import { notify, print } from "./output.js";
import { stopSignal, TIME_IS_UP } from "./stop-signal.js";

const RESUME_HINT = "The same command resumes it.";

/** Returns the exit status. */
function reportStop({ reason }: AbortSignal): number {
  const isTime = reason === TIME_IS_UP;
  notify(`${isTime ? "The run's time is up" : `stp: the run was stopped by ${reason}`}. ${RESUME_HINT}`);
  return isTime ? 0 : 1;
}

function withAdvice(error: unknown, path: string): unknown {
  if (isDiskFull(error)) {
    const advice = "Free some space; keep.checkpoints and keep.failedSamples make a run smaller.";
    return new RunError(
      `${path}: the disk is full or over quota (${messageOf(error)}). ${advice}\n${RESUME_HINT}`,
    );
  }
  return error instanceof RunError ? new RunError(`${error.message}\n${RESUME_HINT}`) : error;
}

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
  .action(async ({ run: path }: { run: string }) => {
    const given = await assignmentsGiven(runCommand);
    const signal: AbortSignal = stopSignal(resolveConfig(given).run.hours, () =>
      process.exit(reportStop(signal)),
    );
    const display = new ProgressDisplay(process.stderr);
    try {
      await play(path, given, { signal, notify, emit: (event) => display.show(event) }).finally(() =>
        display.close(),
      );
    } catch (error) {
      if (!signal.aborted) throw withAdvice(error, path);
      process.exitCode = reportStop(signal);
      if (signal.reason !== TIME_IS_UP || !RunFolder.exists(path)) return;
    }
    print(statusText(await withRun(path, ({ store }) => statusOf(store))));
  });
