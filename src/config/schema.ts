/** Every setting, with its default and its meaning. Types, errors, `stp init` and the reference come from here. */
import { z } from "zod";
import { guide, stuck } from "./addition-settings.js";
import { classes } from "./class-settings.js";
import { evolve } from "./evolve-settings.js";
import { formalize } from "./formalize-settings.js";
import { conjecturer, embedder, policy, trainer } from "./model-settings.js";
import { queue } from "./queue-settings.js";
import { restate } from "./restate-settings.js";
import { serve } from "./serve-settings.js";
import { address, count, GIGABYTE, gigabytes, path, share } from "./value-types.js";

export const METHODS = ["stp", "no-conjectures", "expert-iteration", "sampling"] as const;
export const PRESETS = ["default", "paper"] as const;
export const SHARD_FORMATS = ["jsonl", "parquet", "msgpack"] as const;

export const BUILTIN_TIMEOUT = 10;

const column = z.string().min(1).optional();
const columns = z.strictObject({
  statement: column.describe("Your tables' column with the Lean statement, tried before the usual names."),
  id: column.describe("Their column with the id."),
  header: column.describe("Their column with the header."),
  informal: column.describe("Their column with the problem in words."),
});

const dataset = z.strictObject({
  files: z
    .array(path)
    .default([])
    .describe("The statement sets. Without any, the starter set and its header."),
  header: path.optional().describe("A Lean file: the header of each statement that has none of its own."),
  split: z
    .string()
    .min(1)
    .optional()
    .describe(
      "Take only the rows of this split, or `all`, or `all-but-test`. Unset: all, but a run that trains leaves out `test`.",
    ),
  classes: z
    .boolean()
    .default(true)
    .describe("Whether the `class` and `label` columns are read. Turn it off where `class` is a topic."),
  perIteration: count
    .optional()
    .describe("The most dataset statements to try in one iteration, taken in seeded rotation. Unset: all."),
  columns: columns.prefault({}),
});

const run = z.strictObject({
  method: z
    .enum(METHODS)
    .default("stp")
    .describe(
      "`no-conjectures` is `stp` without conjectures. `expert-iteration` also has no `additions`, and `sampling` also never trains.",
    ),
  preset: z
    .enum(PRESETS)
    .default("default")
    .describe(
      "`paper` turns off `additions`, but for the scheduling ones that you set, as do `expert-iteration` and `sampling`.",
    ),
  iterations: count.default(5).describe("The run ends when it has this many iterations."),
  budget: count
    .optional()
    .describe(
      "The run ends sooner, after the iteration that reaches this many samples or proves everything.",
    ),
  seed: z.int().default(0).describe("Every random draw derives from it."),
  hours: z.number().positive().max(500).optional().describe("Stop after this long, ready to resume."),
  maxUnusable: share
    .default(0.9)
    .describe(
      "The run stops if more than this share of its first few hundred samples are cut off, empty or unparsable.",
    ),
  errorBudget: share
    .default(0.01)
    .describe(
      "The share of a stage's statements that may be lost to faults of the verifier or the server. Past it the run stops.",
    ),
});

const keep = z.strictObject({
  checkpoints: count.optional().describe("How many of the latest trained checkpoints stay. Unset: all."),
  failedSamples: z
    .int()
    .min(0)
    .optional()
    .describe("How many of the latest iterations keep the text and messages of failed samples. Unset: all."),
});

const conjecture = z.strictObject({
  trivialLemmaRate: share.default(0.5).describe("How often a seed is also offered with the trivial lemma."),
  maxLemmaShare: share.default(0.1).describe("The largest share of the seeds that one lemma may take."),
  oversample: z.number().positive().default(3).describe("Conjectures to sample for each one to keep."),
  maxSamplesPerSeed: count.default(8).describe("The most conjectures to sample from one seed."),
});

const prove = z.strictObject({
  samples: count.max(100_000).default(32).describe("K: the proofs sampled for a statement in one iteration."),
  revisitBelow: share
    .default(0.35)
    .describe("A proved statement is tried again while its best pass rate is under this."),
  revisitRate: share.default(0.05).describe("The chance that any other proved statement is tried again."),
});

const repair = z.strictObject({
  rounds: z
    .int()
    .min(0)
    .max(16)
    .default(0)
    .describe("How often a failed sample goes back to a chat model with Lean's errors."),
});

const reward = z.strictObject({
  conjectureMaxPassRate: share
    .default(0.25)
    .describe("A conjecture is rewarded if its pass rate is over 0 and at most this."),
  inelegantShare: share
    .default(0.2)
    .describe("The share dropped for the lowest ratio of proof length to statement length."),
  conjectureWeightCap: z
    .number()
    .positive()
    .default(3)
    .describe("A conjecture takes no more weight once it has over this."),
  proverMaxPassRate: share
    .default(0.5)
    .describe("Proofs are rewarded where the pass rate over the window is under this."),
  window: count.default(3).describe("The number of latest iterations whose proofs are rewarded."),
  lengthPenalty: z
    .number()
    .min(0)
    .default(0.001)
    .describe("A proof's weight falls by exp(−this) for each character of its target, reasoning included."),
  timePenalty: z
    .number()
    .min(0)
    .default(0.01)
    .describe("A proof's weight falls by exp(−this) for each second to verify."),
  finalMaxPassRate: share
    .default(0.25)
    .describe("The final data takes the conjectures whose pass rate is at most this."),
  finalMaxProofs: count.default(16).describe("The most proofs of one statement in the final data."),
});

const shards = z.strictObject({
  formats: z
    .array(z.enum(SHARD_FORMATS))
    .default([...SHARD_FORMATS])
    .describe(
      "The formats written for each iteration. JSON Lines is always written, since trainers read it.",
    ),
  maxRows: count.default(50_000).describe("The most rows in one file."),
});

const evaluation = z.strictObject({
  files: z
    .array(path)
    .default([])
    .describe("Held-out statements: measured after each iteration, and never trained on."),
  split: z.string().min(1).optional().describe("Take only their rows of this split. Unset: all."),
  samples: count.default(8).describe("The proofs sampled for each of them."),
  eachIteration: z
    .boolean()
    .optional()
    .describe(
      "Whether every iteration's checkpoint is measured. Unset: yes, but `stp compare` measures only a run's last.",
    ),
  columns: columns.prefault({}),
});

const verify = z.strictObject({
  kind: z.enum(["native", "repl", "kimina", "queue"]).default("native").describe("What checks proofs."),
  workers: count
    .max(4096)
    .optional()
    .describe("Requests checked at once. Unset: one for each core, as far as memory allows."),
  timeout: z
    .number()
    .positive()
    .max(86_400)
    .default(60)
    .describe(
      `Seconds of CPU time for one proof, after which its verdict is \`timeout\`. Samples of the built-in policy get ${BUILTIN_TIMEOUT} unless this is set.`,
    ),
  memory: gigabytes
    .default(3)
    .describe('Gigabytes (or a size such as "500 MB") for one proof, past which its verdict is `memory`.'),
  headerTimeout: z
    .number()
    .positive()
    .max(86_400)
    .default(600)
    .describe("Seconds for a header and its imports, after which the verdict is `bad-header`."),
  axioms: z
    .array(z.string())
    .default(["propext", "Classical.choice", "Quot.sound"])
    .describe(
      "The axioms that a proof may rest on. Add `Lean.ofReduceBool` to allow `native_decide` and `bv_decide`.",
    ),
  messages: z.boolean().default(true).describe("Whether Lean's message is kept for a failed proof."),
  cache: path
    .optional()
    .describe(
      "A file that remembers verdicts, to share among runs. Unset: each run has its own, and `stp verify` none.",
    ),
  cacheTimeouts: z
    .boolean()
    .optional()
    .describe(
      "Whether a timeout is remembered too, though a proof near the limit can pass another time. Unset: only in `stp compare`.",
    ),
  compileTactics: z
    .boolean()
    .default(true)
    .describe("Whether the tactics of `lean.project` are compiled, once, so that they check proofs faster."),
  sandbox: z.boolean().default(true).describe("Whether workers run under bubblewrap, where it works."),
  repl: path.optional().describe("The community REPL's executable, for `repl`."),
  url: address
    .optional()
    .describe("The server's address, for `kimina`. Its key is read from `LEAN_SERVER_API_KEY`."),
});

const lean = z.strictObject({
  project: path
    .optional()
    .describe("A built Lake project, whose toolchain and libraries headers can use. Unset: core Lean."),
});

export const configSchema = z.strictObject({
  dataset: dataset.prefault({}),
  run: run.prefault({}),
  conjecture: conjecture.prefault({}),
  prove: prove.prefault({}),
  repair: repair.prefault({}),
  reward: reward.prefault({}),
  // The loop, which knows its additions, gives each a switch here.
  additions: z.record(z.string(), z.boolean()).prefault({}),
  classes: classes.prefault({}),
  stuck: stuck.prefault({}),
  shards: shards.prefault({}),
  keep: keep.prefault({}),
  policy: policy.prefault({}),
  conjecturer: conjecturer.prefault({}),
  guide: guide.prefault({}),
  embedder: embedder.prefault({}),
  trainer: trainer.prefault({}),
  eval: evaluation.prefault({}),
  formalize: formalize.prefault({}),
  restate: restate.prefault({}),
  evolve: evolve.prefault({}),
  verify: verify.prefault({}),
  queue: queue.prefault({}),
  serve: serve.prefault({}),
  lean: lean.prefault({}),
});

export type Config = z.infer<typeof configSchema>;
/** As a program gives them: any may be left out. */
export type Settings = Omit<z.input<typeof configSchema>, "additions"> & {
  additions?: Partial<Config["additions"]>;
};
export type ShardFormat = (typeof SHARD_FORMATS)[number];

export function memoryLimitBytes(settings: Config["verify"]): number {
  return Math.round(settings.memory * GIGABYTE);
}
