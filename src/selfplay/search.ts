/** Stuck statements go to FrugalEvo's proof search, one at a time, under one hard budget for the whole run. */
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { deriveSeed } from "../core/random.js";
import { searchForProof } from "../evolve/prove-statement.js";
import { openTiers, type Tiers } from "../evolve/tiers.js";
import { Ledger } from "../llm/ledger/ledger.js";
import type { Attempt } from "../store/attempt-table.js";
import type { Context } from "./context.js";
import { rescue, stillStuck } from "./stuck.js";

/** The search's models, if the run is to search. */
export async function openSearch(config: Config, signal: AbortSignal): Promise<Tiers | undefined> {
  if (!config.additions.search) return undefined;
  if (config.stuck.budget === undefined) throw new InputError("additions.search needs stuck.budget");
  return openTiers(config, signal).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(`additions.search: ${error.message}`) : error;
  });
}

function accountName(statementId: number): string {
  return `statement ${statementId}`;
}

/** Returns its cost, and whether it came to its own end before the run's budget did. */
async function searchOne(
  context: Context,
  ledger: Ledger,
  attempt: Attempt,
  budget: number,
): Promise<{ cost: number; isOver: boolean }> {
  const { config, run, verifier, tiers, signal, emit } = context;
  const { statementId } = attempt;
  const { maxCalls } = config.stuck;
  const statement = run.store.statements.get(statementId);
  const account = ledger.account(accountName(statementId), { budget, maxCalls });
  let isOver = false;
  const record = (): void =>
    run.store.stuck.recordSearch({ statementId, ...account.totals(), isOver: Number(isOver) });
  // Before the first call, so that a resumed run knows every account that may hold a cost.
  record();
  try {
    const { proof, ending } = await searchForProof(
      { config, verifier, tiers: tiers!, account, signal },
      statement,
    );
    const refusal = proof && (await rescue(context, attempt, proof, "search"));
    if (refusal)
      emit({ type: "warning", message: `the search's proof of ${statement.name} was refused (${refusal})` });
    isOver = ending !== "caps" || account.totals().calls >= maxCalls;
  } finally {
    record();
  }
  return { cost: account.totals().cost, isOver };
}

async function searchInTurn(context: Context, ledger: Ledger, iteration: number): Promise<void> {
  const { config, run, emit } = context;
  const { stuck } = run.store;
  // The ledger has the last word, since a kill may have come between its entry and ours.
  const begun = stuck
    .searches()
    .map((one) => ({ ...one, ...ledger.account(accountName(one.statementId)).totals() }));
  for (const search of begun) if (!search.isOver) stuck.recordSearch(search);
  const earlier = new Map(begun.map((search) => [search.statementId, search]));
  const rank = ({ statementId }: Attempt): number =>
    earlier.has(statementId) ? -1 : deriveSeed(config.run.seed, "search", statementId);
  const pending = stillStuck(context, iteration)
    .filter(({ statementId }) => !earlier.get(statementId)?.isOver)
    .sort((left, right) => rank(left) - rank(right));

  let spent = begun.reduce((sum, { cost }) => sum + cost, 0);
  for (const [done, attempt] of pending.entries()) {
    emit({ type: "progress", task: "searching", done, total: pending.length });
    const byOthers = spent - (earlier.get(attempt.statementId)?.cost ?? 0);
    const { cost, isOver } = await searchOne(context, ledger, attempt, config.stuck.budget! - byOthers);
    spent = byOthers + cost;
    if (isOver) continue;
    const left = `${pending.length - done} stuck statements wait for a larger one`;
    return emit({ type: "warning", message: `stuck.budget pays for no more of the search; ${left}` });
  }
}

export async function searchStuck(context: Context, iteration: number): Promise<void> {
  const { config, run, emit } = context;
  const ledger = Ledger.open(run.path, { "evolve.unit": config.evolve.unit }, (message) =>
    emit({ type: "warning", message }),
  );
  await searchInTurn(context, ledger, iteration).finally(() => ledger.close());
}
