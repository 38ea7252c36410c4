/** The options of a command that works on a run's rows. */
import type { Command } from "commander";
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { inputChanges } from "../selfplay/inputs.js";
import { inheritedSettings, resolveConfig, storedConfig } from "../selfplay/settings.js";
import type { RunFolder } from "../store/run-folder.js";
import { assignmentsGiven } from "./options.js";
import { warn } from "./output.js";

/** The command's settings over a run's own. */
export async function configOver(run: RunFolder, command: Command): Promise<Config> {
  const config = resolveConfig([...inheritedSettings(run), ...(await assignmentsGiven(command))]);
  // A file that is gone may not be needed, but one that has changed would word the rows anew in silence.
  const { policy } = storedConfig(run);
  for (const name of ["template", "header"] as const)
    if (config.policy[name] === policy[name])
      (await inputChanges(run, config, undefined, [`policy.${name}`])).forEach(warn);
  return config;
}

export function finishedIteration(run: RunFolder, given: string): number {
  const count = run.store.finishedIterations().length;
  if (/^\d+$/.test(given) && Number(given) < count) return Number(given);
  const finished = count === 0 ? "no finished iteration" : `iterations 0 to ${count - 1}`;
  throw new InputError(`--iteration ${given}: ${run.path} has ${finished}`);
}
