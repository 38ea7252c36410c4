/** Vectors from a server's `/v1/embeddings`. */
import type { Notify } from "../core/notify.js";
import type { Embedder } from "../core/policy.js";
import { ModelClient } from "../llm/server/client.js";
import type { EndpointSettings } from "../llm/server/endpoint.js";
import { faultReporter, FEW_RETRIES, withRetries } from "../llm/server/retries.js";

export function openAiEmbedder(
  url: string,
  model: string,
  settings: EndpointSettings,
  notify?: Notify,
): Required<Embedder> {
  const client = new ModelClient(url, settings);
  const report = faultReporter(notify);
  let hasAnswered = false;
  return {
    async embed(statements, signal) {
      const options = hasAnswered ? { signal, report } : { signal, retries: FEW_RETRIES };
      const vectors = await withRetries(() => client.embed(model, statements, signal), options);
      hasAnswered = true;
      return vectors;
    },
    close: () => client.close(),
  };
}
