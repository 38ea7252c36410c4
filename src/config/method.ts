/** The settings that decide what a run's results mean. They are fixed when it starts. */
import { changesBetween } from "../core/changes.js";
import { type Assignment, assignmentsOf } from "./load.js";
import type { Config } from "./schema.js";

export function methodSettings(config: Config): object {
  const { dataset, run, conjecture, prove, reward, policy, conjecturer, embedder, trainer, verify } = config;
  const { kind, model, template, temperature, topP } = policy;
  return {
    dataset: { perIteration: dataset.perIteration },
    run: { method: run.method, preset: run.preset, seed: run.seed },
    conjecture,
    prove,
    ...(config.repair.rounds > 0 && { repair: config.repair }),
    reward,
    additions: config.additions,
    classes: config.classes,
    stuck: { after: config.stuck.after, variants: config.stuck.variants },
    policy: { kind, model, template, temperature, topP },
    conjecturer: { model: conjecturer.model, template: conjecturer.template },
    guide: { model: config.guide.model },
    embedder: { kind: embedder.kind, model: embedder.model },
    trainer: { kind: trainer.kind, model: trainer.model, loraRank: trainer.loraRank },
    verify: { axioms: verify.axioms },
  };
}

type Entry = { key: string; value: unknown };

function changes(before: Config, after: Config, flatten: (config: Config) => Entry[]): string[] {
  const valuesOf = (config: Config): Record<string, unknown> =>
    Object.fromEntries(flatten(config).map(({ key, value }) => [key, value]));
  return changesBetween(valuesOf(before), valuesOf(after));
}

/** A phrase for each fixed setting that differs, but for those of `skipped`. */
export function methodChanges(before: Config, after: Config, skipped: readonly string[]): string[] {
  return changes(before, after, (config) => [
    ...assignmentsOf(methodSettings(config), "").filter(({ key }) => !skipped.includes(key)),
    { key: "evolve.unit", value: config.additions.search ? config.evolve.unit : undefined },
    { key: "repair.rounds", value: config.repair.rounds },
    { key: "policy.informal", value: config.policy.informal },
    { key: "dataset.split", value: config.dataset.split },
    { key: "dataset.classes", value: config.dataset.classes },
    { key: "eval.split", value: config.eval.split },
  ]);
}

/** The settings that a later command on the run inherits: all but those that suit one machine or one night. */
export function lastingSettings(config: Config, origin = ""): Assignment[] {
  return assignmentsOf(config, origin).filter(({ key }) => key !== "run.hours" && key !== "verify.workers");
}

/** A phrase for each lasting setting that differs. */
export function settingChanges(before: Config, after: Config): string[] {
  return changes(before, after, lastingSettings);
}
