/** Stuck statements go to FrugalEvo's proof search, one at a time, under one hard budget for the whole run. */
import { InputError } from "../../core/errors.js";
import { deriveSeed } from "../../core/random.js";
import type { Sql } from "../../core/sqlite.js";
import type { SearchModels } from "../../evolve/models.js";
import type { Ledger } from "../../llm/ledger/ledger.js";
import type { Attempt } from "../../store/attempt-table.js";
import type { SearchFigures } from "../../store/iteration-summary.js";
import type { Context } from "../context.js";
import type { Addition } from "../hooks.js";
import { rescue, stillStuck } from "./shared/stuck.js";

interface Search {
  statementId: number;
  cost: number;
  calls: number;
  /** 0 while more of the budget could take it further. */
  isOver: number;
}

type Searching = Context & { models: SearchModels; ledger: Ledger };

/** The search is loaded on use, since every command reads the list of additions. */
export const search: Addition = {
  order: 110,
  isDefault: false,
  summary: "Hand stuck statements to the proof search of `stp evolve`, within `stuck.budget`.",
  settings: ["stuck.after", "stuck.budget", "stuck.maxCalls"],

  async open({ config, signal }) {
    if (config.stuck.budget === undefined) throw new InputError("additions.search needs stuck.budget");
    const { openSearchModels } = await import("../../evolve/models.js");
    const { Ledger } = await import("../../llm/ledger/ledger.js");
    const models = await openSearchModels(config, signal).catch((error: unknown) => {
      throw error instanceof InputError ? new InputError(`additions.search: ${error.message}`) : error;
    });
    return {
      stage: "searching",
      async afterProving(context, iteration) {
        const warn = (message: string): void => context.emit({ type: "warning", message });
        const ledger = Ledger.open(context.run.path, { "evolve.unit": config.evolve.unit }, warn);
        await searchInTurn({ ...context, models, ledger }, iteration).finally(() => ledger.close());
      },
      close: () => models.close(),
    };
  },

  figures({ sql }, { stuck, evolve }) {
    const totals = sql.first<SearchFigures>(
      `SELECT count(*) AS statements, (SELECT count(*) FROM rescues WHERE source = 'search') AS proved,
              total(cost) AS cost, total(calls) AS calls FROM searches WHERE calls > 0`,
    );
    return { searched: { ...totals!, budget: stuck.budget, unit: evolve.unit } };
  },
};

function recordSearch(sql: Sql, { statementId, cost, calls, isOver }: Search): void {
  sql.run("INSERT OR REPLACE INTO searches VALUES (?, ?, ?, ?)", statementId, cost, calls, isOver);
}

function accountName(statementId: number): string {
  return `statement ${statementId}`;
}

/** Returns its cost, and whether it came to its own end before the run's budget did. */
async function searchOne(
  context: Searching,
  attempt: Attempt,
  budget: number,
): Promise<{ cost: number; isOver: boolean }> {
  const { config, run, verifier, models, ledger, signal, emit } = context;
  const { frugal, search } = await import("../../evolve/search.js");
  const { leanTask } = await import("../../evolve/lean-task.js");
  const { statementId } = attempt;
  const { maxCalls } = config.stuck;
  const statement = run.store.statements.get(statementId);
  const account = ledger.account(accountName(statementId), { budget, maxCalls });
  let isOver = false;
  const record = (): void =>
    recordSearch(run.store.sql, { statementId, ...account.totals(), isOver: Number(isOver) });
  // Before the first call, so that a resumed run knows every account that may hold a cost.
  record();
  try {
    const task = leanTask(config, verifier, statement);
    const { best, ending } = await search({ config, task, models, account, signal }, frugal);
    const refusal = best && (await rescue(context, attempt, best.solution, "search"));
    if (refusal)
      emit({ type: "warning", message: `the search's proof of ${statement.name} was refused (${refusal})` });
    isOver = ending !== "caps" || account.totals().calls >= maxCalls;
  } finally {
    record();
  }
  return { cost: account.totals().cost, isOver };
}

async function searchInTurn(context: Searching, iteration: number): Promise<void> {
  const { config, run, ledger, emit } = context;
  const { sql } = run.store;
  // The ledger has the last word, since a kill may have come between its entry and ours.
  const begun = sql
    .all<Search>("SELECT statement_id AS statementId, is_over AS isOver FROM searches")
    .map((one) => ({ ...one, ...ledger.account(accountName(one.statementId)).totals() }));
  for (const one of begun) if (!one.isOver) recordSearch(sql, one);
  const earlier = new Map(begun.map((one) => [one.statementId, one]));
  const rank = ({ statementId }: Attempt): number =>
    earlier.has(statementId) ? -1 : deriveSeed(config.run.seed, "search", statementId);
  const pending = stillStuck(context, iteration)
    .filter(({ statementId }) => !earlier.get(statementId)?.isOver)
    .sort((left, right) => rank(left) - rank(right));

  let spent = begun.reduce((sum, { cost }) => sum + cost, 0);
  for (const [done, attempt] of pending.entries()) {
    emit({ type: "progress", task: "searching", done, total: pending.length });
    const byOthers = spent - (earlier.get(attempt.statementId)?.cost ?? 0);
    const { cost, isOver } = await searchOne(context, attempt, config.stuck.budget! - byOthers);
    spent = byOthers + cost;
    if (isOver) continue;
    const left = `${pending.length - done} stuck statements wait for a larger one`;
    return emit({ type: "warning", message: `stuck.budget pays for no more of the search; ${left}` });
  }
}
