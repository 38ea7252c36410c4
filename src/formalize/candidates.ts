/** The candidates of one problem in one arm: asking for them within the budget, the compile gate and the judge. */
import { untilAborted } from "../core/abort.js";
import { digestOf } from "../core/digest.js";
import { RunError } from "../core/errors.js";
import { deriveSeed } from "../core/random.js";
import type { StatementCheck } from "../core/verifier.js";
import { statementKey } from "../lean/statement-text.js";
import { type Account, BudgetSpent } from "../llm/ledger/account.js";
import { restatementOf } from "../restate/restate.js";
import { judgeStatement } from "../sampling/judge.js";
import type { Context } from "./context.js";
import { plainStatement, readDraft } from "./draft.js";
import { askJudge, type Opinion } from "./judge.js";
import type { Problem } from "./problems.js";
import { type Request, writerMessages } from "./prompts.js";

export type Origin = Request["purpose"] | "restate";

/** A statement that compiles, and whose type no earlier one has. */
export interface Candidate extends Opinion {
  statement: string;
  origin: Origin;
}

export type Outcome =
  | { kind: "new"; candidate: Candidate }
  | { kind: "broken"; statement: string; error: string }
  | { kind: "duplicate" | "junk" };

/** Enough that a parent which was restated before still has a new one, most times. */
const RESTATEMENTS = 4;

/** An edited problem gets accounts of its own, since the old replies were to other prompts. */
export function accountName(owner: string, { id, header, text }: Problem): string {
  return `${owner} ${id} ${digestOf(header, text).slice(0, 16)}`;
}

export class Candidates {
  /** In the order in which they were found. */
  readonly found: Candidate[] = [];
  private readonly types = new Set<string>();
  private readonly asked = new Map<string, number>();

  constructor(
    private readonly context: Context,
    private readonly problem: Problem,
    private readonly account: Account,
    private readonly judgeAccount: Account,
  ) {}

  /** One call of the budget. Throws `BudgetSpent`. */
  async propose(request: Request): Promise<Outcome> {
    const { settings, models, seed, signal } = this.context;
    const { purpose } = request;
    const number = this.asked.get(purpose) ?? 0;
    this.asked.set(purpose, number + 1);
    const step = `${purpose} ${number}`;
    const answer = await this.account.ask(purpose === "seed" ? models.seeder : models.editor, {
      ...writerMessages(this.problem, request),
      step,
      purpose,
      // Without the arm, so that both start from the same seeds wherever the server repeats itself.
      seed: deriveSeed(seed, this.problem.id, step),
      temperature: purpose.endsWith("repair") ? settings.repairTemperature : undefined,
      signal,
    });
    // The ledger may go further, from a run with a larger budget.
    if (answer.callsSoFar > settings.maxCalls) throw new BudgetSpent();
    return this.admit(readDraft(this.problem, answer), purpose);
  }

  /** Admits the first new one among a few statements that Lean has proved equivalent. It costs no call. */
  async restate({ statement }: Candidate, generation: number): Promise<void> {
    const { verifier, seed, signal } = this.context;
    const { id, header } = this.problem;
    const options = { count: RESTATEMENTS, seed: deriveSeed(seed, id, "restate", generation) };
    const variants = await this.account.remember(`restate ${generation} ${digestOf(statement)}`, async () => {
      const found = await untilAborted(restatementOf(verifier, { header, statement }, options), signal);
      if (found.verdict === "error") throw new RunError(`the verifier keeps failing: ${found.message}`);
      return found.variants.map((variant) => variant.statement);
    });
    for (const variant of variants) {
      const { kind } = await this.admit(plainStatement(this.problem, variant), "restate");
      if (kind === "new") return;
    }
  }

  private async admit(statement: string | undefined, origin: Origin): Promise<Outcome> {
    if (statement === undefined) return { kind: "junk" };
    const { verdict, message, typeKey } = await this.compile(statement);
    if (verdict !== "ok") return { kind: "broken", statement, error: message };
    const type = typeKey ?? statementKey({ header: this.problem.header, statement });
    if (this.types.has(type)) return { kind: "duplicate" };
    this.types.add(type);
    const opinion = await askJudge(this.context, this.judgeAccount, this.problem, statement);
    const candidate = { statement, origin, ...opinion };
    this.found.push(candidate);
    return { kind: "new", candidate };
  }

  /** A fault is thrown and so never remembered. Every header has elaborated once before any call. */
  private compile(statement: string): Promise<StatementCheck> {
    const { verifier, signal } = this.context;
    return this.account.remember(`compile ${digestOf(statement)}`, async () => {
      const check = await untilAborted(
        judgeStatement(verifier, { header: this.problem.header, statement }),
        signal,
      );
      if (check.verdict === "bad-header")
        throw new RunError(`a header no longer elaborates: ${check.message}`);
      return check;
    });
  }
}
