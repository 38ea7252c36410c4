/** Vectors from a server's `/v1/embeddings`. */
import { RunError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import type { Embedder } from "../core/policy.js";
import { theoremName } from "../lean/statement-text.js";
import { ModelClient } from "../llm/server/client.js";
import { type EndpointSettings, isBadRequest } from "../llm/server/endpoint.js";
import { faultReporter, FEW_RETRIES, onceStarted, withRetries } from "../llm/server/retries.js";
import { Watchdog } from "../llm/server/watchdog.js";

export function openAiEmbedder(
  url: string,
  model: string,
  settings: EndpointSettings & { startTimeout: number },
  notify?: Notify,
): Required<Embedder> {
  const client = new ModelClient(url, settings);
  const watchdog = new Watchdog(notify);
  const report = faultReporter(notify);
  const reportCut = faultReporter(notify, "only the start of such a statement is embedded");
  let hasAnswered = false;

  async function ask(texts: readonly string[], signal: AbortSignal): Promise<Float32Array[]> {
    const watched = { name: "the embedder", origin: client.origin, shareOfLimit: () => 1 };
    // A large batch may honestly take far longer than those before, so each try waits longer.
    let hangs = 0;
    const attempt = (): Promise<Float32Array[]> =>
      watchdog.watch({ ...watched, hangs: hangs++ }, (givenUp) =>
        client.embed(model, texts, AbortSignal.any([signal, givenUp])),
      );
    if (hasAnswered) return withRetries(attempt, { signal, report });
    const first = (): Promise<Float32Array[]> => withRetries(attempt, { signal, retries: FEW_RETRIES });
    const vectors = await onceStarted(first, { ...settings, notify, signal });
    hasAnswered = true;
    return vectors;
  }

  /** A batch that is refused is halved, and so is a single statement, which is most likely too long. */
  async function embed(
    texts: readonly string[],
    signal: AbortSignal,
    name?: string,
  ): Promise<Float32Array[]> {
    try {
      return await ask(texts, signal);
    } catch (error) {
      if (!hasAnswered || !isBadRequest(error)) throw error;
      const half = Math.floor(texts.length / 2);
      if (half > 0)
        return [...(await embed(texts.slice(0, half), signal)), ...(await embed(texts.slice(half), signal))];
      const characters = [...texts[0]!];
      name ??= theoremName(texts[0]!) ?? "a statement";
      if (characters.length <= 1) throw new RunError(`${name}: ${error.message}`);
      reportCut(`${name}: ${error.message}`);
      return embed([characters.slice(0, characters.length / 2).join("")], signal, name);
    }
  }

  return { embed, close: () => client.close() };
}
