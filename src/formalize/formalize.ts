/** Every problem of a set, through the search and through its control. */
import pLimit from "p-limit";
import type { Config } from "../config/schema.js";
import { untilAborted } from "../core/abort.js";
import { closing } from "../core/closing.js";
import { InputError } from "../core/errors.js";
import type { Verifier } from "../core/verifier.js";
import { BudgetSpent } from "../llm/ledger/account.js";
import { Ledger } from "../llm/ledger/ledger.js";
import { assertRestates } from "../restate/restate.js";
import type { Caller } from "../sampling/context.js";
import { judgeStatement } from "../sampling/judge.js";
import { withVerifier } from "../verify/open-verifier.js";
import { accountName, type Candidate, Candidates } from "./candidates.js";
import type { Context } from "./context.js";
import { modelSettings, openModels } from "./models.js";
import type { Problem } from "./problems.js";
import { evolveStatements, sampleAndRepair, type Strategy } from "./search.js";

export interface ArmResult {
  candidates: Candidate[];
  /** The purpose of each call of the budget. */
  calls: string[];
}

export interface ProblemResult {
  problem: Problem;
  search: ArmResult;
  control?: ArmResult;
  /** For both, and free of the budget. */
  judgeCalls: number;
}

export async function formalizeProblem(context: Context, problem: Problem): Promise<ProblemResult> {
  const { ledger, settings } = context;
  const { maxCalls } = settings;
  const judgeAccount = ledger.account(accountName("judge", problem));
  const spend = async (arm: string, strategy: Strategy): Promise<ArmResult> => {
    const account = ledger.account(accountName(arm, problem), { maxCalls });
    const candidates = new Candidates(context, problem, account, judgeAccount);
    await strategy(context, problem, candidates).catch((error: unknown) => {
      if (!(error instanceof BudgetSpent)) throw error;
    });
    const entries = account.entries().slice(0, maxCalls);
    return { candidates: candidates.found, calls: entries.map(({ purpose }) => purpose) };
  };
  const search = await spend("search", evolveStatements);
  const control = settings.control ? await spend("control", sampleAndRepair) : undefined;
  return { problem, search, control, judgeCalls: judgeAccount.totals().calls };
}

/** Whatever steers a replay. The budget only says where it ends, and an address may change. */
function identityOf({ formalize, run }: Config): object {
  const { seeds, islands, capacity, migrationInterval, migrationShare } = formalize;
  const { repairs, repairTemperature, restate } = formalize;
  const archive = { seeds, islands, capacity, migrationInterval, migrationShare };
  const models = Object.entries(modelSettings(formalize)).map(
    ([role, { model, temperature, maxTokens }]) => [role, { model, temperature, maxTokens }] as const,
  );
  return {
    "run.seed": run.seed,
    formalize: { ...archive, repairs, repairTemperature, restate, ...Object.fromEntries(models) },
  };
}

/** Under a broken header every call would be paid for in vain. */
async function assertHeaders(verifier: Verifier, problems: readonly Problem[]): Promise<void> {
  for (const [header, id] of new Map(problems.toReversed().map(({ header, id }) => [header, id]))) {
    const { verdict, message } = await judgeStatement(verifier, {
      header,
      statement: "example : True := by",
    });
    if (verdict === "bad-header")
      throw new InputError(`problem ${id}: its header does not elaborate: ${message}`);
  }
}

/** One failure stops the rest, and all have ended before it is thrown, so that none writes to a closed ledger. */
async function formalizeEach(
  context: Context,
  problems: readonly Problem[],
  finish: (result: ProblemResult) => void,
): Promise<void> {
  const failure = new AbortController();
  const signal = AbortSignal.any([context.signal, failure.signal]);
  const limit = pLimit(context.settings.concurrency);
  const work = async (problem: Problem): Promise<void> => {
    try {
      if (!signal.aborted) finish(await formalizeProblem({ ...context, signal }, problem));
    } catch (error) {
      failure.abort(error);
    }
  };
  await Promise.all(problems.map((problem) => limit(work, problem)));
  signal.throwIfAborted();
}

/** `finish` hears of each problem as it ends, also of those that the folder's ledger already had. */
export async function formalize(
  config: Config,
  folder: string,
  problems: readonly Problem[],
  { signal, notify }: Pick<Caller, "signal" | "notify">,
  finish: (result: ProblemResult) => void,
): Promise<void> {
  const settings = config.formalize;
  const identity = identityOf(config);
  Ledger.assertUsable(folder);
  await withVerifier(config, notify, async (verifier) => {
    if (settings.restate) assertRestates(verifier);
    await untilAborted(assertHeaders(verifier, problems), signal);
    await closing(await openModels(settings, signal), (models) =>
      closing(
        Ledger.open(
          folder,
          { command: "formalize", "Lean's version": verifier.lean.version, ...identity },
          notify,
        ),
        (ledger) =>
          formalizeEach(
            { settings, seed: config.run.seed, verifier, models, ledger, signal },
            problems,
            finish,
          ),
      ),
    );
  });
}
