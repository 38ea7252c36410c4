/** The verifier that the settings ask for. */
import type { Config } from "../config/schema.js";
import { closing } from "../core/closing.js";
import type { Notify } from "../core/notify.js";
import type { Verifier } from "../core/verifier.js";
import { CachingVerifier } from "./caching-verifier.js";
import { localWorkers, nativeOptions } from "./local-workers.js";
import { NativeVerifier } from "./native/native-verifier.js";
import { assertFlushes } from "./repl/flush-check.js";
import { replPool } from "./repl/repl-pool.js";
import { ReplVerifier } from "./repl/repl-verifier.js";
import { RetryingVerifier } from "./retrying-verifier.js";
import { VerdictCache } from "./verdict-cache.js";

async function openBackEnd(config: Config, notify: Notify): Promise<Verifier> {
  const settings = config.verify;
  switch (settings.kind) {
    case "native":
      return new NativeVerifier(await nativeOptions(config, notify));
    case "repl": {
      const local = await localWorkers(config, notify);
      const pool = replPool(local);
      await assertFlushes(settings.repl!, local);
      return new ReplVerifier(pool, settings);
    }
    case "queue": {
      // Loaded on use, since BullMQ would slow the start of every command.
      const { openQueue } = await import("./queue/open-queue.js");
      return openQueue(config, notify);
    }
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
  return cache === undefined
    ? verifier
    : new CachingVerifier(verifier, new VerdictCache(cache, notify), config.verify);
}

export async function withVerifier<T>(
  config: Config,
  notify: Notify,
  use: (verifier: Verifier) => Promise<T>,
): Promise<T> {
  return closing(await openVerifier(config, notify), use);
}
