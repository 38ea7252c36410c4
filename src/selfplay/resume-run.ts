/** What self-play and an evaluation both do with a folder before they go on in it. */
import { settingChanges } from "../config/method.js";
import type { Config } from "../config/schema.js";
import { closing } from "../core/closing.js";
import { InputError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import type { Verifier } from "../core/verifier.js";
import { assertUnused } from "../data/folders.js";
import type { Caller } from "../sampling/context.js";
import { RunFolder, withRun } from "../store/run-folder.js";
import { recordingState } from "../store/run-state.js";
import { CachingVerifier } from "../verify/caching-verifier.js";
import { watchForOlderMathlib } from "../verify/older-mathlib-warning.js";
import { VerdictCache } from "../verify/verdict-cache.js";
import type { StepContext } from "./hooks.js";
import { recordInputs } from "./inputs.js";
import { storedConfig } from "./settings.js";

function assertMadeBy(command: "run" | "eval", { path, store }: RunFolder): void {
  if ((store.fact("isEvaluation") ?? false) === (command === "eval")) return;
  throw new InputError(
    command === "run"
      ? `${path}: holds an evaluation, which \`stp eval --run\` resumes. To train from it, name a new folder and give this one as --from.`
      : `${path}: holds a run of \`stp run\`. To measure one of its checkpoints, give that as --checkpoint, and a new folder as --run.`,
  );
}

export function writeTo<T>(path: string, caller: Caller, work: (run: RunFolder) => Promise<T>): Promise<T> {
  return withRun(path, (run) => recordingState(path, caller, () => work(run)), "write");
}

/** `open` gets no folder if there is none yet. The lock comes first, so that a second process touches no server of the first. */
export async function inFolder<T>(
  path: string,
  command: "run" | "eval",
  caller: Caller,
  open: (existing?: RunFolder) => Promise<T>,
): Promise<T> {
  if (RunFolder.exists(path)) {
    // Before the lock, since opening to write migrates an older run.
    await withRun(path, (run) => assertMadeBy(command, run));
    return writeTo(path, caller, open);
  }
  assertUnused(path);
  return open();
}

export async function adoptSettings(run: RunFolder, config: Config, notify: Notify): Promise<void> {
  await recordInputs(run, config);
  const before = storedConfig(run);
  const changes = settingChanges(before, config);
  if (changes.length > 0) notify(`Resuming; ${changes.join("; ")}.`);
  // A statement may have been set aside only for want of time or memory.
  const limits = ["timeout", "memory", "headerTimeout"] as const;
  const isRaised = limits.some((limit) => config.verify[limit] > before.verify[limit]);
  run.store.statements.reconsider(isRaised ? "all" : "faults");
  run.setConfig(config);
  run.writeMirrors();
}

/** With the run's own verdict cache, unless the settings name a shared one. */
export function withCache<T>(context: StepContext, work: (context: StepContext) => Promise<T>): Promise<T> {
  const { config, run, verifier, emit } = context;
  const warn = (message: string): void => emit({ type: "warning", message });
  // Outside the cache, so that remembered verdicts count too.
  const watched = (inner: Verifier): Verifier => watchForOlderMathlib(inner, warn);
  if (verifier instanceof CachingVerifier) return work({ ...context, verifier: watched(verifier) });
  return closing(new VerdictCache(config.verify.cache ?? run.verdictCache, warn), (cache) => {
    const cached = watched(new CachingVerifier(verifier, cache, config.verify));
    return work({ ...context, verifier: cached, ownCache: config.verify.cache ? undefined : cache });
  });
}
