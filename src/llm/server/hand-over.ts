/** Gets a checkpoint into a running vLLM or SGLang server, and keeps it there. */
import { mkdirSync, statSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { Config } from "../../config/schema.js";
import { digestOf } from "../../core/digest.js";
import { InputError, messageOf, RunError } from "../../core/errors.js";
import { type FileLock, lockFile } from "../../core/file-lock.js";
import type { Notify } from "../../core/notify.js";
import { cachePath } from "../../core/paths.js";
import type { ModelClient } from "./client.js";
import { type Endpoint, isBadRequest, mayBeStarting, PassingFault, Rejection } from "./endpoint.js";
import { faultReporter, FEW_RETRIES, withRetries } from "./retries.js";
import type { Call, Quirks } from "./servers.js";

/** A restart takes longer than this, so none goes unseen while no request is in flight. */
const HEARTBEAT_MS = 3000;
const BUSY_POLL_MS = 500;

type Admin = NonNullable<Quirks["admin"]>;

export interface HandOverSettings extends Pick<Config["policy"], "reload" | "sleep" | "timeout"> {
  /** The name that the server knows its model by. */
  model: string;
  /** Where the server finds the base model's weights. */
  base: string;
  /** Whether closing leaves the server as it was found. */
  restores?: boolean;
  notify?: Notify;
}

function ignoreRejection(error: unknown): undefined {
  if (!(error instanceof Rejection)) throw error;
}

/** A second stp, such as an `eval` beside a run, would swap the weights under the first. */
function lockServer({ origin }: Endpoint): FileLock {
  mkdirSync(cachePath("servers"), { recursive: true });
  const file = cachePath("servers", digestOf(origin.replace("//localhost", "//127.0.0.1")));
  return lockFile(file, `another stp is loading its checkpoints into ${origin}; wait, or use another server`);
}

export class HandOver {
  /** The name to ask for. */
  model: string;
  private checkpoint?: string;
  private adapter?: string;
  /** What `restores` puts back, once it may have been replaced. */
  private firstWeights?: string;
  private isAsleep = false;
  private appliedAt = -Infinity;
  private applying?: Promise<void>;
  private heartbeat?: NodeJS.Timeout;
  private lock?: FileLock;

  constructor(
    private readonly server: ModelClient,
    private readonly admin: Admin,
    private readonly settings: HandOverSettings,
  ) {
    this.model = settings.model;
  }

  async load(checkpoint: string | undefined): Promise<void> {
    const { server, admin, settings } = this;
    this.lock ??= lockServer(server);
    this.checkpoint = checkpoint;
    // A run that was killed while it trained has left the server asleep.
    if (settings.sleep && admin.keepsWeights) await this.call("sleep", admin.wake);
    await withRetries(() => this.apply(), { retries: FEW_RETRIES });
    this.heartbeat ??= setInterval(() => void server.send("models").catch(() => ""), HEARTBEAT_MS).unref();
  }

  /** A server that was out of reach may have restarted with its first weights, so it gets ours again. */
  async ensureLoaded(): Promise<void> {
    if (this.server.lostAt < this.appliedAt) return;
    await (this.applying ??= this.applyIfLost().finally(() => (this.applying = undefined)));
  }

  async sleep(): Promise<void> {
    if (!this.settings.sleep) return;
    // If its answer is lost, it may be asleep all the same.
    this.isAsleep = true;
    await this.call("sleep", this.admin.sleep).catch((error: unknown) => {
      this.isAsleep = error instanceof PassingFault;
      throw error;
    });
  }

  async wake(): Promise<void> {
    if (!this.isAsleep) return;
    await withRetries(
      async () => {
        await this.call("sleep", this.admin.wake);
        if (!this.admin.keepsWeights) await this.loadWeights(this.settings.base);
      },
      { retries: FEW_RETRIES },
    );
    this.isAsleep = false;
  }

  async close(): Promise<void> {
    clearInterval(this.heartbeat);
    try {
      if (this.settings.restores) await withRetries(() => this.restore(), { retries: FEW_RETRIES });
    } catch (error) {
      throw new RunError(`${messageOf(error)}\nThe server may not be as it was; restart it.`);
    } finally {
      this.lock?.close();
    }
  }

  private async restore(): Promise<void> {
    await this.applying?.catch(() => undefined);
    await this.wake();
    if (this.adapter) await this.unloadAdapter(this.adapter);
    if (this.firstWeights) await this.loadWeights(this.firstWeights);
  }

  /** Loading disturbs the requests that still run, so it is left out where the server shows that it has the checkpoint. */
  private async applyIfLost(): Promise<void> {
    const { server, admin, settings, checkpoint = settings.base } = this;
    const start = performance.now();
    const isLoaded =
      settings.reload === "lora"
        ? (await server.listModels()).some(({ id }) => id === this.adapter)
        : admin.weights.isCurrent && (await this.namedWeights()) === checkpoint;
    if (isLoaded) this.appliedAt = start;
    else await this.apply();
  }

  private async apply(): Promise<void> {
    const start = performance.now();
    if (this.settings.reload === "lora") await this.loadAdapter();
    else await this.loadWeights(this.checkpoint ?? this.settings.base);
    this.appliedAt = start;
  }

  private async namedWeights(): Promise<string | undefined> {
    const { route, path } = this.admin.weights;
    return this.server.ask(route, undefined, (json) => path.safeParse(json).data).catch(ignoreRejection);
  }

  private async loadWeights(path: string): Promise<void> {
    const { restores, base } = this.settings;
    const { firstWeights } = this;
    if (restores) this.firstWeights ??= (await this.namedWeights()) ?? base;
    try {
      for (const call of this.admin.loadWeights(path)) await this.call("weights", call);
    } catch (error) {
      // A route that is closed to us has changed nothing.
      const isClosed = error instanceof InputError || (error instanceof Rejection && !isBadRequest(error));
      if (isClosed) this.firstWeights = firstWeights;
      throw error;
    }
  }

  /** Each checkpoint has a name of its own, so that a server without it refuses to sample. */
  private async loadAdapter(): Promise<void> {
    const { checkpoint, admin, settings } = this;
    const adapter = checkpoint && `stp-${digestOf(checkpoint, statSync(checkpoint).mtimeMs).slice(0, 12)}`;
    for (const name of new Set([this.adapter, adapter])) if (name) await this.unloadAdapter(name);
    this.adapter = adapter;
    this.model = adapter ? admin.loraModel(settings.model, adapter) : settings.model;
    if (adapter)
      await this.call("lora", [admin.loraRoute("load"), { lora_name: adapter, lora_path: checkpoint }]);
  }

  /** It may not be loaded. */
  private async unloadAdapter(name: string): Promise<void> {
    await this.server.send(this.admin.loraRoute("unload"), { lora_name: name }).catch(ignoreRejection);
  }

  /** Waits while the server is busy. Any other failure says what the server needs for this `purpose`. */
  private async call(purpose: keyof Admin["needs"], [route, body = {}, busy]: Call): Promise<void> {
    const { server, admin, settings } = this;
    const report = faultReporter(settings.notify, "waiting for its requests to end");
    const idleBy = performance.now() + 1000 * settings.timeout;
    for (;;) {
      try {
        const reply = await server.send(route, body);
        if (!/"success":\s*false/.test(reply)) return;
        throw new RunError(server.describe(route, `failed: ${reply}`));
      } catch (error) {
        if (!(error instanceof RunError) || mayBeStarting(error)) throw error;
        if (!busy?.test(error.message) || performance.now() > idleBy) {
          error.message += `\nFor this the server needs ${admin.needs[purpose]}.`;
          throw error;
        }
        report(error.message);
        await setTimeout(BUSY_POLL_MS);
      }
    }
  }
}
