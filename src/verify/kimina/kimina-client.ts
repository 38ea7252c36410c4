/** The `/api/check` route of a Kimina Lean Server. */
import { randomUUID } from "node:crypto";
import pRetry, { AbortError } from "p-retry";
import { Agent, request } from "undici";
import { z } from "zod";
import { InputError, messageOf } from "../../core/errors.js";
import { PoolClosed } from "../pool.js";
import { Refused } from "../repl/session.js";

const result = z.object({ id: z.string(), response: z.unknown().optional(), error: z.string().optional() });
const checkReply = z.object({ results: z.tuple([result]) });

export type KiminaResult = z.infer<typeof result>;

/** About four minutes in all: enough for a server to restart, or for a queue of 429s to clear. */
const BACKOFF = { retries: 12, minTimeout: 250, maxTimeout: 30_000, randomize: true };

/** The server may wait a minute for a free REPL, and gives the imports and the rest the time limit each. */
function patienceMs(timeoutSeconds: number): number {
  return (2 * timeoutSeconds + 120) * 1000;
}

/** A 500: the REPL that ran the snippet died, or the server is broken. */
export class ReplDied extends Error {}

export class KiminaClient {
  private readonly agent = new Agent();
  private readonly closing = new AbortController();
  private readonly endpoint: URL;

  constructor(
    url: string,
    private readonly key: string | undefined,
  ) {
    this.endpoint = new URL("api/check", url.endsWith("/") ? url : `${url}/`);
  }

  /** One snippet a request, since one snippet's 429 or 500 loses the results of its whole batch. */
  async check(code: string, timeoutSeconds: number, retries = BACKOFF.retries): Promise<KiminaResult> {
    const { signal } = this.closing;
    try {
      return await pRetry(() => this.post(code, Math.ceil(timeoutSeconds)), { ...BACKOFF, retries, signal });
    } catch (error) {
      if (signal.aborted) throw new PoolClosed();
      if (error instanceof InputError || error instanceof ReplDied) throw error;
      throw new Refused("error", `${this.endpoint.origin}: ${messageOf(error)}`);
    }
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.agent.destroy();
  }

  private async post(code: string, timeout: number): Promise<KiminaResult> {
    const id = randomUUID();
    const { statusCode, body } = await request(this.endpoint, {
      method: "POST",
      headers: { "content-type": "application/json", authorization: this.key && `Bearer ${this.key}` },
      body: JSON.stringify({ snippets: [{ id, code: code.toWellFormed() }], timeout }),
      headersTimeout: patienceMs(timeout),
      dispatcher: this.agent,
    });
    const text = await body.text();
    const status = `HTTP ${statusCode} ${text.slice(0, 300)}`;
    if (statusCode === 401)
      throw new AbortError(
        new InputError(`${this.endpoint.origin} refuses the key; set LEAN_SERVER_API_KEY`),
      );
    if (statusCode === 500) throw new AbortError(new ReplDied(status));
    if (statusCode === 429 || statusCode > 500) throw new Error(status);
    if (statusCode !== 200) throw new AbortError(status);
    const [answer] = checkReply.parse(JSON.parse(text)).results;
    if (answer.id !== id) throw new AbortError("the answer is another snippet's");
    return answer;
  }
}
