/** A model that a search pays for. It is asked through an account, which books every request. */
import type { ChatSettings } from "../config/chat-settings.js";
import { InputError } from "../core/errors.js";
import { PromptTooLong } from "../core/policy.js";
import { type Buckets, bucketsOf, type CostUnit, ratesOf } from "./ledger/cost.js";
import { NO_REPLY, type Reply, withinLimit } from "./replies.js";
import { ModelClient, readUsage } from "./server/client.js";
import { PassingFault, Rejection, ReplyTooLarge, UnusableReply } from "./server/endpoint.js";

export interface Message {
  system: string;
  prompt: string;
  seed: number;
  signal: AbortSignal;
  /** In place of the model's setting. */
  temperature?: number;
}

export type ChatModels<Role extends string> = Record<Role, ChatModel> & { close(): Promise<void> };

const NO_TOKENS: Buckets = { input: 0, cached: 0, cacheWrite: 0, output: 0 };

const WANTS_NEWER_LIMIT = /(unsupported|not supported)[^]*max_completion_tokens/i;

export class ChatModel {
  constructor(
    readonly settings: ChatSettings & { model: string },
    readonly rates: Buckets,
    private readonly client: ModelClient,
  ) {
    // The cap rests on the limit of a reply. Some servers ignore `max_completion_tokens` without a word, while those
    // that need it refuse `max_tokens`, so that one is tried first.
    client.quirks = { ...client.quirks, chatLimitField: "max_tokens" };
  }

  /** Never repeats a request that may be billed. `usage` is missing where the server did not say. */
  async send(message: Message, maxTokens: number): Promise<Reply & { usage?: Buckets }> {
    const { client, settings } = this;
    const { system, prompt, seed, signal, temperature = settings.temperature } = message;
    const { chatLimitField } = client.quirks;
    try {
      const { replies, usage } = await client.complete(
        { api: "chat", system, prompt, stop: [] },
        { model: settings.model, n: 1, seed, temperature, topP: 1, maxTokens },
        signal,
      );
      return { ...withinLimit(replies[0]!), usage: bucketsOf(usage) };
    } catch (error) {
      // Junk is an empty reply, since it was paid for. A prompt that does not fit gets one at no cost.
      if (error instanceof UnusableReply) return { ...NO_REPLY, usage: bucketsOf(readUsage(error.cause)) };
      if (error instanceof PromptTooLong) return { ...NO_REPLY, usage: NO_TOKENS };
      if (error instanceof ReplyTooLarge) return NO_REPLY;
      const wantsNewerLimit = error instanceof Rejection && WANTS_NEWER_LIMIT.test(error.message);
      if (!wantsNewerLimit || chatLimitField !== "max_tokens") throw error;
      client.quirks = { ...client.quirks, chatLimitField: "max_completion_tokens" };
      return this.send(message, maxTokens);
    }
  }
}

/** Connects to each role's server. `section` holds the roles' settings, and is named in messages. */
export async function openChatModels<Role extends string>(
  section: string,
  roles: Record<Role, ChatSettings>,
  unit: CostUnit,
  signal?: AbortSignal,
): Promise<ChatModels<Role>> {
  const clients: ModelClient[] = [];
  const close = async (): Promise<void> => void (await Promise.all(clients.map((client) => client.close())));
  const models = {} as Record<Role, ChatModel>;
  try {
    for (const role of Object.keys(roles) as Role[]) {
      const [name, settings] = [`${section}.${role}`, roles[role]];
      const { url, model } = settings;
      if (url === undefined || model === undefined) throw new InputError(`set ${name}.url and ${name}.model`);
      const rates = ratesOf(name, settings, unit);
      const client = new ModelClient(url, settings);
      clients.push(client);
      await client.connect(signal).catch((error: unknown) => {
        // A server that answers need not list its models.
        if (!(error instanceof PassingFault && client.lostAt === -Infinity)) throw error;
      });
      models[role] = new ChatModel({ ...settings, model }, rates, client);
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { ...models, close };
}
