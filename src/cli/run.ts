/** `stp run`: self-play until the run has enough iterations. The same command resumes. */
import type { Config } from "../config/schema.js";
import { assertUnused } from "../data/folders.js";
import { type DatasetStatement, readDataset } from "../data/statements.js";
import { InputError, RunError } from "../errors.js";
import { HeldOut } from "../eval/held-out.js";
import { openEmbedder, withPolicy } from "../policy/open-policy.js";
import { Renderer } from "../policy/prompt/renderer.js";
import { ProgressDisplay } from "../report/progress.js";
import { statusOf, statusText } from "../report/status.js";
import type { Context } from "../selfplay/context.js";
import { selfPlay } from "../selfplay/loop.js";
import { assertSameRun, createRun } from "../selfplay/start.js";
import { RunFolder, withRun } from "../store/run-folder.js";
import { openLoopTrainer } from "../train/open-trainer.js";
import { CachingVerifier } from "../verify/caching-verifier.js";
import { withVerifier } from "../verify/open-verifier.js";
import { commandWithSettings, configOf, configOver } from "./options.js";
import { notify, print } from "./output.js";

const RESUME_HINT = "The same command resumes it.";

/** Aborts on SIGINT and SIGTERM, and when `run.hours` have passed since the process began. */
function stopSignal({ run }: Config): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => controller.abort(name));
  if (run.hours !== undefined) {
    setTimeout(() => controller.abort("time"), (run.hours * 3600 - process.uptime()) * 1000).unref();
  }
  return controller.signal;
}

async function play(context: Omit<Context, "emit">): Promise<void> {
  const display = new ProgressDisplay(process.stderr);
  const { signal } = context;
  try {
    await selfPlay({ ...context, emit: (event) => display.show(event) }).finally(() => display.close());
  } catch (error) {
    if (!signal.aborted)
      throw error instanceof RunError ? new RunError(`${error.message}\n${RESUME_HINT}`) : error;
    if (signal.reason !== "time")
      throw new RunError(`the run was stopped by ${signal.reason}. ${RESUME_HINT}`);
    notify(`The run's time is up. ${RESUME_HINT}`);
  }
}

async function trainingSet(config: Config, heldOut: HeldOut): Promise<DatasetStatement[]> {
  const all = await readDataset(config.dataset);
  const kept = all.filter((statement) => !heldOut.has(statement));
  if (kept.length === 0) throw new InputError("every statement of the dataset is also in eval.files");
  if (kept.length < all.length)
    notify(`${all.length - kept.length} statements are also in eval.files, and are left out.`);
  return kept;
}

async function resume(
  parts: Omit<Context, "emit" | "signal">,
  dataset?: readonly DatasetStatement[],
): Promise<void> {
  const { config, run } = parts;
  assertSameRun(run, config, parts.verifier.lean.version, dataset);
  // A statement may have been set aside only for want of time or memory.
  const limits = ["timeout", "memory", "headerTimeout"] as const;
  if (limits.some((limit) => config.verify[limit] > run.config.verify[limit]))
    run.store.statements.reconsider();
  run.store.setFacts({ config });
  run.writeMirrors();
  const verifier = config.verify.cache
    ? parts.verifier
    : new CachingVerifier(parts.verifier, run.verdictCache, config.verify);
  const embedder =
    config.embedder.kind === "builtin" ? parts.embedder : run.store.embeddings.caching(parts.embedder);
  await play({ ...parts, verifier, embedder, signal: stopSignal(config) }).finally(() => verifier.close());
  print(statusText(statusOf(run.store)));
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
    const given = await configOf(runCommand);
    const isNew = !RunFolder.exists(path);
    if (isNew) assertUnused(path);
    const config = isNew ? given : await withRun(path, (run) => configOver(run, runCommand));
    const namesDataset = given.dataset.files.length > 0 || given.dataset.header !== undefined;
    const heldOut = await HeldOut.read(config);
    const dataset = isNew || namesDataset ? await trainingSet(config, heldOut) : undefined;
    const parts = {
      config,
      heldOut,
      trainer: openLoopTrainer(config),
      renderer: await Renderer.open(config),
    };
    const embedder = await openEmbedder(config, notify);
    // A wrong address should not wait for the second iteration to show.
    await embedder.embed(["theorem trivial : True"], new AbortController().signal);

    await withPolicy(config, notify, (policy) =>
      withVerifier(config, notify, async (verifier) => {
        if (isNew) await heldOut.assertUsable(verifier);
        if (isNew) await createRun(path, config, dataset!, { policy, verifier });
        await withRun(path, (run) => resume({ ...parts, run, policy, verifier, embedder }, dataset), "write");
      }),
    ).finally(() => embedder.close?.());
  });
