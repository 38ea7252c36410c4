/** Measures the loaded checkpoint on a statement set. Nothing of it is trained on. */
import { byClass, dealInTurn } from "../classes/turns.js";
import type { Config } from "../config/schema.js";
import { digestOf } from "../core/digest.js";
import { InputError } from "../core/errors.js";
import { sum } from "../core/format.js";
import { groupBy } from "../core/group-by.js";
import { deriveSeed } from "../core/random.js";
import { totalCounts, type VerdictCounts } from "../core/verifier.js";
import type { DatasetStatement } from "../data/statements.js";
import { classFigures } from "../reward/class-coverage.js";
import { doublingUpTo, estimate, type SplitResult } from "../reward/pass-at-k.js";
import type { Tally } from "../reward/pass-rate.js";
import { assertMostFit, type Sampling } from "../sampling/context.js";
import { workWithinBudget } from "../sampling/faults.js";
import { judgeStatement, reportCauses } from "../sampling/judge.js";
import { MemoryLog, type SampleLog } from "../sampling/sample-log.js";
import { Sampler } from "../sampling/sampler.js";
import type { Result, Tallies } from "../store/evaluation-table.js";
import { SetAsideTally } from "../verify/set-aside-causes.js";

/** Of the statements that elaborate and met no fault, in the set's order. */
export type Measured<Row = DatasetStatement> = Map<Row, Result>;

const nameOf = ({ id }: DatasetStatement): string => id;

async function elaborates(
  { verifier, emit }: Sampling,
  statement: DatasetStatement,
  setAside: SetAsideTally,
): Promise<boolean> {
  const { verdict, message } = await judgeStatement(verifier, statement);
  setAside.add({ verdict, message });
  if (verdict !== "ok") emit({ type: "set-aside", id: statement.id, reason: message });
  return verdict === "ok";
}

/** Each statement's samples. Lean sees the members of classes first, so that one which it refuses takes no turn. */
export async function planSamples(
  context: Sampling,
  statements: readonly DatasetStatement[],
  samples: number,
): Promise<Map<DatasetStatement, number>> {
  const members = byClass(statements).flat();
  const usable = new Set<DatasetStatement>();
  const setAside = new SetAsideTally();
  const load = { pending: members, total: members.length, nameOf };
  await workWithinBudget(context, "checking statements", load, async (member) => {
    if (await elaborates(context, member, setAside)) usable.add(member);
  });
  reportCauses(context, setAside);
  const kept = statements.filter((statement) => statement.class === undefined || usable.has(statement));
  return dealSamples(context.config, kept, samples);
}

export function dealSamples<Row extends DatasetStatement>(
  config: Config,
  statements: readonly Row[],
  samples: number,
): Map<Row, number> {
  const sharing = config.classes.shareSamples ? byClass(statements) : [];
  const shares = new Map(sharing.flatMap((members) => [...dealInTurn(samples, members)]));
  return new Map(statements.map((statement) => [statement, shares.get(statement) ?? samples]));
}

/** Rounds of different names draw independently. */
export function samplerFor(
  context: Sampling,
  statement: DatasetStatement,
  samples: number,
  log: SampleLog,
  round = "eval",
): Sampler {
  const randomSeed = deriveSeed(context.config.run.seed, round, statement.id);
  return new Sampler(context, { ...statement, name: statement.id }, { samples }, randomSeed, log);
}

/** A reply that was cut off counts as a failure. */
export function resultOf(log: SampleLog): Result {
  const distinct = log.distinct();
  const drawn = distinct.flatMap<VerdictCounts>(({ verdict, draws }) =>
    verdict && draws > 0 ? { [verdict]: draws } : [],
  );
  const repaired = log.repairs().flatMap(({ position }) => distinct[position]!.verdict ?? []);
  const ofRepairs = totalCounts(repaired.map((verdict) => ({ [verdict]: 1 })));
  const verdicts = totalCounts([...drawn, ofRepairs]);
  return {
    samples: sum(Object.values(totalCounts(drawn))),
    correct: verdicts.proved ?? 0,
    verdicts,
    ...(repaired.length > 0 && { repairs: { samples: repaired.length, correct: ofRepairs.proved ?? 0 } }),
  };
}

export function firstTriesOf({ samples, correct, repairs }: Result): Tally {
  return { samples, correct: correct - (repairs?.correct ?? 0) };
}

/** In the plan's order, and without those whose prompt the model did not take. */
export function withoutPassedOver<Row>(
  tallies: Measured<Row>,
  plan: ReadonlyMap<Row, number>,
): Measured<Row> {
  const tried = [...plan.keys()].filter((statement) => tallies.has(statement));
  if (tried.length === 0) throw new InputError("no statement to evaluate elaborates; check its header");
  const asked = tried.filter((statement) => plan.get(statement)! > 0);
  const passedOver = new Set(asked.filter((statement) => tallies.get(statement)!.samples === 0));
  assertMostFit(passedOver.size, asked.length);
  return new Map(tried.filter((one) => !passedOver.has(one)).map((one) => [one, tallies.get(one)!]));
}

export async function measure(
  context: Sampling,
  plan: ReadonlyMap<DatasetStatement, number>,
  { stored, round }: { stored?: Tallies; round?: string } = {},
): Promise<Measured> {
  const statements = [...plan.keys()];
  const tallies: Measured = new Map();
  const setAside = new SetAsideTally();
  const load = { pending: statements, total: statements.length, nameOf };
  await workWithinBudget(context, "evaluating", load, async (statement) => {
    const samples = plan.get(statement)!;
    const key = digestOf(statement, samples);
    let tally = stored?.get(key);
    if (!tally) {
      if (statement.class === undefined && !(await elaborates(context, statement, setAside))) return;
      const log = new MemoryLog();
      const sampler = samplerFor(context, statement, samples, log, round);
      await sampler.draw();
      await sampler.check();
      tally = resultOf(log);
      stored?.set(key, tally);
    }
    tallies.set(statement, tally);
  });
  reportCauses(context, setAside);
  return withoutPassedOver(tallies, plan);
}

export function resultsBySplit(tallies: Measured, samples: number): SplitResult[] {
  const result = (split: string, statements: DatasetStatement[]): SplitResult => {
    const own = statements.map((statement) => tallies.get(statement)!);
    const classes = classFigures(
      byClass(statements).map((members) => ({
        members: members.length,
        proved: members.filter((member) => tallies.get(member)!.correct > 0).length,
      })),
    );
    const verdicts = totalCounts(own.map((result) => result.verdicts));
    const passAtK = (some: Tally[]): SplitResult["passAtK"] =>
      doublingUpTo(samples).map((k) => estimate(some, k));
    const total = (field: keyof Tally): number => sum(own.map(({ repairs }) => repairs?.[field] ?? 0));
    const repairs = {
      samples: total("samples"),
      correct: total("correct"),
      firstTries: passAtK(own.map(firstTriesOf)),
    };
    return {
      split,
      statements: own.length,
      passAtK: passAtK(own),
      ...(repairs.samples > 0 && { repairs }),
      verdicts,
      ...(classes && { classes }),
    };
  };
  const tried = [...tallies.keys()];
  const bySplit = groupBy(tried, ({ split }) => split);
  return [
    result("all", tried),
    ...[...bySplit].flatMap(([split, some]) => (split ? result(split, some) : [])),
  ];
}

export async function evaluate(
  context: Sampling,
  statements: readonly DatasetStatement[],
  samples: number,
  stored?: Tallies,
): Promise<SplitResult[]> {
  const plan = await planSamples(context, statements, samples);
  return resultsBySplit(await measure(context, plan, { stored }), samples);
}
