/** A model behind one or more OpenAI-compatible servers. */
import { setMaxListeners } from "node:events";
import pLimit, { type LimitFunction } from "p-limit";
import type { Config } from "../../config/schema.js";
import { InputError, RunError } from "../../core/errors.js";
import type { Notify } from "../../core/notify.js";
import { type Draw, PromptRefused, PromptTooLong } from "../../core/policy.js";
import { deriveSeed } from "../../core/random.js";
import { MAX_TEXT_LENGTH } from "../../data/rows.js";
import { type LanguageModel, limitNotice } from "../language-model.js";
import type { Prompt } from "../renderer.js";
import { NO_REPLY, type Reply } from "../replies.js";
import { ModelClient } from "./client.js";
import { isBadRequest, PassingFault, Rejection, ReplyTooLarge } from "./endpoint.js";
import { HandOver } from "./hand-over.js";
import { faultReporter, FEW_RETRIES, withRetries } from "./retries.js";
import { ServerProcess } from "./server-process.js";
import { SERVERS } from "./servers.js";
import { TokenLimit } from "./token-limit.js";
import { HungRequest, Watchdog } from "./watchdog.js";

/** A server that was lost, or let a request hang, gets no work for this long, unless all did. */
const REST_MS = 30_000;
/** Fewer refusals of `n`, or hangs of one request, may be chance. */
const STRIKES = 3;
/** The time of a shorter reply says little of the server's pace. */
const SHORT_REPLY_TOKENS = 32;
const CHARACTERS_PER_TOKEN = 4;
const TRIVIAL_PROMPT = "Complete this Lean 4 proof:\n\n```lean4\ntheorem one : 1 = 1 := by";

export type OpenAiSettings = Config["policy"] & { model: string; maxTokens: number; notify?: Notify };

class Server extends ModelClient {
  inFlight = 0;
  hungAt = -Infinity;
  handOver?: HandOver;
  readonly limit: TokenLimit;

  constructor(url: string, settings: OpenAiSettings) {
    super(url, settings);
    this.limit = new TokenLimit(settings.maxTokens);
  }

  get failedAt(): number {
    return Math.max(this.lostAt, this.hungAt);
  }
}

interface Request {
  prompt: Prompt;
  n: number;
  seed: number;
  name: string;
  signal: AbortSignal;
  hangs?: number;
}

/** The request hung each time that it was sent. */
class AlwaysHangs extends RunError {}

export class OpenAiModel implements LanguageModel {
  readonly concurrency: number;
  readonly tokens = { prompt: 0, generated: 0 };
  private readonly servers: Server[];
  private readonly process?: ServerProcess;
  private readonly limit: LimitFunction;
  private readonly closing = new AbortController();
  private readonly report: Notify;
  private readonly reportOversized: Notify;
  private readonly watchdog: Watchdog;
  private isConnected = false;
  private hasLoweredLimit = false;
  /** The largest `n` that was answered, and how many statements have since been answered only when asked singly. */
  private answeredN = 1;
  private refusalsOfN = 0;
  private trial?: Promise<unknown>;
  private loaded?: { checkpoint: string | undefined };

  constructor(
    private readonly settings: OpenAiSettings,
    /** Where the base model's weights are. */
    private readonly base = settings.model,
  ) {
    this.servers = settings.url.map((url) => new Server(url, settings));
    this.watchdog = new Watchdog(settings.notify);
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
    }
    await this.everyHandOver((handOver) => handOver.load(checkpoint));
    this.loaded = { checkpoint };
  }

  async complete(prompt: Prompt, draw: Draw): Promise<Reply[]> {
    const ended = new AbortController();
    const signal = AbortSignal.any([draw.signal, this.closing.signal, ended.signal]);
    setMaxListeners(0, signal);
    try {
      return await this.sample(prompt, { ...draw, signal });
    } catch (error) {
      ended.abort();
      if (!isBadRequest(error) && !(error instanceof PassingFault || error instanceof AlwaysHangs))
        throw error;
      await this.assertAnswers(prompt, draw.signal);
      throw new PromptRefused(error.message);
    }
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
    const name = "a change of the model's state";
    await Promise.all(
      this.servers.flatMap(({ handOver, origin }) =>
        handOver ? [this.watchdog.watch({ name, origin }, () => act(handOver))] : [],
      ),
    );
  }

  private async connect(server: Server, signal?: AbortSignal): Promise<void> {
    const { server: kind, reload } = this.settings;
    await this.watchdog.watch({ name: "the list of models", origin: server.origin }, () =>
      server.connect(signal),
    );
    server.limit.context = server.contextOf(this.settings.model) ?? Infinity;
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

  private async sample(
    prompt: Prompt,
    { samples, randomSeed, signal, name = "a prompt" }: Draw,
  ): Promise<Reply[]> {
    // By hash, since servers give choice i the seed plus i, and near seeds would share their samples.
    const ask = (n: number, index: number): Promise<Reply[]> =>
      this.ask({ prompt, n, seed: deriveSeed(randomSeed, index), name, signal });
    const singly = (count: number, first = 0): Promise<Reply[][]> =>
      Promise.all(Array.from({ length: count }, (_, index) => ask(1, first + index)));
    const takesN = this.servers.every(({ quirks }) => quirks.takesN);
    if (samples === 1 || !takesN || (samples > this.answeredN && this.refusalsOfN >= STRIKES))
      return (await singly(samples)).flat();
    const together = await ask(samples, -1).catch((error: unknown) => {
      if (!isBadRequest(error) && !(error instanceof ReplyTooLarge)) throw error;
    });
    if (together) {
      if (samples > this.answeredN) [this.answeredN, this.refusalsOfN] = [samples, 0];
      // Some servers answer any n with one choice.
      return [...together, ...(await singly(samples - together.length)).flat()];
    }
    // The fault may be with `n` only if the prompt is taken without it.
    const first = await ask(1, 0);
    if (samples > this.answeredN) this.refusalsOfN++;
    return [...first, ...(await singly(samples - 1, 1)).flat()];
  }

  /** Tells a server that fails on one prompt from one that fails on all. Prompts that fail together share the trial. */
  private async assertAnswers(like: Prompt, stop: AbortSignal): Promise<void> {
    const signal = AbortSignal.any([stop, this.closing.signal]);
    const trial = {
      prompt: { ...like, prompt: TRIVIAL_PROMPT },
      n: 1,
      seed: 0,
      name: "a trivial prompt",
      signal,
    };
    await (this.trial ??= withRetries(() => this.attempt(trial), { signal, retries: FEW_RETRIES })
      .catch((error: unknown) => {
        if (!(error instanceof RunError)) throw error;
        throw new RunError(`${error.message}\nThe server fails even on a trivial prompt.`);
      })
      .finally(() => (this.trial = undefined)));
  }

  private ask(request: Request): Promise<Reply[]> {
    const { name, signal } = request;
    let hangs = 0;
    const attempt = (): Promise<Reply[]> =>
      this.attempt({ ...request, hangs }).catch((error: unknown) => {
        throw error instanceof HungRequest && ++hangs === STRIKES ? new AlwaysHangs(error.message) : error;
      });
    return this.limit(() =>
      withRetries(attempt, { signal, report: (fault) => this.report(`${name}: ${fault}`) }),
    );
  }

  private leastBusy(): Server {
    const awake = this.servers.filter(({ failedAt }) => failedAt + REST_MS < performance.now());
    const byLoad = awake.toSorted((left, right) => left.inFlight - right.inFlight);
    return byLoad[0] ?? this.servers.toSorted((left, right) => left.failedAt - right.failedAt)[0]!;
  }

  private async attempt(request: Request): Promise<Reply[]> {
    const { prompt, n, name } = request;
    const server = this.leastBusy();
    server.inFlight++;
    try {
      const replies = await this.sendFitted(server, request, server.limit.first(prompt));
      if (replies.some(({ text }) => text.length > MAX_TEXT_LENGTH))
        this.reportOversized(`${name}: a sample is longer than the limit of ${MAX_TEXT_LENGTH} characters`);
      return replies.slice(0, n);
    } catch (error) {
      if (error instanceof HungRequest) server.hungAt = performance.now();
      if (!(error instanceof ReplyTooLarge && n === 1)) throw error;
      this.reportOversized(`${name}: ${error.message}`);
      return [NO_REPLY];
    } finally {
      server.inFlight--;
    }
  }

  /** Lowers the limit until the server takes it. */
  private async sendFitted(server: Server, request: Request, maxTokens: number): Promise<Reply[]> {
    const { limit } = server;
    try {
      const replies = await this.send(server, request, maxTokens);
      if (maxTokens < this.settings.maxTokens && !this.hasLoweredLimit) {
        this.hasLoweredLimit = true;
        this.settings.notify?.(limitNotice(server.origin, limit.context, this.settings.maxTokens, maxTokens));
      }
      return replies;
    } catch (error) {
      if (!(error instanceof PromptTooLong || error instanceof Rejection)) throw error;
      const lower =
        limit.capped(maxTokens, error.message) ??
        (error instanceof PromptTooLong
          ? limit.lowered(request.prompt, maxTokens, error.message)
          : undefined);
      if (lower === undefined) throw error;
      return this.sendFitted(server, request, lower);
    }
  }

  private async send(server: Server, request: Request, maxTokens: number): Promise<Reply[]> {
    const { prompt, n, seed, name, hangs, signal } = request;
    const shareOfLimit = (replies: Reply[]): number =>
      replies.reduce(
        (most, { text }) => Math.max(most, text.length / CHARACTERS_PER_TOKEN),
        SHORT_REPLY_TOKENS,
      ) / maxTokens;
    return this.watchdog.watch({ name, origin: server.origin, hangs, shareOfLimit }, async (givenUp) => {
      await server.handOver?.ensureLoaded();
      const { model } = server.handOver ?? this.settings;
      const options = { ...this.settings, model, n, seed, maxTokens };
      const { replies, usage } = await server.complete(prompt, options, AbortSignal.any([signal, givenUp]));
      this.tokens.prompt += usage?.prompt_tokens ?? 0;
      this.tokens.generated += usage?.completion_tokens ?? 0;
      return replies;
    });
  }
}
