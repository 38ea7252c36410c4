/** The servers of one model: they get each checkpoint together, and the least busy gets the next request. */
import { setMaxListeners } from "node:events";
import { InputError, messageOf } from "../../core/errors.js";
import type { HandOver } from "./hand-over.js";
import { ServerProcess } from "./server-process.js";
import { Server, type ServerSettings } from "./server.js";
import { Watchdog } from "./watchdog.js";

/** A server that was lost, or let a request hang, gets no work for this long, unless all did. */
const REST_MS = 30_000;

export class ServerPool {
  readonly tokens = { prompt: 0, generated: 0 };
  readonly servers: readonly Server[];
  private readonly process?: ServerProcess;
  private readonly watchdog: Watchdog;
  private isOpen = false;
  private loaded?: { checkpoint: string | undefined };

  constructor(private readonly settings: ServerSettings) {
    this.watchdog = new Watchdog(settings.notify);
    let hasLoweredLimit = false;
    const reportLowered = (notice: string): void => {
      if (!hasLoweredLimit) settings.notify?.(notice);
      hasLoweredLimit = true;
    };
    const shared = { watchdog: this.watchdog, tokens: this.tokens, reportLowered };
    this.servers = settings.url.map((url) => new Server(url, settings, shared));
    if (settings.reload === "restart") this.process = new ServerProcess(settings.command, this.servers);
  }

  async load(checkpoint: string | undefined, signal?: AbortSignal): Promise<void> {
    const { reload, model, base = model } = this.settings;
    if (this.loaded && this.loaded.checkpoint === checkpoint) return;
    if (checkpoint !== undefined && reload === "none")
      throw new InputError(`policy.reload is "none", so the server cannot be given ${checkpoint}`);
    this.loaded = undefined;
    const startedOn = await this.process?.restart(checkpoint ?? base, signal);
    if (!this.isOpen || this.process) await this.openAll(signal, startedOn);
    await this.everyHandOver((handOver) => handOver.load(checkpoint));
    this.loaded = { checkpoint };
  }

  async lendDevice(work: () => Promise<void>): Promise<void> {
    this.loaded = undefined;
    if (this.settings.sleep) await this.process?.stop();
    const wake = (): Promise<void> => this.everyHandOver((handOver) => handOver.wake());
    try {
      await this.everyHandOver((handOver) => handOver.sleep());
      await work();
    } catch (error) {
      // The first failure is the one to mend.
      await wake().catch((second: unknown) => this.settings.notify?.(`Warning: ${messageOf(second)}`));
      throw error;
    }
    await wake();
  }

  leastBusy(): Server {
    const awake = this.servers.filter(({ failedAt }) => failedAt + REST_MS < performance.now());
    const byLoad = awake.toSorted((left, right) => left.inFlight - right.inFlight);
    return byLoad[0] ?? this.servers.toSorted((left, right) => left.failedAt - right.failedAt)[0]!;
  }

  async close(): Promise<void> {
    try {
      await this.everyHandOver((handOver) => handOver.close());
    } finally {
      await Promise.all([this.process?.stop(), ...this.servers.map((server) => server.close())]);
    }
  }

  /** Once one has failed, the wait for the others ends. */
  private async openAll(stop?: AbortSignal, startedOn?: string): Promise<void> {
    const ended = new AbortController();
    const signal = AbortSignal.any(stop ? [stop, ended.signal] : [ended.signal]);
    setMaxListeners(0, signal);
    await Promise.all(this.servers.map((server) => server.open(signal, startedOn))).finally(() =>
      ended.abort(),
    );
    this.isOpen = true;
  }

  /** Waits for all even if one fails, so that what follows cannot overtake a call. */
  private async everyHandOver(act: (handOver: HandOver) => Promise<void>): Promise<void> {
    const name = "a change of the model's state";
    const calls = this.servers.flatMap(({ handOver, origin }) =>
      handOver ? [this.watchdog.watch({ name, origin }, () => act(handOver))] : [],
    );
    await Promise.allSettled(calls);
    await Promise.all(calls);
  }
}
