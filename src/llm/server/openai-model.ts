/** A model behind OpenAI-compatible servers: how K samples are asked for, and what follows a failure. */
import { setMaxListeners } from "node:events";
import pLimit, { type LimitFunction } from "p-limit";
import { RunError } from "../../core/errors.js";
import type { Notify } from "../../core/notify.js";
import { type Draw, PromptRefused, type TokenCount } from "../../core/policy.js";
import { deriveSeed } from "../../core/random.js";
import { MAX_TEXT_LENGTH } from "../../data/rows.js";
import type { LanguageModel } from "../language-model.js";
import type { Prompt } from "../renderer.js";
import { NO_REPLY, type Reply } from "../replies.js";
import { isBadRequest, PassingFault, ReplyTooLarge } from "./endpoint.js";
import { faultReporter, FEW_RETRIES, withRetries } from "./retries.js";
import { ServerPool } from "./server-pool.js";
import type { Request, ServerSettings } from "./server.js";
import { HungRequest } from "./watchdog.js";

/** Fewer refusals of `n`, or hangs of one request, may be chance. */
const STRIKES = 3;
const TRIVIAL_PROMPT = "Complete this Lean 4 proof:\n\n```lean4\ntheorem one : 1 = 1 := by";

/** The request hung each time that it was sent. */
class AlwaysHangs extends RunError {}

export class OpenAiModel implements LanguageModel {
  readonly concurrency: number;
  readonly tokens: TokenCount;
  private readonly pool: ServerPool;
  private readonly limit: LimitFunction;
  private readonly closing = new AbortController();
  private readonly report: Notify;
  private readonly reportOversized: Notify;
  /** The largest `n` that was answered, and how many statements have since been answered only when asked singly. */
  private answeredN = 1;
  private refusalsOfN = 0;
  private trial?: Promise<unknown>;

  constructor(settings: ServerSettings) {
    this.pool = new ServerPool(settings);
    this.tokens = this.pool.tokens;
    this.concurrency = settings.concurrency * settings.url.length;
    this.report = faultReporter(settings.notify);
    this.reportOversized = faultReporter(settings.notify, "such a sample counts as failed");
    this.limit = pLimit(this.concurrency);
  }

  load(checkpoint: string | undefined, signal?: AbortSignal): Promise<void> {
    return this.pool.load(checkpoint, signal);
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

  lendDevice(work: () => Promise<void>): Promise<void> {
    return this.pool.lendDevice(work);
  }

  close(): Promise<void> {
    this.closing.abort();
    return this.pool.close();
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
    const takesN = this.pool.servers.every(({ quirks }) => quirks.takesN);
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
      prompt: { ...like, history: [], prompt: TRIVIAL_PROMPT },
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

  private async attempt(request: Request): Promise<Reply[]> {
    const { n, name } = request;
    try {
      const replies = await this.pool.leastBusy().answer(request);
      if (replies.some(({ text }) => text.length > MAX_TEXT_LENGTH))
        this.reportOversized(`${name}: a sample is longer than the limit of ${MAX_TEXT_LENGTH} characters`);
      return replies.slice(0, n);
    } catch (error) {
      if (!(error instanceof ReplyTooLarge && n === 1)) throw error;
      this.reportOversized(`${name}: ${error.message}`);
      return [NO_REPLY];
    }
  }
}
