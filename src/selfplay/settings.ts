/** All the settings: those of config/, and a switch for each addition. */
import { z } from "zod";
import { type Assignment, assignmentsOf, parseConfig } from "../config/load.js";
import { lastingSettings } from "../config/method.js";
import { BUILTIN_TIMEOUT, type Config, configSchema } from "../config/schema.js";
import { settingsOf } from "../config/settings.js";
import type { RunFolder } from "../store/run-folder.js";
import * as list from "./additions/index.js";

export const ADDITIONS = Object.entries(list)
  .map(([name, addition]) => ({ name, ...addition }))
  .sort((left, right) => left.order - right.order);

export const NO_ADDITIONS = Object.fromEntries(ADDITIONS.map(({ name }) => [name, false]));

const switches = Object.fromEntries(
  ADDITIONS.map(({ name, isDefault, summary }) => [name, z.boolean().default(isDefault).describe(summary)]),
);
const schema = configSchema.extend({ additions: z.strictObject(switches).prefault({}) });

export const SETTINGS = settingsOf(schema);

/** The paper's method and its two baselines. */
export function isPublishedMethod({ method, preset }: Config["run"]): boolean {
  return preset === "paper" || method === "expert-iteration" || method === "sampling";
}

function valueGiven(assignments: readonly Assignment[], key: string): unknown {
  return assignments.findLast((assignment) => assignment.key === key)?.value;
}

export function resolveConfig(assignments: readonly Assignment[]): Config {
  const config = parseConfig(schema, SETTINGS, assignments);
  if (!isPublishedMethod(config.run)) return config;
  // These stay as published, but for scheduling that the user asks for by name.
  const additions = ADDITIONS.map(({ name, isScheduling = false }): [string, boolean] => [
    name,
    isScheduling && valueGiven(assignments, `additions.${name}`) === true,
  ]);
  return { ...config, additions: Object.fromEntries(additions) };
}

/** For checking samples of these policies. The built-in one writes short proofs, and many that never end. */
export function resolveForSampling(
  assignments: readonly Assignment[],
  policies = [resolveConfig(assignments).policy],
): Config {
  const key = "verify.timeout";
  const isUnset = valueGiven(assignments, key) === undefined;
  const isShorter = isUnset && policies.every(({ kind }) => kind === "builtin");
  return resolveConfig(
    isShorter ? [...assignments, { key, value: BUILTIN_TIMEOUT, origin: "default" }] : assignments,
  );
}

/** As of the latest `stp run`. A setting that is newer than the run has its default. */
export function storedConfig({ config, store }: RunFolder): Config {
  return resolveConfig(assignmentsOf(config, store.sql.path));
}

/** What the settings of a later command on the run go over. */
export function inheritedSettings(run: RunFolder): Assignment[] {
  return lastingSettings(storedConfig(run), run.path);
}

/** If not, a resumed run goes on with the statements that it has stored. */
export function namesDataset(given: readonly Assignment[]): boolean {
  const { files, header } = resolveConfig(given).dataset;
  return files.length > 0 || header !== undefined;
}
