/** Proved conjectures as helper theorems for the statements that are still unproved. */
import type { Helper, Proof, Sample } from "../core/theorem.js";
import { finishedWith } from "../lean/open-goal.js";
import { asHelper } from "../lean/signature.js";
import { maskSource } from "../lean/source.js";
import { theoremName } from "../lean/statement-text.js";
import { neighbours } from "../reward/vectors.js";
import type { ProvedStep } from "../store/conjecture-table.js";
import type { StoredStatement } from "../store/statement-table.js";
import { type Context, embed } from "./context.js";

const OFFERED = 4;
/** Only the latest proved conjectures are searched, which bounds time and memory. */
const POOL_SIZE = 20_000;

/** With its shortest proof from before this iteration that needs no helper itself. */
export function helperOf({ run: { store } }: Context, id: number, iteration: number): Helper | undefined {
  const name = `lemma_${id}`;
  const statement = asHelper(store.statements.get(id).statement, name);
  const [shortest] = store.attempts
    .outcomes(id, 0, iteration - 1)
    .flatMap(({ proofs }) => proofs.filter(({ lemmas }) => !lemmas))
    .sort((left, right) => left.proof.length - right.proof.length);
  return statement === undefined || !shortest ? undefined : { name, theorem: statement + shortest.proof };
}

/** The failed proofs whose open goal has been proved since, finished with it. */
export function mendedProofs(context: Context, steps: readonly ProvedStep[], iteration: number): Proof[] {
  return steps.flatMap(({ statementId, opening, isFresh }) => {
    if (opening === null || !isFresh) return [];
    const helper = helperOf(context, statementId, iteration);
    return helper ? [{ proof: finishedWith(opening, helper.name), lemmas: [helper.theorem] }] : [];
  });
}

function byHeader(statements: readonly StoredStatement[]): Map<string, StoredStatement[]> {
  const groups = new Map<string, StoredStatement[]>();
  for (const statement of statements) {
    if (!groups.has(statement.header)) groups.set(statement.header, []);
    groups.get(statement.header)!.push(statement);
  }
  return groups;
}

/** For each target, the ids of the conjectures to offer: first those that were aimed at it, then the nearest. */
export async function chooseHelpers(
  context: Context,
  iteration: number,
  targets: readonly StoredStatement[],
  steps: ReadonlyMap<number, readonly ProvedStep[]>,
): Promise<Map<number, number[]>> {
  const pools = byHeader(context.run.store.statements.provedConjectures(iteration - 1, POOL_SIZE));
  const chosen = new Map<number, number[]>();
  for (const [header, group] of byHeader(targets)) {
    const pool = pools.get(header);
    if (pool === undefined) continue;
    const nearest = await neighbours(
      await embed(context, pool),
      await embed(context, group),
      OFFERED,
      context.signal,
    );
    for (const [index, { id }] of group.entries()) {
      const aimed = (steps.get(id) ?? []).map(({ statementId }) => statementId).reverse();
      chosen.set(
        id,
        [...new Set([...aimed, ...nearest[index]!.map((place) => pool[place]!.id)])].slice(0, OFFERED),
      );
    }
  }
  return chosen;
}

/** The sample with the offered helpers that it names, so that it stands alone. Its reply then no longer does. */
export function selfContained(sample: Sample, offered: readonly Helper[]): Sample {
  if (offered.length === 0) return sample;
  const { proof, lemmas = [] } = sample;
  const words = new Set(maskSource([proof, ...lemmas].join("\n")).match(/[\p{L}\p{N}_']+/gu));
  const declared = lemmas.map(theoremName);
  const missing = offered.filter(({ name }) => words.has(name) && !declared.includes(name));
  return missing.length === 0
    ? sample
    : { proof, lemmas: [...missing.map(({ theorem }) => theorem), ...lemmas] };
}
