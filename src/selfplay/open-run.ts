/** Opens a run's folder and its parts, runs the loop, and closes them. `stp run` and the library both come here. */
import type { Assignment } from "../config/load.js";
import { settingChanges } from "../config/method.js";
import type { Config } from "../config/schema.js";
import { untilAborted } from "../core/abort.js";
import { closing } from "../core/closing.js";
import type { Notify } from "../core/notify.js";
import type { Verifier } from "../core/verifier.js";
import { assertUnused } from "../data/folders.js";
import { OwnFiles } from "../data/own-file.js";
import { HeldOut } from "../eval/held-out.js";
import { Renderer } from "../llm/renderer.js";
import type { Caller } from "../sampling/context.js";
import { RunFolder, withRun } from "../store/run-folder.js";
import { recordingState } from "../store/run-state.js";
import { CachingVerifier } from "../verify/caching-verifier.js";
import { watchForOlderMathlib } from "../verify/older-mathlib-warning.js";
import { VerdictCache } from "../verify/verdict-cache.js";
import { createRun } from "./create-run.js";
import type { StepContext } from "./hooks.js";
import { recordInputs } from "./inputs.js";
import { selfPlay } from "./loop.js";
import { type OwnParts, withParts } from "./parts.js";
import { assertSameRun } from "./same-run.js";
import { inheritedSettings, resolveConfig, resolveForSampling, storedConfig } from "./settings.js";
import { trainingSet } from "./training-set.js";

function adoptSettings(run: RunFolder, config: Config, notify: Notify): void {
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
function runLoop(context: StepContext): Promise<void> {
  const { config, run, verifier, emit } = context;
  const warn = (message: string): void => emit({ type: "warning", message });
  // Outside the cache, so that remembered verdicts count too.
  const watched = (inner: Verifier): Verifier => watchForOlderMathlib(inner, warn);
  if (verifier instanceof CachingVerifier) return selfPlay({ ...context, verifier: watched(verifier) });
  return closing(new VerdictCache(config.verify.cache ?? run.verdictCache, warn), (cache) => {
    const cached = watched(new CachingVerifier(verifier, cache, config.verify));
    return selfPlay({ ...context, verifier: cached, ownCache: config.verify.cache ? undefined : cache });
  });
}

function writeTo(path: string, caller: Caller, work: (run: RunFolder) => Promise<void>): Promise<void> {
  return withRun(path, (run) => recordingState(path, caller, () => work(run)), "write");
}

/** For a new run, `existing` is missing. */
async function openIn(
  path: string,
  existing: RunFolder | undefined,
  given: Assignment[],
  caller: Caller,
  own: OwnParts,
): Promise<void> {
  const { notify, signal, emit } = caller;
  const assignments = [...(existing ? inheritedSettings(existing) : []), ...given];
  const config = own.policy ? resolveConfig(assignments) : resolveForSampling(assignments);
  const evalFiles = await HeldOut.read(config, notify);
  const named = resolveConfig(given).dataset;
  const namesDataset = !existing || named.files.length > 0 || named.header !== undefined;
  const dataset = namesDataset ? await trainingSet(config, evalFiles, notify) : undefined;
  const renderer = await Renderer.open(config);

  await withParts(config, { given, own }, caller, async ({ ownParts, ...parts }) => {
    const heldOut = new HeldOut(
      await untilAborted(new OwnFiles(parts.verifier).confirmAll(evalFiles.statements), signal),
    );
    await untilAborted(heldOut.learnTypes(parts.verifier, notify), signal);
    const resume = async (run: RunFolder): Promise<void> => {
      await assertSameRun(
        run,
        { config, leanVersion: parts.verifier.lean.version, ownParts, heldOut, dataset },
        notify,
      );
      await recordInputs(run, config);
      adoptSettings(run, config, notify);
      const isCheap = !own.embedder && config.embedder.kind === "builtin";
      const embedder = isCheap ? parts.embedder : run.store.embeddings.caching(parts.embedder);
      return runLoop({ ...parts, config, run, renderer, heldOut, embedder, signal, emit });
    };
    if (existing) return resume(existing);
    await untilAborted(heldOut.assertUsable(parts.verifier), signal);
    await createRun(path, config, dataset!, { ...parts, heldOut, signal, notify, ownParts });
    await writeTo(path, caller, resume);
  });
}

export async function startOrResume(
  path: string,
  given: Assignment[],
  caller: Caller,
  own: OwnParts = {},
): Promise<void> {
  // The lock comes first, so that a second process touches no server of the first.
  if (RunFolder.exists(path)) return writeTo(path, caller, (run) => openIn(path, run, given, caller, own));
  assertUnused(path);
  await openIn(path, undefined, given, caller, own);
}
