/** Long work that the same command resumes: its progress, its stop, and advice when it fails. */
import { TIME_IS_UP } from "../core/abort.js";
import { isDiskFull, messageOf, RunError } from "../core/errors.js";
import { ProgressDisplay } from "../report/progress.js";
import type { Caller } from "../sampling/context.js";
import { notify } from "./output.js";
import { stopSignal } from "./stop-signal.js";

const RESUME_HINT = "The same command resumes it.";

/** Returns the exit status. */
function reportStop({ reason }: AbortSignal, hint: string): number {
  const isTime = reason === TIME_IS_UP;
  notify(`${isTime ? "The run's time is up" : `stp: the run was stopped by ${reason}`}. ${hint}`);
  return isTime ? 0 : 1;
}

function withAdvice(error: unknown, path: string, hint: string): unknown {
  if (isDiskFull(error)) {
    const advice = "Free some space; keep.checkpoints and keep.failedSamples make a run smaller.";
    return new RunError(`${path}: the disk is full or over quota (${messageOf(error)}). ${advice}\n${hint}`);
  }
  return error instanceof RunError ? new RunError(`${error.message}\n${hint}`) : error;
}

/** Returns whether there are results to print: it ended or its time was up, and no signal stopped it. */
export async function runResumably(
  path: string,
  hours: number | undefined,
  work: (caller: Caller) => Promise<void>,
  hint = RESUME_HINT,
): Promise<boolean> {
  const signal: AbortSignal = stopSignal(hours, () => process.exit(reportStop(signal, hint)));
  const display = new ProgressDisplay(process.stderr);
  const stopsAt = hours && Math.round(performance.timeOrigin + hours * 3_600_000);
  try {
    await work({ signal, stopsAt, notify, emit: (event) => display.show(event) }).finally(() =>
      display.close(),
    );
    return true;
  } catch (error) {
    if (!signal.aborted) throw withAdvice(error, path, hint);
    process.exitCode = reportStop(signal, hint);
    return signal.reason === TIME_IS_UP;
  }
}
