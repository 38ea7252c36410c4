/** A model that a search pays for. It is asked through an account, which books every request. */
import type { ChatSettings } from "../config/chat-settings.js";
import { InputError } from "../core/errors.js";
import { MAX_TEXT_LENGTH } from "../data/rows.js";
import { type Buckets, type CostUnit, ratesOf, readUsage } from "./ledger/cost.js";
import { NO_REPLY, type Reply } from "./replies.js";
import { completionRequest, CONTEXT_OVERFLOW, readCompletion } from "./server/completion.js";
import { Endpoint, PassingFault, Rejection, ReplyTooLarge } from "./server/endpoint.js";
import { FEW_RETRIES, withRetries } from "./server/retries.js";
import { detectServer, type Quirks, SERVERS } from "./server/servers.js";

export interface Message {
  system: string;
  prompt: string;
  seed: number;
  signal: AbortSignal;
  /** In place of the model's setting. */
  temperature?: number;
}

export interface BilledReply extends Reply {
  /** Missing where the server did not say. */
  usage?: Buckets;
}

const NO_TOKENS: Buckets = { input: 0, cached: 0, cacheWrite: 0, output: 0 };

const WANTS_NEWER_LIMIT = /(unsupported|not supported)[^]*max_completion_tokens/i;

/**
 * The cap rests on the limit of a reply. Some servers ignore `max_completion_tokens` without a word, while those that
 * need it refuse `max_tokens`, so that one is tried first. A server need not list its models.
 */
async function quirksOf(endpoint: Endpoint, signal?: AbortSignal): Promise<Quirks> {
  const quirks = await withRetries(() => detectServer(endpoint, signal), {
    signal,
    retries: FEW_RETRIES,
  }).catch((error: unknown) => {
    if (error instanceof PassingFault && endpoint.lostAt === -Infinity) return SERVERS.hosted;
    throw error;
  });
  return { ...quirks, chatLimitField: "max_tokens" };
}

/** Junk is an empty reply, since it was paid for. */
function readReply(body: string): BilledReply {
  let usage: Buckets | undefined;
  try {
    const json: unknown = JSON.parse(body);
    usage = readUsage(json);
    const reply = readCompletion(json).replies[0]!;
    return { ...(reply.text.length > MAX_TEXT_LENGTH ? NO_REPLY : reply), usage };
  } catch {
    return { ...NO_REPLY, usage };
  }
}

export class ChatModel {
  private constructor(
    readonly settings: ChatSettings & { model: string },
    readonly rates: Buckets,
    private readonly endpoint: Endpoint,
    private quirks: Quirks,
  ) {}

  /** `name` is its table of settings, for messages. */
  static async open(
    name: string,
    settings: ChatSettings,
    unit: CostUnit,
    signal?: AbortSignal,
  ): Promise<ChatModel> {
    const { url, model } = settings;
    if (url === undefined || model === undefined) throw new InputError(`set ${name}.url and ${name}.model`);
    const rates = ratesOf(name, settings, unit);
    const endpoint = new Endpoint(url, settings);
    try {
      return new ChatModel({ ...settings, model }, rates, endpoint, await quirksOf(endpoint, signal));
    } catch (error) {
      await endpoint.close();
      throw error;
    }
  }

  /** Never repeats a request that may be billed. A prompt that does not fit the model gets an empty reply, at no cost. */
  async send(message: Message, maxTokens: number): Promise<BilledReply> {
    const { system, prompt, seed, signal, temperature = this.settings.temperature } = message;
    const [route, body] = completionRequest(
      { api: "chat", system, prompt, stop: [] },
      { temperature, topP: 1, maxTokens },
      this.quirks,
    );
    try {
      return readReply(
        await this.endpoint.send(route, { model: this.settings.model, n: 1, seed, ...body }, signal),
      );
    } catch (error) {
      if (error instanceof ReplyTooLarge) return NO_REPLY;
      if (!(error instanceof Rejection)) throw error;
      if (CONTEXT_OVERFLOW.test(error.message)) return { ...NO_REPLY, usage: NO_TOKENS };
      if (!("max_tokens" in body && WANTS_NEWER_LIMIT.test(error.message))) throw error;
      this.quirks = { ...this.quirks, chatLimitField: "max_completion_tokens" };
      return this.send(message, maxTokens);
    }
  }

  close(): Promise<void> {
    return this.endpoint.close();
  }
}
