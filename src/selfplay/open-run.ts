/** Opens a run's folder and its parts, plays it, and closes them. `stp run` and the library both come here. */
import { byClass } from "../classes/turns.js";
import type { Assignment } from "../config/load.js";
import { lastingSettings, settingChanges } from "../config/method.js";
import type { Config } from "../config/schema.js";
import { untilAborted } from "../core/abort.js";
import { InputError, listed } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import type { Verifier } from "../core/verifier.js";
import { assertUnused } from "../data/folders.js";
import { type DatasetStatement, readDataset } from "../data/statements.js";
import { HeldOut } from "../eval/held-out.js";
import { Renderer } from "../llm/renderer.js";
import type { Caller } from "../sampling/context.js";
import { RunFolder, withRun } from "../store/run-folder.js";
import { CachingVerifier } from "../verify/caching-verifier.js";
import { watchForOlderMathlib } from "../verify/older-mathlib-warning.js";
import { VerdictCache } from "../verify/verdict-cache.js";
import type { Context } from "./context.js";
import { selfPlay } from "./loop.js";
import { type OwnParts, withParts } from "./parts.js";
import { asReadBy, assertSameRun } from "./same-run.js";
import { resolveConfig, resolveForSampling } from "./settings.js";
import { createRun } from "./start.js";

type Player = Caller & { own?: OwnParts };

async function trainingSet(
  config: Config,
  existing: RunFolder | undefined,
  heldOut: HeldOut,
  notify: Notify,
): Promise<DatasetStatement[]> {
  const all = asReadBy(existing, await readDataset(config.dataset, notify));
  const kept = heldOut.removedFrom(all);
  const held = all.filter((row) => heldOut.has(row)).length;
  const classmates = all.length - kept.length - held;
  const orClass = classmates > 0 ? ", or in the class of one that is" : "";
  if (kept.length === 0)
    throw new InputError(`every statement of the dataset is also in eval.files${orClass}`);
  const withClass = classmates > 0 ? `, with ${classmates} more of their classes` : "";
  if (held > 0) notify(`${held} statements are also in eval.files, and are left out${withClass}.`);
  const classes = byClass(kept);
  if (classes.length > 0 && config.classes.shareSamples)
    notify(
      `${classes.flat().length} statements are in ${classes.length} classes, each of which shares one K.`,
    );
  const heldClasses = new Set(heldOut.statements.map((statement) => statement.class));
  const straddling = classes.map(([first]) => first!.class!).filter((name) => heldClasses.has(name));
  if (straddling.length > 0)
    notify(`Warning: eval.files have members of classes that the run trains on: ${listed(straddling, 3)}`);
  return kept;
}

function adoptSettings(run: RunFolder, config: Config, notify: Notify): void {
  const changes = settingChanges(run.config, config);
  if (changes.length > 0) notify(`Resuming; ${changes.join("; ")}.`);
  // A statement may have been set aside only for want of time or memory.
  const limits = ["timeout", "memory", "headerTimeout"] as const;
  const isRaised = limits.some((limit) => config.verify[limit] > run.config.verify[limit]);
  run.store.statements.reconsider(isRaised ? "all" : "faults");
  run.store.setFacts({ config });
  run.writeMirrors();
}

/** By default a back end without types just refutes no statement. Asked for by name, that is refused. */
function assertServed(given: readonly Assignment[], config: Config, verifier: Verifier): void {
  const asked = given.findLast(({ key }) => key === "additions.refute");
  if (asked?.value && config.additions.refute && !verifier.lean.givesTypes)
    throw new InputError(`${asked.origin}: additions.refute needs verify.kind "native" or "queue"`);
}

/** Outside any cache, so that remembered verdicts count too. */
function playAndWarn(context: Context): Promise<void> {
  const warn = (message: string): void => context.emit({ type: "warning", message });
  return selfPlay({ ...context, verifier: watchForOlderMathlib(context.verifier, warn) });
}

/** Plays with the run's own verdict cache, unless the settings name a shared one. */
async function playCached(context: Context): Promise<void> {
  const { config, run, verifier } = context;
  if (verifier instanceof CachingVerifier) return playAndWarn(context);
  const shared = config.verify.cache;
  const cache = new VerdictCache(shared ?? run.verdictCache);
  const cached = new CachingVerifier(verifier, cache, config.verify);
  await playAndWarn({ ...context, verifier: cached, ownCache: shared ? undefined : cache }).finally(() =>
    cache.close(),
  );
}

/** For a new run, `existing` is missing. */
async function playIn(
  path: string,
  existing: RunFolder | undefined,
  given: Assignment[],
  caller: Player,
): Promise<void> {
  const { own = {}, notify, signal, emit } = caller;
  const assignments = [...(existing ? lastingSettings(existing.config, path) : []), ...given];
  const config = own.policy ? resolveConfig(assignments) : resolveForSampling(assignments);
  const heldOut = new HeldOut(asReadBy(existing, (await HeldOut.read(config, notify)).statements));
  const named = resolveConfig(given).dataset;
  const namesDataset = !existing || named.files.length > 0 || named.header !== undefined;
  const dataset = namesDataset ? await trainingSet(config, existing, heldOut, notify) : undefined;
  const renderer = await Renderer.open(config);

  await withParts(config, own, caller, async ({ ownParts, ...parts }) => {
    assertServed(given, config, parts.verifier);
    const resume = async (run: RunFolder): Promise<void> => {
      assertSameRun(run, { config, leanVersion: parts.verifier.lean.version, ownParts, heldOut, dataset });
      adoptSettings(run, config, notify);
      await untilAborted(heldOut.learnTypes(parts.verifier), signal);
      const isCheap = !own.embedder && config.embedder.kind === "builtin";
      const embedder = isCheap ? parts.embedder : run.store.embeddings.caching(parts.embedder);
      return playCached({ ...parts, config, run, renderer, heldOut, embedder, signal, emit });
    };
    if (existing) return resume(existing);
    await untilAborted(heldOut.assertUsable(parts.verifier), signal);
    await createRun(path, config, dataset!, { ...parts, signal, ownParts });
    await withRun(path, resume, "write");
  });
}

export async function play(path: string, given: Assignment[], caller: Player): Promise<void> {
  // The lock comes first, so that a second process touches no server of the first.
  if (RunFolder.exists(path)) return withRun(path, (run) => playIn(path, run, given, caller), "write");
  assertUnused(path);
  await playIn(path, undefined, given, caller);
}
