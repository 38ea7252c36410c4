/** Opens a run's folder and its parts, runs the loop, and closes them. `stp run` and the library both come here. */
import type { Assignment } from "../config/load.js";
import { untilAborted } from "../core/abort.js";
import { OwnFiles } from "../data/own-file.js";
import { HeldOut } from "../eval/held-out.js";
import { Renderer } from "../llm/renderer.js";
import type { Caller } from "../sampling/context.js";
import { type RunFolder, withRun } from "../store/run-folder.js";
import { confirmRows, createRun } from "./create-run.js";
import { fromChanges, settingsFrom, startFrom, statementsFrom } from "./from-run.js";
import { type Admission, planGrowth, takesNewTests, warnOfUnreadChanges } from "./grow.js";
import type { StepContext } from "./hooks.js";
import { selfPlay } from "./loop.js";
import { type OwnParts, withParts } from "./parts.js";
import { adoptSettings, inFolder, withCache, writeTo } from "./resume-run.js";
import { assertSameRun } from "./same-run.js";
import { inheritedSettings, resolveConfig, namesDataset, resolveForSampling } from "./settings.js";
import { trainingSet } from "./training-set.js";

/** The run itself, or for a new one the run that it starts from, if any. */
interface Folders {
  existing?: RunFolder;
  other?: RunFolder;
}

/** What a new run begins with. */
interface Origin {
  /** The run that it starts from. */
  from?: string;
  /** Otherwise, in place of the one that the settings name. */
  checkpoint?: string;
}

interface Request extends Origin {
  path: string;
  given: Assignment[];
  own: OwnParts;
  work: (context: StepContext) => Promise<void>;
}

async function openIn(
  { path, given, own, from, checkpoint, work }: Request,
  { existing, other }: Folders,
  caller: Caller,
): Promise<void> {
  const { notify, signal, emit } = caller;
  const earlier = existing ? inheritedSettings(existing) : other ? settingsFrom(other, given) : [];
  const config = (own.policy ? resolveConfig : resolveForSampling)([...earlier, ...given]);
  const evalFiles = await HeldOut.read(config, notify);
  const dataset =
    !existing || namesDataset(given)
      ? await trainingSet(config, evalFiles, notify, other && statementsFrom(other, given))
      : undefined;
  const renderer = await Renderer.open(config);

  await withParts(config, { given, own }, caller, async ({ ownParts, ...parts }) => {
    const heldOut = new HeldOut(
      await untilAborted(new OwnFiles(parts.verifier).confirmAll(evalFiles.statements), signal),
    );
    await untilAborted(heldOut.learnTypes(parts.verifier, notify), signal);
    const opened = { ...parts, heldOut, signal, notify, ownParts };
    const admission: Admission = {
      confirm: (rows) => confirmRows(rows, opened),
      takesTests: takesNewTests(config, given),
    };
    const resume = async (run: RunFolder): Promise<void> => {
      const growth = dataset && (await planGrowth(run.store, dataset, admission, notify));
      const changes = [...(growth?.changes ?? []), ...fromChanges(run, from)];
      await assertSameRun(
        run,
        { config, leanVersion: parts.verifier.lean.version, ownParts, heldOut, changes },
        notify,
      );
      if (growth) growth.apply();
      else await warnOfUnreadChanges(run.store, config, evalFiles, notify);
      await adoptSettings(run, config, notify);
      const isCheap = !own.embedder && config.embedder.kind === "builtin";
      const embedder = isCheap ? parts.embedder : run.store.embeddings.caching(parts.embedder);
      return withCache({ ...parts, config, run, renderer, heldOut, embedder, signal, emit }, work);
    };
    if (existing) return resume(existing);
    await untilAborted(heldOut.assertUsable(parts.verifier), signal);
    const start = other && startFrom(other, { path, config, given, own, dataset: dataset!, heldOut }, notify);
    await createRun(path, config, dataset!, opened, start ?? { checkpoint });
    other?.close();
    await writeTo(path, caller, resume);
  });
}

export async function startOrResume(
  path: string,
  given: Assignment[],
  caller: Caller,
  own: OwnParts = {},
  { from, checkpoint }: Origin = {},
): Promise<void> {
  const open = (folders: Folders): Promise<void> =>
    openIn({ path, given, own, from, checkpoint, work: selfPlay }, folders, caller);
  await inFolder(path, "run", caller, (existing) =>
    existing || from === undefined ? open({ existing }) : withRun(from, (other) => open({ other })),
  );
}

/** Opens a run as resuming it would, for other work than its loop. */
export function withOpenRun(
  path: string,
  given: Assignment[],
  caller: Caller,
  work: Request["work"],
): Promise<void> {
  return inFolder(path, "run", caller, (existing) =>
    openIn({ path, given, own: {}, work }, { existing }, caller),
  );
}
