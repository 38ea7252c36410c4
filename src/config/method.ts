/** The settings that decide what a run's results mean. They are fixed when it starts. */
import { isDeepStrictEqual } from "node:util";
import { assignmentsOf } from "./load.js";
import type { Config } from "./schema.js";

export function methodSettings(config: Config): object {
  const { dataset, run, conjecture, prove, reward, policy, conjecturer, embedder, trainer, verify } = config;
  const { kind, model, template, temperature, topP } = policy;
  return {
    dataset: { perIteration: dataset.perIteration },
    run: { method: run.method, preset: run.preset, seed: run.seed },
    conjecture,
    prove,
    reward,
    policy: { kind, model, template, temperature, topP },
    conjecturer: { model: conjecturer.model, template: conjecturer.template },
    embedder: { kind: embedder.kind, model: embedder.model },
    trainer: { kind: trainer.kind, model: trainer.model, loraRank: trainer.loraRank },
    verify: { axioms: verify.axioms },
  };
}

/** A phrase for each fixed setting that differs. */
export function methodChanges(before: Config, after: Config): string[] {
  const flatten = (config: Config): { key: string; value: unknown }[] => [
    ...assignmentsOf(methodSettings(config), ""),
    { key: "policy.checkpoint", value: config.policy.checkpoint },
    { key: "policy.header", value: config.policy.header },
    { key: "dataset.split", value: config.dataset.split },
    { key: "eval.files", value: config.eval.files },
    { key: "eval.split", value: config.eval.split },
  ];
  const show = (value: unknown): string => JSON.stringify(value) ?? "unset";
  const earlier = new Map(flatten(before).map(({ key, value }) => [key, value]));
  return flatten(after)
    .filter(({ key, value }) => !isDeepStrictEqual(value, earlier.get(key)))
    .map(({ key, value }) => `${key} was ${show(earlier.get(key))} and is now ${show(value)}`);
}
