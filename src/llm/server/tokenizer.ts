/** A server's own tokenizer, through routes that vLLM, SGLang and llama.cpp have beside OpenAI's. */
import { z } from "zod";
import { messagesOf } from "../../data/messages.js";
import type { Prompt } from "../renderer.js";
import type { Endpoint } from "./endpoint.js";
import type { Quirks } from "./servers.js";

const tokenized = z.object({ tokens: z.array(z.int()) });

export class ServerTokenizer {
  constructor(
    private readonly server: Endpoint,
    private readonly fields: NonNullable<Quirks["tokenizer"]>,
    private readonly signal?: AbortSignal,
  ) {}

  encode(text: string, { addsBos = false } = {}): Promise<number[]> {
    return this.tokenize({ [this.fields.input]: text, [this.fields.addsSpecial]: addsBos });
  }

  decode(tokens: readonly number[]): Promise<string> {
    return this.askText("../detokenize", { tokens }, this.fields.output);
  }

  /** What the model reads when it is sampled, with any BOS and the chat template. */
  async encodePrompt(prompt: Prompt): Promise<number[]> {
    if (prompt.api !== "chat") return this.encode(prompt.prompt, { addsBos: true });
    const chat = { messages: messagesOf(prompt) };
    const { templateRoute } = this.fields;
    if (!templateRoute) return this.tokenize(chat);
    return this.encode(await this.askText(templateRoute, chat, "prompt"), { addsBos: true });
  }

  private tokenize(body: object): Promise<number[]> {
    return this.server.ask("../tokenize", body, (json) => tokenized.parse(json).tokens, this.signal);
  }

  private askText(route: string, body: object, field: string): Promise<string> {
    const reply = z.object({ [field]: z.string() });
    return this.server.ask(route, body, (json) => reply.parse(json)[field]!, this.signal);
  }
}
