/** Settings that the user gave, and that the chosen method or parts ignore. */
import { isDeepStrictEqual } from "node:util";
import { type Assignment, assignmentsOf } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { groupBy } from "../core/group-by.js";
import type { Notify } from "../core/notify.js";
import type { Addition } from "./hooks.js";
import { ADDITIONS, resolveConfig } from "./settings.js";

/** Keys, or whole sections, that are not used while the condition holds; and the reason. The first rule that holds counts. */
type Rule = [keys: string, holds: boolean, reason: string];

const TORCH =
  "trainer.python trainer.learningRate trainer.batchSize trainer.microBatchTokens trainer.microBatchSize trainer.epochs trainer.maxLength trainer.loraRank trainer.bf16 trainer.gpus trainer.memory";
const SERVER = "policy.url policy.keyVariable policy.server policy.reload policy.command policy.sleep";
const LOCAL_LEAN = "verify.sandbox verify.compileTactics lean.project";
const CONJECTURES =
  "conjecture conjecturer reward.conjectureMaxPassRate reward.inelegantShare reward.conjectureWeightCap reward.finalMaxPassRate";

function switchesOf(test: (addition: Addition) => unknown): string {
  return ADDITIONS.filter(test)
    .map(({ name }) => `additions.${name}`)
    .join(" ");
}

const CONJECTURING_ADDITIONS = switchesOf((one) => "moreConjectures" in one || "reweighConjectures" in one);
const NON_SCHEDULING_ADDITIONS = switchesOf((one) => !one.isScheduling);

function additionRules({ additions }: Config): Rule[] {
  const claims = ADDITIONS.flatMap(({ name, settings = [] }) => settings.map((key) => ({ key, name })));
  return [...groupBy(claims, ({ key }) => key)].map(([key, users]) => [
    key,
    !users.some(({ name }) => additions[name]),
    `${users.map(({ name }) => `additions.${name}`).join(" and ")} ${users.length > 1 ? "are" : "is"} off`,
  ]);
}

/** `ownParts` are the names of those that a program plugged in. */
function rules(config: Config, ownParts: readonly string[]): Rule[] {
  const { run, policy, conjecturer, guide, embedder, trainer, verify } = config;
  const is = (key: string, value: string): string => `${key} is "${value}"`;
  const own = (part: string, keys: string): Rule => [
    keys,
    ownParts.includes(part),
    `the program has its own ${part}`,
  ];
  const [method, policyKind] = [is("run.method", run.method), is("policy.kind", policy.kind)];
  const [trainerKind, verifyKind] = [is("trainer.kind", trainer.kind), is("verify.kind", verify.kind)];
  // A conjecturer, a guide and an embedder on servers of their own borrow some of the policy's settings.
  const asksModel =
    policy.kind !== "builtin" || (config.additions.guide === true && guide.model !== undefined);
  const asksServer = policy.kind === "openai" || (conjecturer.model ?? guide.model) !== undefined;
  const trains = run.method !== "sampling" && (trainer.kind !== "none" || ownParts.includes("trainer"));
  // A server is given `trainer.model` as its first weights.
  const usesBase = policy.reload !== "none" || (trains && ["torch", "command"].includes(trainer.kind));
  return [
    own("policy", `policy.kind policy.temperature policy.device ${SERVER}`),
    own("embedder", "embedder"),
    own("trainer", `trainer.kind trainer.command ${TORCH}`),
    own("verifier", `verify.kind verify.workers verify.repl verify.url queue ${LOCAL_LEAN}`),
    [`${CONJECTURING_ADDITIONS} ${CONJECTURES}`, run.method !== "stp", method],
    ["embedder", run.method !== "stp" && !config.additions.reuseLemmas, method],
    [NON_SCHEDULING_ADDITIONS, run.method === "expert-iteration" || run.method === "sampling", method],
    [NON_SCHEDULING_ADDITIONS, run.preset !== "default", is("run.preset", run.preset)],
    ...additionRules(config),
    ["trainer.kind", run.method === "sampling" && trainer.kind !== "none", method],
    [`trainer.command ${TORCH}`, run.method === "sampling", method],
    [TORCH, trainer.kind !== "torch", trainerKind],
    ["trainer.command", trainer.kind !== "command", trainerKind],
    ["trainer.model", !usesBase, trains ? trainerKind : "nothing is trained"],
    ["keep.checkpoints policy.sleep", !trains, "nothing is trained"],
    [SERVER, policy.kind !== "openai", policyKind],
    ["repair", policy.kind === "builtin" && !ownParts.includes("policy"), policyKind],
    ["policy.device", policy.kind !== "onnx", policyKind],
    ["policy.topP policy.maxTokens", !asksModel, policyKind],
    ["policy.concurrency", !asksServer, policyKind],
    ["policy.timeout policy.startTimeout", !asksServer && embedder.kind !== "openai", policyKind],
    ["policy.command", policy.reload !== "restart", is("policy.reload", policy.reload)],
    ["policy.sleep", policy.reload === "none", is("policy.reload", policy.reload)],
    ["conjecturer.keyVariable", conjecturer.model === undefined, "conjecturer.model is not set"],
    ["guide.keyVariable", guide.model === undefined, "guide.model is not set"],
    ["embedder.model", embedder.kind === "builtin", is("embedder.kind", embedder.kind)],
    ["embedder.url embedder.keyVariable", embedder.kind !== "openai", is("embedder.kind", embedder.kind)],
    ["eval.split eval.samples eval.eachIteration", config.eval.files.length === 0, "eval.files is not set"],
    ["classes", !config.dataset.classes, "dataset.classes is off"],
    ["verify.repl", verify.kind !== "repl", verifyKind],
    ["verify.url", verify.kind !== "kimina", verifyKind],
    ["queue", verify.kind !== "queue", verifyKind],
    [`verify.memory ${LOCAL_LEAN}`, verify.kind === "kimina", verifyKind],
    ["verify.compileTactics", verify.kind === "repl", verifyKind],
    ["verify.messages", ["repl", "kimina"].includes(verify.kind), verifyKind],
    ["verify.workers", verify.kind === "queue", "each `stp worker` of a queue has its own"],
  ];
}

function valuesOf(config: Config): Map<string, unknown> {
  return new Map(assignmentsOf(config, "").map(({ key, value }) => [key, value]));
}

/** The reason for each setting of `given` that differs from its default, and is not used. */
export function unusedSettings(
  config: Config,
  given: readonly Assignment[],
  ownParts: readonly string[] = [],
): Map<string, string> {
  const { method, preset } = config.run;
  const defaults = valuesOf(resolveConfig(assignmentsOf({ run: { method, preset } }, "")));
  const holding = rules(config, ownParts).filter(([, holds]) => holds);
  const unused = new Map<string, string>();
  for (const { key, value } of new Map(given.map((assignment) => [assignment.key, assignment])).values()) {
    // A method that turns an addition off has overwritten its switch.
    const chosen = key.startsWith("additions.") ? value : valuesOf(config).get(key);
    if (value === undefined || isDeepStrictEqual(chosen, defaults.get(key))) continue;
    const rule = holding.find(([keys]) => keys.split(" ").some((name) => `${key}.`.startsWith(`${name}.`)));
    if (rule) unused.set(key, rule[2]);
  }
  return unused;
}

/** A line for each reason. */
export function reportUnused(unused: Iterable<[key: string, reason: string]>, notify: Notify): void {
  for (const [reason, some] of groupBy([...unused], ([, reason]) => reason))
    notify(
      `${some.map(([key]) => key).join(", ")} ${some.length > 1 ? "are" : "is"} not used, since ${reason}`,
    );
}
