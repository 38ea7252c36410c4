/** One sampling server: how it names its model, and a request that is fitted to its context. */
import type { Config } from "../../config/schema.js";
import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notify.js";
import { PromptTooLong, type TokenCount } from "../../core/policy.js";
import { limitNotice } from "../language-model.js";
import type { Prompt } from "../renderer.js";
import type { Reply } from "../replies.js";
import { ModelClient } from "./client.js";
import { Rejection } from "./endpoint.js";
import { HandOver } from "./hand-over.js";
import { onceStarted } from "./retries.js";
import { SERVERS } from "./servers.js";
import { TokenLimit } from "./token-limit.js";
import { HungRequest, type Watchdog } from "./watchdog.js";

/** The time of a shorter reply says little of the server's pace. */
const SHORT_REPLY_TOKENS = 32;
const CHARACTERS_PER_TOKEN = 4;

export type ServerSettings = Config["policy"] & {
  model: string;
  /** Where the base model's weights are, if `model` does not say. */
  base?: string;
  maxTokens: number;
  /** Whether closing gives each server back the weights that it had. */
  restores?: boolean;
  notify?: Notify;
};

export interface Request {
  prompt: Prompt;
  n: number;
  seed: number;
  name: string;
  signal: AbortSignal;
  hangs?: number;
}

/** What the servers of one model have in common. */
interface Shared {
  watchdog: Watchdog;
  tokens: TokenCount;
  reportLowered: Notify;
}

export class Server extends ModelClient {
  inFlight = 0;
  handOver?: HandOver;
  private hungAt = -Infinity;
  private model: string;
  private readonly limit: TokenLimit;

  constructor(
    url: string,
    protected override readonly settings: ServerSettings,
    private readonly shared: Shared,
  ) {
    super(url, settings);
    this.model = settings.model;
    this.limit = new TokenLimit(settings.maxTokens);
  }

  get failedAt(): number {
    return Math.max(this.lostAt, this.hungAt);
  }

  /** `startedOn` is the folder that `policy.command` was given. */
  async open(signal?: AbortSignal, startedOn?: string): Promise<void> {
    const { server: kind, reload, model, base = model } = this.settings;
    const watched = { name: "the list of models", origin: this.origin };
    const connect = (): Promise<void> => this.shared.watchdog.watch(watched, () => this.connect(signal));
    await onceStarted(connect, { ...this.settings, signal });
    if (kind) this.quirks = SERVERS[kind];
    if (startedOn !== undefined) this.model = this.nameOf(startedOn);
    this.limit.context = this.contextOf(this.model) ?? Infinity;
    // What failed before it first answered is no sign of a restart.
    this.lostAt = -Infinity;
    if (reload !== "lora" && reload !== "weights") return;
    if (!this.quirks.admin)
      throw new InputError(
        `policy.reload = "${reload}" needs vLLM or SGLang at ${this.origin}; try "restart"`,
      );
    this.handOver ??= new HandOver(this, this.quirks.admin, { ...this.settings, base });
  }

  async answer(request: Request): Promise<Reply[]> {
    this.inFlight++;
    try {
      return await this.sendFitted(request, this.limit.first(request.prompt));
    } catch (error) {
      if (error instanceof HungRequest) this.hungAt = performance.now();
      throw error;
    } finally {
      this.inFlight--;
    }
  }

  /** Unless it is told a name, a server calls its model by the path. The path comes first, since it may be an adapter's. */
  private nameOf(path: string): string {
    const { models, quirks, settings } = this;
    const listed =
      models.find(({ id, root }) => id === path || root === path) ??
      models.find(({ id }) => id === settings.model) ??
      (models.length === 1 ? models[0] : undefined);
    if (!listed?.id) return settings.model;
    return listed.parent && quirks.admin ? quirks.admin.loraModel(listed.parent, listed.id) : listed.id;
  }

  /** Lowers the limit until the server takes it. */
  private async sendFitted(request: Request, maxTokens: number): Promise<Reply[]> {
    const { limit, settings } = this;
    try {
      const replies = await this.sendWatched(request, maxTokens);
      if (maxTokens < settings.maxTokens)
        this.shared.reportLowered(limitNotice(this.origin, limit.context, settings.maxTokens, maxTokens));
      return replies;
    } catch (error) {
      if (!(error instanceof PromptTooLong || error instanceof Rejection)) throw error;
      const lower =
        limit.capped(maxTokens, error.message) ??
        (error instanceof PromptTooLong
          ? limit.lowered(request.prompt, maxTokens, error.message)
          : undefined);
      if (lower === undefined) throw error;
      return this.sendFitted(request, lower);
    }
  }

  private sendWatched(
    { prompt, n, seed, name, hangs, signal }: Request,
    maxTokens: number,
  ): Promise<Reply[]> {
    const { watchdog, tokens } = this.shared;
    const shareOfLimit = (replies: Reply[]): number =>
      replies.reduce(
        (most, { text }) => Math.max(most, text.length / CHARACTERS_PER_TOKEN),
        SHORT_REPLY_TOKENS,
      ) / maxTokens;
    return watchdog.watch({ name, origin: this.origin, hangs, shareOfLimit }, async (givenUp) => {
      await this.handOver?.ensureLoaded();
      const options = { ...this.settings, model: this.handOver?.model ?? this.model, n, seed, maxTokens };
      const { replies, usage } = await this.complete(prompt, options, AbortSignal.any([signal, givenUp]));
      tokens.prompt += usage?.prompt_tokens ?? 0;
      tokens.generated += usage?.completion_tokens ?? 0;
      return replies;
    });
  }
}
