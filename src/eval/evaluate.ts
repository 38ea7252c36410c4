/** Measures the loaded checkpoint on a statement set. Nothing of it is trained on. */
import type { DatasetStatement } from "../data/statements.js";
import { digestOf } from "../digest.js";
import { InputError } from "../errors.js";
import { deriveSeed } from "../random.js";
import type { Tally } from "../reward/pass-rate.js";
import { judgeStatement } from "../selfplay/admit.js";
import { assertMostFit, orSkip, type Sampling } from "../selfplay/context.js";
import { workWithinBudget } from "../selfplay/faults.js";
import { judgeProofs } from "../selfplay/judge.js";
import { proofKey } from "../theorem.js";
import { estimate, type SplitResult } from "./pass-at-k.js";

/** Results that outlast the process. */
export interface Tallies {
  get(key: string): Tally | undefined;
  set(key: string, tally: Tally): unknown;
}

/** 1, 2, 4 and so on, and the number of samples itself. */
function budgets(samples: number): number[] {
  return [...Array.from({ length: Math.ceil(Math.log2(samples)) }, (_, power) => 2 ** power), samples];
}

async function attempt(context: Sampling, statement: DatasetStatement, samples: number): Promise<Tally> {
  const { config, policy, verifier, signal } = context;
  const randomSeed = deriveSeed(config.run.seed, "eval", statement.id);
  const drawn = await orSkip(context, statement.id, policy.prove(statement, { samples, randomSeed, signal }));
  const distinct = [...new Map(drawn.map((proof) => [proofKey(proof), proof])).values()];
  const verdicts = await judgeProofs(verifier, { ...statement, name: statement.id }, distinct);
  const proved = new Set(distinct.filter((_, index) => verdicts[index]!.verdict === "proved").map(proofKey));
  return { samples: drawn.length, correct: drawn.filter((proof) => proved.has(proofKey(proof))).length };
}

export async function evaluate(
  context: Sampling,
  statements: readonly DatasetStatement[],
  samples: number,
  stored?: Tallies,
): Promise<SplitResult[]> {
  const tallies = new Map<DatasetStatement, Tally>();
  const load = { pending: statements, total: statements.length };
  await workWithinBudget(context, "evaluating", load, async (statement) => {
    const key = digestOf(statement, samples);
    let tally = stored?.get(key);
    if (!tally) {
      const { verdict, message } = await judgeStatement(context.verifier, statement);
      if (verdict !== "ok") return context.emit({ type: "set-aside", id: statement.id, reason: message });
      tally = await attempt(context, statement, samples);
      stored?.set(key, tally);
    }
    tallies.set(statement, tally);
  });
  const tried = statements.filter((statement) => tallies.has(statement));
  if (tried.length === 0) throw new InputError("no statement to evaluate elaborates; check its header");
  assertMostFit([...tallies.values()].filter((tally) => tally.samples === 0).length, tried.length);
  const result = (split: string, members: DatasetStatement[]): SplitResult => {
    const own = members.map((statement) => tallies.get(statement)!);
    return { split, statements: own.length, passAtK: budgets(samples).map((k) => estimate(own, k)) };
  };
  const splits = [...new Set(tried.flatMap(({ split }) => split ?? []))];
  return [
    result("all", tried),
    ...splits.map((name) =>
      result(
        name,
        tried.filter(({ split }) => split === name),
      ),
    ),
  ];
}
