/** Vectors from a server's `/v1/embeddings`. */
import { z } from "zod";
import type { Notify } from "../core/notify.js";
import type { Embedder } from "../core/policy.js";
import { Endpoint, type EndpointSettings } from "../llm/server/endpoint.js";
import { faultReporter, FEW_RETRIES, withRetries } from "../llm/server/retries.js";

const reply = z.object({
  data: z.array(z.object({ index: z.int(), embedding: z.array(z.number()).min(1) })),
});

export class OpenAiEmbedder implements Embedder {
  private readonly endpoint: Endpoint;
  private readonly report: Notify;
  private hasAnswered = false;

  constructor(
    url: string,
    private readonly model: string,
    settings: EndpointSettings,
    notify?: Notify,
  ) {
    this.report = faultReporter(notify);
    this.endpoint = new Endpoint(url, settings);
  }

  async embed(input: readonly string[], signal: AbortSignal): Promise<Float32Array[]> {
    const read = (json: unknown): Float32Array[] => {
      const { data } = reply.parse(json);
      return input.map((_, place) => Float32Array.from(data.find(({ index }) => index === place)!.embedding));
    };
    const body = { model: this.model, input, encoding_format: "float" };
    const patience = this.hasAnswered ? { report: this.report } : { retries: FEW_RETRIES };
    const vectors = await withRetries(() => this.endpoint.ask("embeddings", body, read, signal), {
      signal,
      ...patience,
    });
    this.hasAnswered = true;
    return vectors;
  }

  close(): Promise<void> {
    return this.endpoint.close();
  }
}
