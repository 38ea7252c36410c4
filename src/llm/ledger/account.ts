/** One budget in the ledger. A request is sent only if the most that it could cost still fits. */
import { digestOf } from "../../core/digest.js";
import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notify.js";
import type { Sql } from "../../core/sqlite.js";
import type { ChatModel, Message } from "../chat-model.js";
import type { Reply } from "../replies.js";
import { LostReply } from "../server/endpoint.js";
import { withRetries } from "../server/retries.js";
import { costOf, mostPromptCost } from "./cost.js";

/** The last replies are cut to what the budget leaves, but no shorter than this. */
const FEWEST_TOKENS = 256;

export class BudgetSpent extends Error {}

export interface Caps {
  budget?: number;
  maxCalls?: number;
}

export interface Question extends Message {
  /** Names the call within its account, so that a replay finds it. */
  step: string;
  purpose: string;
}

export interface Answer extends Reply {
  /** Of this call and all that were sent before it. Final once those have ended. */
  readonly costSoFar: number;
  readonly callsSoFar: number;
}

export interface Totals {
  cost: number;
  calls: number;
}

export interface Entry {
  step: string;
  purpose: string;
  model: string;
  cost: number;
  state: "answered" | "lost";
}

export class Account {
  private readonly inFlight = new Set<Promise<unknown>>();

  constructor(
    private readonly sql: Sql,
    private readonly name: string,
    readonly caps: Caps,
    private readonly reportFault: Notify,
  ) {}

  /** Throws `BudgetSpent`. Passing faults are retried, each time within the caps. */
  async ask(model: ChatModel, question: Question): Promise<Answer> {
    const { step, system, prompt, signal } = question;
    signal.throwIfAborted();
    const request = digestOf(system, prompt);
    const recorded = this.answerTo(step, request);
    if (recorded) return recorded;
    await withRetries(() => this.sendWithinCaps(model, question, request), {
      signal,
      report: this.reportFault,
    });
    return this.answerTo(step, request)!;
  }

  assertSamePrompt(step: string, system: string, prompt: string): void {
    const query = "SELECT 1 FROM calls WHERE account = ? AND step = ? AND request <> ?";
    if (this.sql.first(query, this.name, step, digestOf(system, prompt)))
      throw new InputError(`${this.sql.path}: holds another search: its task differs; name a new folder`);
  }

  /** The result of `work` as JSON keeps it, so that the first run sees what a replay will. */
  async remember<T>(key: string, work: () => Promise<T>): Promise<T> {
    const read = (): { value: T } | undefined =>
      this.sql.json("SELECT json FROM results WHERE account = ? AND key = ?", this.name, key);
    if (read() === undefined) {
      const json = JSON.stringify({ value: await work() });
      this.sql.run("INSERT OR IGNORE INTO results VALUES (?, ?, ?)", this.name, key, json);
    }
    return read()!.value;
  }

  totals(lastCall = Number.MAX_SAFE_INTEGER): Totals {
    // Rounded, or a budget in money that is spent exactly could seem overspent.
    const query =
      "SELECT round(total(cost), 12) AS cost, count(*) AS calls FROM calls WHERE account = ? AND id <= ?";
    return this.sql.first<Totals>(query, this.name, lastCall)!;
  }

  entries(): Entry[] {
    return this.sql.all<Entry>(
      `SELECT step, purpose, model, cost, iif(reply IS NULL, 'lost', 'answered') AS state
       FROM calls WHERE account = ? ORDER BY id`,
      this.name,
    );
  }

  private answerTo(step: string, request: string): Answer | undefined {
    const row = this.sql.first<{ id: number; reply: string; isCutOff: number }>(
      `SELECT id, reply, is_cut_off AS isCutOff FROM calls
       WHERE account = ? AND step = ? AND request = ? AND reply IS NOT NULL`,
      this.name,
      step,
      request,
    );
    if (!row) return undefined;
    const soFar = (): Totals => this.totals(row.id);
    return {
      text: row.reply,
      isCutOff: row.isCutOff === 1,
      get costSoFar(): number {
        return soFar().cost;
      },
      get callsSoFar(): number {
        return soFar().calls;
      },
    };
  }

  private async sendWithinCaps(model: ChatModel, question: Question, request: string): Promise<void> {
    const { budget = Infinity, maxCalls = Infinity } = this.caps;
    const { rates, settings } = model;
    const promptCost = mostPromptCost(question.system + question.prompt, rates);
    const affordableTokens = (): number => {
      const { cost, calls } = this.totals();
      const left = budget - cost - promptCost;
      if (calls >= maxCalls || left < 0) return 0;
      return rates.output === 0
        ? settings.maxTokens
        : Math.min(settings.maxTokens, Math.floor(left / rates.output));
    };
    // Calls in flight give back what they do not use. Waiting for that keeps timing out of the decision.
    while (affordableTokens() < settings.maxTokens && this.inFlight.size > 0)
      await Promise.allSettled(this.inFlight);
    question.signal.throwIfAborted();
    const maxTokens = affordableTokens();
    if (maxTokens < Math.min(FEWEST_TOKENS, settings.maxTokens)) throw new BudgetSpent();

    const id = this.sql.run(
      "INSERT INTO calls (account, step, request, purpose, model, cost) VALUES (?, ?, ?, ?, ?, ?)",
      ...[this.name, question.step, request, question.purpose, settings.model],
      promptCost + maxTokens * rates.output,
    );
    const call = this.sendAndSettle(id, model, question, maxTokens).finally(() => this.inFlight.delete(call));
    this.inFlight.add(call);
    await call;
  }

  /** The reserved cost stands wherever the real one is unknown. */
  private async sendAndSettle(
    id: number,
    model: ChatModel,
    message: Message,
    maxTokens: number,
  ): Promise<void> {
    const { text, isCutOff, usage } = await model.send(message, maxTokens).catch((error: unknown) => {
      const mayBeBilled = error instanceof LostReply || message.signal.aborted;
      if (!mayBeBilled) this.sql.run("DELETE FROM calls WHERE id = ?", id);
      throw error;
    });
    this.sql.run(
      "UPDATE calls SET reply = ?, is_cut_off = ?, usage = ?, cost = coalesce(?, cost) WHERE id = ?",
      text,
      Number(isCutOff),
      usage ? JSON.stringify(usage) : null,
      usage ? costOf(usage, model.rates) : null,
      id,
    );
  }
}
