/** The verifier that the settings ask for. */
import { availableParallelism, totalmem } from "node:os";
import { type Config, memoryLimitBytes } from "../config/schema.js";
import { buildChecker } from "../lean/build-checker.js";
import type { Notify } from "../lean/toolchain.js";
import { openWorkspace } from "../lean/workspace.js";
import { CachingVerifier } from "./caching-verifier.js";
import type { LocalWorkers } from "./lean-process.js";
import { type NativeOptions, NativeVerifier } from "./native/native-verifier.js";
import { replPool } from "./repl/repl-pool.js";
import { ReplVerifier } from "./repl/repl-verifier.js";
import { RetryingVerifier } from "./retrying-verifier.js";
import { findSandbox } from "./sandbox.js";
import type { Verifier } from "./verifier.js";

/** One for each core, but no more than could all reach the memory limit at once. */
function defaultWorkers(settings: Config["verify"]): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  return Math.max(1, Math.min(availableParallelism(), Math.floor(memory / memoryLimitBytes(settings))));
}

async function localWorkers(config: Config, notify: Notify): Promise<LocalWorkers> {
  const settings = config.verify;
  const [workspace, sandbox] = await Promise.all([
    openWorkspace(config.lean.project, notify),
    findSandbox(settings.sandbox),
  ]);
  return { settings, workers: settings.workers ?? defaultWorkers(settings), workspace, sandbox };
}

export async function nativeOptions(config: Config, notify: Notify): Promise<NativeOptions> {
  const local = await localWorkers(config, notify);
  return { ...local, checker: await buildChecker(local.workspace.toolchain, notify) };
}

async function openBackEnd(config: Config, notify: Notify): Promise<Verifier> {
  const settings = config.verify;
  switch (settings.kind) {
    case "native":
      return new NativeVerifier(await nativeOptions(config, notify));
    case "repl":
      return new ReplVerifier(replPool(await localWorkers(config, notify)), settings);
    case "queue":
      throw new Error("the queue is not built yet");
    case "kimina": {
      // Loaded on use, since its HTTP client would slow the start of every command.
      const { kiminaServer } = await import("./kimina/kimina-server.js");
      return new ReplVerifier(await kiminaServer(settings), settings);
    }
  }
}

export async function openVerifier(config: Config, notify: Notify): Promise<Verifier> {
  const { cache } = config.verify;
  const verifier = new RetryingVerifier(await openBackEnd(config, notify));
  return cache === undefined ? verifier : new CachingVerifier(verifier, cache, config.verify);
}

export async function withVerifier<T>(
  config: Config,
  notify: Notify,
  use: (verifier: Verifier) => Promise<T>,
): Promise<T> {
  const verifier = await openVerifier(config, notify);
  try {
    return await use(verifier);
  } finally {
    await verifier.close();
  }
}
