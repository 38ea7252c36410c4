/** An upgrade may ship a stronger built-in checkpoint, and a run that is added to a comparison must not gain by that. */
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Config } from "../config/schema.js";
import { storedConfig } from "../selfplay/settings.js";
import { RunFolder, withRun } from "../store/run-folder.js";
import type { PlannedRun } from "./plan.js";

function startsFromShipped({ policy }: Config): boolean {
  return policy.kind === "builtin" && policy.checkpoint === undefined;
}

/** The copy of the shipped checkpoint that a run beside this new one began with, if there is one. */
export async function sharedFirstCheckpoint({ path, config }: PlannedRun): Promise<string | undefined> {
  if (RunFolder.exists(path) || !startsFromShipped(config)) return undefined;
  const folder = dirname(path);
  const names = (await readdir(folder)).filter((name) => /-seed-\d+$/.test(name)).sort();
  for (const other of names.map((name) => join(folder, name)).filter((one) => RunFolder.exists(one))) {
    const copy = await withRun(other, (run) =>
      startsFromShipped(storedConfig(run)) ? run.checkpointBefore(0) : undefined,
    );
    if (copy !== undefined) return copy;
  }
  return undefined;
}
