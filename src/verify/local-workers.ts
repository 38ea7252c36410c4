/** What this machine brings to checking: its cores, Lean, the sandbox and the checker. */
import { availableParallelism, totalmem } from "node:os";
import { type Config, memoryLimitBytes } from "../config/schema.js";
import type { Notify } from "../core/notify.js";
import { buildChecker } from "../lean/build-checker.js";
import { openWorkspace } from "../lean/workspace.js";
import type { LocalWorkers } from "./lean-process.js";
import type { NativeOptions } from "./native/native-verifier.js";
import { findSandbox } from "./sandbox.js";

/** By default one for each core, but no more than could all reach the memory limit at once. */
export function workerCount(settings: Config["verify"]): number {
  if (settings.workers !== undefined) return settings.workers;
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(availableParallelism(), Math.floor(memory / memoryLimitBytes(settings))));
}

export async function localWorkers(config: Config, notify: Notify): Promise<LocalWorkers> {
  const settings = config.verify;
  const [workspace, sandbox] = await Promise.all([
    openWorkspace(config.lean.project, notify),
    findSandbox(settings.sandbox),
  ]);
  return { settings, workers: workerCount(settings), workspace, sandbox };
}

export async function nativeOptions(config: Config, notify: Notify): Promise<NativeOptions> {
  const local = await localWorkers(config, notify);
  return { ...local, notify, checker: await buildChecker(local.workspace.toolchain, notify) };
}
