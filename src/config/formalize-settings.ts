/** The settings of `stp formalize`. The search's defaults are the paper's. */
import { z } from "zod";
import { unpricedChatModel } from "./chat-settings.js";
import { count, share } from "./value-types.js";

const { url, model, keyVariable, temperature, maxTokens, timeout } = unpricedChatModel.shape;

const UNSET = "Unset: that of the model before (seeder, editor, judge)";

/** The seeder's table without its defaults, so that what is unset can be inherited. */
const inheriting = z.strictObject({
  url: url.describe(`Its OpenAI-compatible server. ${UNSET}.`),
  model: model.describe(`Its name there. ${UNSET}, on the same server.`),
  keyVariable: keyVariable
    .unwrap()
    .optional()
    .describe(`The variable with its key. ${UNSET}, on the same server.`),
  temperature: temperature.unwrap().optional().describe(`The sampling temperature. ${UNSET}.`),
  maxTokens: maxTokens.unwrap().optional().describe(`The most tokens in one reply. ${UNSET}.`),
  timeout: timeout.unwrap().optional().describe(`Seconds to wait for a reply. ${UNSET}.`),
});

export const formalize = z.strictObject({
  maxCalls: count.max(100_000).default(100).describe("T: the seeds, proposals and repairs for one problem."),
  control: z
    .boolean()
    .default(true)
    .describe("Whether the control without an archive also runs, on T calls more."),
  concurrency: count
    .max(1024)
    .default(8)
    .describe("Problems worked on at once. Each makes one call at a time."),
  seeds: count.default(16).describe("The statements drawn from the problem alone, before any is edited."),
  islands: count.max(1000).default(2).describe("The parts of a problem's archive, which evolve apart."),
  capacity: count.default(40).describe("The most statements in the archive, over all islands."),
  migrationInterval: count.default(10).describe("The proposals between two migrations."),
  migrationShare: share.default(0.1).describe("The share of an island that moves then, seeds not counted."),
  repairs: z
    .int()
    .min(0)
    .default(2)
    .describe("The most repairs of a proposal from Lean's errors, and again from the judge's objections."),
  repairTemperature: z.number().min(0).default(0.7).describe("The editor's temperature in a repair."),
  restate: z
    .boolean()
    .default(true)
    .describe("Whether the parent is restated when a proposal is a duplicate or does not compile."),
  seeder: unpricedChatModel.prefault({}),
  editor: inheriting.prefault({}),
  judge: inheriting
    .extend({ temperature: temperature.unwrap().default(0.2).describe("The sampling temperature.") })
    .prefault({}),
});

export type FormalizeSettings = z.infer<typeof formalize>;
