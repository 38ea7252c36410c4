/** The run's end of the queue. Its own Lean and library are what every worker's must match. */
import type { Config } from "../../config/schema.js";
import type { Notify } from "../../core/notify.js";
import type { Verifier } from "../../core/verifier.js";
import { splitImports } from "../../lean/header.js";
import { importSetup, type Workspace } from "../../lean/workspace.js";
import { nativeOptions } from "../local-workers.js";
import { MAX_KNOWN_IMPORTS } from "../native/imports.js";
import { assertReachable } from "./connection.js";
import { Dispatcher } from "./dispatcher.js";
import { identityOf } from "./identity.js";
import { limitsSchema } from "./protocol.js";
import { QueueVerifier } from "./queue-verifier.js";

/** Imports that are not built should stop the run, as they do locally, and not each worker in turn. */
function importsCheck(workspace: Workspace): (header: string) => Promise<unknown> {
  const checks = new Map<string, Promise<unknown>>();
  return (header) => {
    const { imports } = splitImports(header);
    const check = checks.get(imports) ?? importSetup(workspace, imports).then(() => undefined);
    if (checks.size >= MAX_KNOWN_IMPORTS) checks.clear();
    checks.set(imports, check);
    return check;
  };
}

export async function openQueue(config: Config, notify: Notify): Promise<Verifier> {
  await assertReachable(config.queue);
  const local = await nativeOptions(config, notify);
  const terms = { identity: await identityOf(local, notify), limits: limitsSchema.parse(config.verify) };
  const dispatcher = await Dispatcher.open(config.queue, terms, notify);
  return new QueueVerifier(dispatcher, config.queue.plannedWorkers, importsCheck(local.workspace));
}
