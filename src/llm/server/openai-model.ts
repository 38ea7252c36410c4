/** A model behind one or more OpenAI-compatible servers. */
import { setMaxListeners } from "node:events";
import pLimit, { type LimitFunction } from "p-limit";
import type { Config } from "../../config/schema.js";
import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notify.js";
import type { Draw } from "../../core/policy.js";
import { deriveSeed } from "../../core/random.js";
import { MAX_TEXT_LENGTH } from "../../data/rows.js";
import type { LanguageModel } from "../language-model.js";
import type { Prompt } from "../renderer.js";
import { NO_REPLY, type Reply } from "../replies.js";
import { ModelClient } from "./client.js";
import { Rejection, ReplyTooLarge } from "./endpoint.js";
import { HandOver } from "./hand-over.js";
import { faultReporter, withRetries } from "./retries.js";
import { ServerProcess } from "./server-process.js";
import { SERVERS } from "./servers.js";

/** A server that was lost gets no work for this long, unless all were. */
const REST_MS = 30_000;

class Server extends ModelClient {
  inFlight = 0;
  handOver?: HandOver;
}

export type OpenAiSettings = Config["policy"] & { model: string; notify?: Notify };

export class OpenAiModel implements LanguageModel {
  readonly concurrency: number;
  readonly tokens = { prompt: 0, generated: 0 };
  private readonly servers: Server[];
  private readonly process?: ServerProcess;
  private readonly limit: LimitFunction;
  private readonly closing = new AbortController();
  private readonly report: Notify;
  private readonly reportOversized: Notify;
  private isConnected = false;
  private takesN = true;
  private loaded?: { checkpoint: string | undefined };

  constructor(
    private readonly settings: OpenAiSettings,
    /** Where the base model's weights are. */
    private readonly base = settings.model,
  ) {
    this.servers = settings.url.map((url) => new Server(url, settings));
    this.concurrency = settings.concurrency * this.servers.length;
    this.report = faultReporter(settings.notify);
    this.reportOversized = faultReporter(settings.notify, "such a sample counts as failed");
    this.limit = pLimit(this.concurrency);
    if (settings.reload === "restart") this.process = new ServerProcess(settings.command, this.servers);
  }

  async load(checkpoint: string | undefined, signal?: AbortSignal): Promise<void> {
    if (this.loaded && this.loaded.checkpoint === checkpoint) return;
    if (checkpoint !== undefined && this.settings.reload === "none")
      throw new InputError(`policy.reload is "none", so the server cannot be given ${checkpoint}`);
    this.loaded = undefined;
    await this.process?.restart(checkpoint ?? this.base, signal);
    if (!this.isConnected) {
      await Promise.all(this.servers.map((server) => this.connect(server, signal)));
      this.isConnected = true;
      this.takesN = this.servers.every(({ quirks }) => quirks.takesN);
    }
    await this.everyHandOver((handOver) => handOver.load(checkpoint));
    this.loaded = { checkpoint };
  }

  async complete(prompt: Prompt, draw: Draw): Promise<Reply[]> {
    const { samples, randomSeed } = draw;
    const signal = AbortSignal.any([draw.signal, this.closing.signal]);
    setMaxListeners(0, signal);
    // By hash, since servers give choice i the seed plus i, and near seeds would share their samples.
    const request = (n: number, index: number): Promise<Reply[]> =>
      this.limit(() =>
        withRetries(() => this.attempt(prompt, n, deriveSeed(randomSeed, index), signal), {
          signal,
          report: this.report,
        }),
      );
    const together =
      this.takesN && samples > 1
        ? await request(samples, -1).catch((error: unknown) => {
            const refusesN = error instanceof Rejection && [400, 422].includes(error.status);
            if (!refusesN && !(error instanceof ReplyTooLarge)) throw error;
            this.takesN = false;
            return [];
          })
        : [];
    // Some servers answer any n with one choice.
    const rest = Array.from({ length: samples - together.length }, (_, index) => request(1, index));
    return [...together, ...(await Promise.all(rest)).flat()];
  }

  async lendDevice(work: () => Promise<void>): Promise<void> {
    this.loaded = undefined;
    if (this.settings.sleep) await this.process?.stop();
    await this.everyHandOver((handOver) => handOver.sleep());
    await work().finally(() => this.everyHandOver((handOver) => handOver.wake()));
  }

  async close(): Promise<void> {
    this.closing.abort();
    for (const { handOver } of this.servers) handOver?.close();
    await Promise.all([this.process?.stop(), ...this.servers.map((server) => server.close())]);
  }

  private async everyHandOver(act: (handOver: HandOver) => Promise<void>): Promise<void> {
    await Promise.all(this.servers.flatMap(({ handOver }) => (handOver ? [act(handOver)] : [])));
  }

  private async connect(server: Server, signal?: AbortSignal): Promise<void> {
    const { server: kind, reload } = this.settings;
    await server.connect(signal);
    if (kind) server.quirks = SERVERS[kind];
    // What failed before it first answered is no sign of a restart.
    server.lostAt = -Infinity;
    if (reload !== "lora" && reload !== "weights") return;
    if (!server.quirks.admin)
      throw new InputError(
        `policy.reload = "${reload}" needs vLLM or SGLang at ${server.origin}; try "restart"`,
      );
    server.handOver = new HandOver(server, server.quirks.admin, { ...this.settings, base: this.base });
  }

  private leastBusy(): Server {
    const awake = this.servers.filter(({ lostAt }) => lostAt + REST_MS < performance.now());
    const byLoad = awake.toSorted((left, right) => left.inFlight - right.inFlight);
    return byLoad[0] ?? this.servers.toSorted((left, right) => left.lostAt - right.lostAt)[0]!;
  }

  private async attempt(prompt: Prompt, n: number, seed: number, signal: AbortSignal): Promise<Reply[]> {
    const server = this.leastBusy();
    server.inFlight++;
    try {
      await server.handOver?.ensureLoaded();
      const { model } = server.handOver ?? this.settings;
      const { replies, usage } = await server.complete(prompt, { ...this.settings, model, n, seed }, signal);
      this.tokens.prompt += usage?.prompt_tokens ?? 0;
      this.tokens.generated += usage?.completion_tokens ?? 0;
      if (replies.some(({ text }) => text.length > MAX_TEXT_LENGTH))
        this.reportOversized(`a sample is longer than the limit of ${MAX_TEXT_LENGTH} characters`);
      return replies.slice(0, n);
    } catch (error) {
      if (!(error instanceof ReplyTooLarge && n === 1)) throw error;
      this.reportOversized(error.message);
      return [NO_REPLY];
    } finally {
      server.inFlight--;
    }
  }
}
