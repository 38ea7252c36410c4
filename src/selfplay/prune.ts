/** Frees the disk of what `keep.checkpoints` and `keep.failedSamples` let go. */
import { removeFolder } from "../data/folders.js";
import { inSlices, type Context } from "./context.js";

export async function prune(context: Context): Promise<void> {
  const { config, run } = context;
  const { store } = run;
  const { checkpoints = Infinity, failedSamples = Infinity } = config.keep;
  const finished = store.finishedIterations();
  for (const { iteration } of finished.filter(({ trained }) => trained).slice(0, -checkpoints))
    await removeFolder(run.checkpoint(iteration));

  const firstKept = finished.length - failedSamples;
  for (let iteration = store.fact("prunedBefore") ?? 0; iteration < firstKept; iteration++) {
    await inSlices(context, store.attempts.of(iteration), ({ id }) =>
      store.samples.blankFailedSamples(id, store.repairs.blankFailed(id)),
    );
    await context.ownCache?.trim(store.attempts.countSince(firstKept), context.signal);
    store.setFacts({ prunedBefore: iteration + 1 });
  }
}
