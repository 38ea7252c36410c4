/** A synthetic run folder, written straight into its tables: two finished iterations, and half of a third. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { assignmentsOf } from "../src/config/load.js";
import { resolveConfig } from "../src/selfplay/settings.js";
import { Store } from "../src/store/store.js";
import { HEADER, MESSAGE, statementOf, STEPS } from "./synthetic.js";

const ITERATIONS = 3;

/** Every iteration tries all the statements, and a tenth get their first proof. All but the first add half as many conjectures. */
function addIteration(store: Store, iteration: number, statements: number, samples: number): void {
  const isFinished = iteration < ITERATIONS - 1;
  const conjectures = iteration > 0 ? statements / 2 : 0;
  const values = { iteration, statements, samples, conjectures, steps: STEPS, message: `line 3: ${MESSAGE}` };
  const run = (query: string): number => store.run(query, values);
  run(
    "INSERT INTO attempts (iteration, statement_id) SELECT @iteration, id FROM statements WHERE kind = 'dataset'",
  );
  for (let number = 0; number < conjectures; number++) {
    const statement = statementOf("guess", iteration * statements + number, 0);
    const id = store.statements.add(
      "conjecture",
      { header: HEADER, statement },
      `conjecture-${iteration}-${number}`,
    );
    const provedAttempt = 10 * ((number % (statements / 10)) + 1);
    const seed = store.run(
      "INSERT INTO seeds VALUES (NULL, ?, ?, 0, 'trivial', '')",
      iteration,
      provedAttempt,
    );
    store.run("INSERT INTO conjectures VALUES (?, 0, 'kept', ?, ?, NULL)", seed, id, statement);
    store.run("INSERT INTO attempts (iteration, statement_id) VALUES (?, ?)", iteration, id);
    if (isFinished && id % 10 === 0)
      store.run("INSERT INTO conjecturer_rewards VALUES (?, ?, 0, 1, 1)", iteration, seed);
  }
  run(`UPDATE attempts SET samples = @samples, correct = statement_id % 10 <= @iteration
       WHERE iteration = @iteration AND (${Number(isFinished)} OR statement_id % 20 < 10)`);
  run(`WITH RECURSIVE draws (position) AS (SELECT 0 UNION ALL SELECT position + 1 FROM draws WHERE position + 1 < @samples)
       INSERT INTO proofs (attempt_id, position, draws, verdict, ms, text, message)
       SELECT id, position, 1, iif(position < correct, 'proved', 'failed'), 700, @steps || @steps || ' -- ' || position,
              iif(position < correct, '', @message)
       FROM attempts CROSS JOIN draws WHERE iteration = @iteration AND correct IS NOT NULL`);
  run(`UPDATE statements SET proved_in = @iteration WHERE proved_in IS NULL
       AND id IN (SELECT statement_id FROM attempts WHERE iteration = @iteration AND correct > 0)`);
  if (!isFinished) return;
  const [proofs, { proved }] = [samples * (statements + conjectures), store.statements.progress()];
  store.finishIteration({
    ...{ iteration, samples: proofs, proofs, conjectures, proved, cumulativePassRate: proved / statements },
    ...{ verdicts: { failed: proofs }, rows: 0, trained: false, seconds: 3600 },
    funnel: {
      ...{
        seeds: conjectures,
        sampled: conjectures,
        distinct: conjectures,
        wellFormed: conjectures,
        kept: conjectures,
      },
      ...{
        provable: conjectures / 5,
        barelyProvable: conjectures / 5,
        elegant: conjectures / 10,
        rewarded: conjectures / 10,
      },
    },
  });
}

export function writeLargeRun(path: string, statements: number, samples: number): void {
  mkdirSync(path, { recursive: true });
  const store = new Store(join(path, "run.db"), "write");
  const settings = { run: { iterations: ITERATIONS }, prove: { samples } };
  store.atomically(() => {
    store.setFacts({ config: resolveConfig(assignmentsOf(settings, "bench")), leanVersion: "synthetic" });
    for (let number = 0; number < statements; number++)
      store.statements.add(
        "dataset",
        { header: HEADER, statement: statementOf(`s${number}`, number, 0) },
        `s${number}`,
      );
    store.run("UPDATE statements SET status = 'ok'");
  });
  for (let iteration = 0; iteration < ITERATIONS; iteration++)
    store.atomically(() => addIteration(store, iteration, statements, samples));
  store.close();
}
