/** Gets a checkpoint into a running vLLM or SGLang server, and keeps it there. */
import { mkdirSync, statSync } from "node:fs";
import type { Config } from "../../config/schema.js";
import { digestOf } from "../../core/digest.js";
import { RunError } from "../../core/errors.js";
import { type FileLock, lockFile } from "../../core/file-lock.js";
import { cachePath } from "../../core/paths.js";
import { type Endpoint, Rejection } from "./endpoint.js";
import { FEW_RETRIES, withRetries } from "./retries.js";
import type { Call, Quirks } from "./servers.js";

/** A restart takes longer than this, so none goes unseen while no request is in flight. */
const HEARTBEAT_MS = 3000;

export interface HandOverSettings extends Pick<Config["policy"], "reload" | "sleep"> {
  /** The name that the server knows its model by. */
  model: string;
  /** Where the server finds the base model's weights. */
  base: string;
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
  private appliedAt = -Infinity;
  private applying?: Promise<void>;
  private heartbeat?: NodeJS.Timeout;
  private lock?: FileLock;

  constructor(
    private readonly endpoint: Endpoint,
    private readonly admin: NonNullable<Quirks["admin"]>,
    private readonly settings: HandOverSettings,
  ) {
    this.model = settings.model;
  }

  async load(checkpoint: string | undefined): Promise<void> {
    this.lock ??= lockServer(this.endpoint);
    this.checkpoint = checkpoint;
    // A run that was killed while it trained has left the server asleep.
    if (this.settings.sleep && this.admin.keepsWeights) await this.call(this.admin.wake);
    await withRetries(() => this.apply(), { retries: FEW_RETRIES });
    this.heartbeat ??= setInterval(
      () => void this.endpoint.send("models").catch(() => ""),
      HEARTBEAT_MS,
    ).unref();
  }

  /** A server that was out of reach may have restarted with its first weights, so it gets ours again. */
  async ensureLoaded(): Promise<void> {
    if (this.endpoint.lostAt < this.appliedAt) return;
    await (this.applying ??= this.apply().finally(() => (this.applying = undefined)));
  }

  async sleep(): Promise<void> {
    if (this.settings.sleep) await this.call(this.admin.sleep);
  }

  async wake(): Promise<void> {
    if (!this.settings.sleep) return;
    await this.call(this.admin.wake);
    if (!this.admin.keepsWeights) await this.loadWeights(this.settings.base);
  }

  close(): void {
    clearInterval(this.heartbeat);
    this.lock?.close();
  }

  private async apply(): Promise<void> {
    const start = performance.now();
    if (this.settings.reload === "lora") await this.loadAdapter();
    else await this.loadWeights(this.checkpoint ?? this.settings.base);
    this.appliedAt = start;
  }

  private async loadWeights(path: string): Promise<void> {
    for (const call of this.admin.loadWeights(path)) await this.call(call);
  }

  /** Each checkpoint has a name of its own, so that a server without it refuses to sample. */
  private async loadAdapter(): Promise<void> {
    const { checkpoint, admin, settings } = this;
    const adapter = checkpoint && `stp-${digestOf(checkpoint, statSync(checkpoint).mtimeMs).slice(0, 12)}`;
    for (const name of new Set([this.adapter, adapter].filter(Boolean))) {
      await this.endpoint.send(admin.loraRoute("unload"), { lora_name: name }).catch((error: unknown) => {
        // It was not loaded.
        if (!(error instanceof Rejection)) throw error;
      });
    }
    if (adapter) await this.call([admin.loraRoute("load"), { lora_name: adapter, lora_path: checkpoint }]);
    this.adapter = adapter;
    this.model = adapter ? admin.loraModel(settings.model, adapter) : settings.model;
  }

  private async call([route, body = {}]: Call): Promise<void> {
    const reply = await this.endpoint.send(route, body);
    if (/"success":\s*false/.test(reply))
      throw new RunError(this.endpoint.describe(route, `failed: ${reply}`));
  }
}
