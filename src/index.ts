/** The library: the self-play loop, evaluation, and the four interfaces through which a program plugs in parts of its own. */
import { type Assignment, assignmentsOf, readConfigFile } from "./config/load.js";
import type { Settings } from "./config/schema.js";
import type { Draw, Embedder, Policy as AnyPolicy, Seed } from "./core/policy.js";
import type { Theorem } from "./core/theorem.js";
import type { Trainer } from "./core/trainer.js";
import type { Verifier } from "./core/verifier.js";
import type { SplitResult } from "./reward/pass-at-k.js";
import type { Caller } from "./sampling/context.js";
import type { RunEvent } from "./sampling/events.js";
import { startOrResumeEvaluation } from "./selfplay/open-evaluation.js";
import { startOrResume } from "./selfplay/open-run.js";
import { resolveConfig } from "./selfplay/settings.js";
import type { IterationSummary } from "./store/iteration-summary.js";
import { RunFolder, withRun } from "./store/run-folder.js";

export type { Embedder, Trainer, Verifier };

/** A program's own policy gives its conjectures as text. */
export interface Policy extends AnyPolicy {
  /** Exactly `draw.samples` statements under the seed's header, each ending in `:= by`. */
  conjecture(seed: Seed, draw: Draw): Promise<string[]>;
  /** Like `conjecture`, but easier than an unproved statement. Without it, a run asks for none. */
  ease?(target: Theorem, draw: Draw): Promise<string[]>;
}

interface SelfPlayOptions {
  /** The run's folder. One that exists is resumed. */
  run: string;
  /** A run whose settings, latest checkpoint and proofs a new one starts with. */
  from?: string;
  /** A TOML file of settings. */
  config?: string;
  /** Settings by section, over those of `config`. */
  settings?: Settings;
  /** Each of the four replaces the part that the settings name. The caller closes it. */
  policy?: Policy;
  embedder?: Embedder;
  verifier?: Verifier;
  trainer?: Trainer;
  /** Stops the run, ready to resume. The promise rejects. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent | { type: "notice"; message: string }) => void;
}

type EvaluateOptions = Omit<SelfPlayOptions, "from" | "embedder" | "trainer">;

/** Resolves to nothing if `run.hours` end the work. */
async function withinHours<T>(
  { config, settings = {}, signal = new AbortController().signal, onEvent }: EvaluateOptions,
  work: (given: Assignment[], caller: Caller) => Promise<T>,
): Promise<T | undefined> {
  const given = [
    ...(config === undefined ? [] : await readConfigFile(config)),
    ...assignmentsOf(settings, "settings"),
  ];
  const { hours } = resolveConfig(given).run;
  const timeUp = hours === undefined ? undefined : AbortSignal.timeout(Math.ceil(hours * 3_600_000));
  try {
    const caller: Caller = {
      signal: timeUp ? AbortSignal.any([signal, timeUp]) : signal,
      stopsAt: hours && Math.round(Date.now() + hours * 3_600_000),
      emit: (event) => onEvent?.(event),
      notify: (message) => onEvent?.({ type: "notice", message }),
    };
    return await work(given, caller);
  } catch (error) {
    if (!timeUp?.aborted) throw error;
    return undefined;
  }
}

/** What `stp run` does. Resolves to all the finished iterations, also when `run.hours` end it early. */
export async function selfPlay(options: SelfPlayOptions): Promise<IterationSummary[]> {
  const { run, from, policy, embedder, verifier, trainer } = options;
  const own = { policy, embedder, verifier, trainer };
  await withinHours(options, (given, caller) => startOrResume(run, given, caller, own, { from }));
  return RunFolder.exists(run) ? withRun(run, ({ store }) => store.finishedIterations()) : [];
}

/** What `stp eval --run` does. Resolves to what `--json` prints, or to nothing when `run.hours` end it early. */
export async function evaluate(options: EvaluateOptions): Promise<SplitResult[] | undefined> {
  const { run, policy, verifier } = options;
  const evaluation = await withinHours(options, (given, caller) =>
    startOrResumeEvaluation(run, given, caller, { policy, verifier }),
  );
  return evaluation?.results;
}
