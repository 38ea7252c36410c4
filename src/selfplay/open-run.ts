/** Opens a run's folder and its parts, runs the loop, and closes them. `stp run` and the library both come here. */
import type { Assignment } from "../config/load.js";
import { untilAborted } from "../core/abort.js";
import { OwnFiles } from "../data/own-file.js";
import { HeldOut } from "../eval/held-out.js";
import { Renderer } from "../llm/renderer.js";
import type { Caller } from "../sampling/context.js";
import type { RunFolder } from "../store/run-folder.js";
import { createRun } from "./create-run.js";
import { selfPlay } from "./loop.js";
import { type OwnParts, withParts } from "./parts.js";
import { adoptSettings, inFolder, withCache, writeTo } from "./resume-run.js";
import { assertSameRun } from "./same-run.js";
import { inheritedSettings, resolveConfig, namesDataset, resolveForSampling } from "./settings.js";
import { trainingSet } from "./training-set.js";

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
  const dataset = !existing || namesDataset(given) ? await trainingSet(config, evalFiles, notify) : undefined;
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
      await adoptSettings(run, config, notify);
      const isCheap = !own.embedder && config.embedder.kind === "builtin";
      const embedder = isCheap ? parts.embedder : run.store.embeddings.caching(parts.embedder);
      return withCache({ ...parts, config, run, renderer, heldOut, embedder, signal, emit }, selfPlay);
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
  await inFolder(path, "run", caller, (existing) => openIn(path, existing, given, caller, own));
}
