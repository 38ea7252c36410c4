/** Run folders whose every number is written out here, so that tests can work out what the page must say. */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { assignmentsOf } from "../../src/config/load.js";
import { resolveConfig } from "../../src/selfplay/settings.js";
import type { IterationSummary } from "../../src/store/iteration-summary.js";
import { Store } from "../../src/store/store.js";

export const HOSTILE = `</script><!--<script><img src=x onerror="document.title='hit'">$&$'{a|b}{c}`;
/** A folder's name cannot hold a slash. */
export const HOSTILE_RUN = HOSTILE.replace("/", "");

const FAULT = "http://private-host:8000: getaddrinfo ENOTFOUND private-host;";

type Draws = [verdict: string | null, draws: number, text?: string, message?: string];

const NO_FUNNEL = {
  seeds: 0,
  sampled: 0,
  distinct: 0,
  wellFormed: 0,
  kept: 0,
  provable: 0,
  barelyProvable: 0,
  elegant: 0,
  rewarded: 0,
};

export class RunWriter {
  readonly store: Store;

  constructor(path: string, settings?: object) {
    mkdirSync(path, { recursive: true });
    this.store = new Store(join(path, "run.db"), "write");
    if (settings)
      this.store.setFacts({
        config: resolveConfig(assignmentsOf(settings, "test")),
        datasetDigest: "",
        leanVersion: "4.33.0",
      });
    this.store.sql.run("INSERT OR IGNORE INTO headers VALUES (1, ?)", `-- header ${HOSTILE}`);
  }

  insert(table: string, row: Record<string, unknown>) {
    const columns = Object.keys(row);
    return this.store.sql.run(
      `INSERT INTO ${table} (${columns}) VALUES (${columns.map((name) => `@${name}`)})`,
      row,
    );
  }

  statement(name: string, text: string, columns = {}) {
    return this.insert("statements", {
      name,
      text,
      key: name,
      kind: "dataset",
      header_id: 1,
      weight: 1,
      status: "ok",
      ...columns,
    });
  }

  attempt(
    iteration: number,
    statement_id: number,
    samples: number | null,
    correct: number | null,
    ...proofs: Draws[]
  ) {
    const attempt_id = this.insert("attempts", { iteration, statement_id, samples, correct });
    for (const [
      position,
      [verdict, draws, text = ` ${verdict}_${position}`, message = null],
    ] of proofs.entries()) {
      const premises = verdict === "proved" ? '["Nat.add_comm"]' : null;
      this.insert("proofs", {
        attempt_id,
        position,
        draws,
        verdict,
        text,
        message,
        premises,
        ms: verdict && 12,
      });
    }
    return attempt_id;
  }

  finish(summary: Partial<IterationSummary>) {
    const blank = {
      iteration: 0,
      samples: 0,
      proofs: 0,
      conjectures: 0,
      proved: 0,
      cumulativePassRate: 0,
      rows: 0,
      seconds: 1,
    };
    this.store.finishIteration({ ...blank, funnel: NO_FUNNEL, verdicts: {}, trained: true, ...summary });
  }
}

/** With `settings` it makes the run; without, it adds to one. */
export function writeRun(path: string, settings: object | undefined, fill: (run: RunWriter) => void) {
  const run = new RunWriter(path, settings);
  run.store.atomically(() => fill(run));
  run.store.close();
  return path;
}

/** Iteration 0 is pruned and has no stages, 1 has conjectures and faults, and 2 is under way. */
export function selfPlayRun(path: string) {
  const settings = {
    run: { iterations: 3 },
    prove: { samples: 8 },
    policy: { url: ["http://127.0.0.1/private-path"] },
    verify: { url: "http://private-server" },
  };
  return writeRun(path, settings, (run) => {
    run.store.setFacts({ prunedBefore: 1 });
    const easy = run.statement("easy", "theorem easy : Γ = Γ := by", { proved_in: 0 });
    const half = run.statement("half", "theorem half : 7 % 2 = 1 := by", { proved_in: 0 });
    const hard = run.statement("hard", "theorem hard : Nat.gcd 4 6 = 2 := by", { proved_in: 1 });
    const open = run.statement("open_one", "theorem unsolved : γ \\ a = a := by");
    const hostile = run.statement(`id ${HOSTILE}`, `statement ${HOSTILE}`, { proved_in: 0 });
    run.statement("typo", "theorem typo : absent := by", {
      status: "bad-statement",
      reason: `unknown ${HOSTILE}`,
    });

    run.attempt(0, easy, 8, 8, ["proved", 8]);
    run.attempt(0, half, 8, 4, ["proved", 4], ["failed", 4, ""]);
    run.attempt(0, hard, 8, 0, ["failed", 8, ""]);
    run.attempt(0, open, 8, 0, ["failed", 8, ""]);
    const seed = run.attempt(0, hostile, 8, 2, ["failed", 6, ""], ["proved", 2, ` proof ${HOSTILE}`]);
    run.finish({
      proofs: 40,
      proved: 3,
      cumulativePassRate: 0.6,
      verdicts: { proved: 14, failed: 26 },
      seconds: 20,
    });

    const seed_id = run.insert("seeds", {
      iteration: 1,
      attempt_id: seed,
      position: 1,
      lemma: "l",
      lemma_statement: `lemma ${HOSTILE}`,
    });
    const kept = [1, 1, null].map((proved_in, position) => {
      const text = `theorem conjecture : ${position} < 9 := by`;
      const statement_id = run.statement(`conjecture-1-${position}`, text, { kind: "conjecture", proved_in });
      run.insert("conjectures", { seed_id, position, outcome: "kept", text, statement_id });
      return statement_id;
    });
    for (const [index, outcome] of ["duplicate", "ill-formed", "spare", "error"].entries()) {
      const reason = { "ill-formed": `reason ${HOSTILE}`, error: FAULT }[outcome] ?? null;
      run.insert("conjectures", {
        seed_id,
        position: 3 + index,
        outcome,
        text: `theorem lost${index}`,
        reason,
      });
    }
    run.attempt(1, half, 8, 4, ["proved", 4], ["failed", 4]);
    const found = run.attempt(
      1,
      hard,
      8,
      1,
      ["failed", 7, " simp", "simp made no progress"],
      ["proved", 1, " decide"],
    );
    run.attempt(1, open, 6, 0, ["timeout", 6], ["error", 2]);
    run.attempt(1, hostile, 0, 0, ["error", 8, " omega", `${FAULT} message ${HOSTILE_RUN}`]);
    run.attempt(1, kept[0]!, 8, 2, ["proved", 2], ["failed", 6]);
    run.attempt(1, kept[1]!, 8, 3, ["proved", 3], ["failed", 5]);
    run.attempt(1, kept[2]!, 8, 0, ["failed", 8]);
    run.insert("prover_rewards", { iteration: 1, attempt_id: found, position: 1, weight: 0.875 });
    run.insert("conjecturer_rewards", { iteration: 1, seed_id, position: 0, uses_lemma: 1, weight: 1.5 });
    run.finish({
      iteration: 1,
      proofs: 46,
      proved: 4,
      cumulativePassRate: 0.8,
      funnel: {
        seeds: 1,
        sampled: 7,
        distinct: 6,
        wellFormed: 4,
        kept: 3,
        provable: 2,
        barelyProvable: 1,
        elegant: 1,
        rewarded: 1,
      },
      verdicts: { proved: 10, failed: 30, timeout: 6, error: 10 },
      seconds: 50,
      stages: { conjecturing: 10, proving: 25, training: 15 },
      heldOut: [{ split: "all", statements: 10, passAtK: [{ k: 8, passRate: 0.3, low: 0.1, high: 0.6 }] }],
    });

    run.attempt(2, hard, 8, 3, ["proved", 3], ["failed", 5]);
    run.attempt(2, open, 8, null, [null, 8]);
    run.attempt(2, hostile, null, null);
  });
}

/** One finished iteration of plain sampling, in which the first statement has 40 distinct samples. */
export function samplingRun(path: string, statements: number, text = " simp") {
  const settings = {
    run: { method: "sampling", iterations: 1 },
    prove: { samples: 40 },
    reward: { proverMaxPassRate: 0.3 },
  };
  return writeRun(path, settings, (run) => {
    const failures = Array.from({ length: 39 }, (_, index): Draws => ["failed", 1, `${text} ${index}`]);
    run.attempt(0, run.statement("s0", "theorem s0", { proved_in: 0 }), 40, 1, ...failures, ["proved", 1]);
    for (let index = 1; index < statements; index++)
      run.attempt(0, run.statement(`s${index}`, `theorem s${index}`), 40, 0, ["failed", 40, text]);
    run.finish({ proofs: 40 * statements, proved: 1, cumulativePassRate: 1 / statements });
  });
}

export function unstartedRun(path: string) {
  return writeRun(path, {}, (run) => run.statement("first", "theorem first : True := by", { status: null }));
}

/** Under a budget. In iteration 0 a sample was repaired twice, and 1 is under way, with replies of every bad kind. */
export function repairedRun(path: string) {
  return writeRun(path, { run: { budget: 900, iterations: 9 }, prove: { samples: 4 } }, (run) => {
    const mended = run.statement("mended", "theorem mended := by", { proved_in: 0 });
    const late = run.statement("late", "theorem late := by", { proved_in: 1 });
    const stuck = run.statement("stuck", "theorem stuck := by");
    const attempt_id = run.attempt(
      0,
      mended,
      4,
      0,
      ["failed", 3],
      ["failed", 1],
      ["failed", 0],
      ["proved", 0],
    );
    run.insert("repairs", { attempt_id, number: 0, round: 1, parent: 1, position: 2, errors: "[]" });
    run.insert("repairs", { attempt_id, number: 1, round: 2, parent: 0, position: 3, errors: "[]" });
    run.attempt(0, late, 4, 0, ["failed", 4]);
    const inherited = { proof: " rfl", verdict: "proved", message: "", premises: [], ms: 1 };
    run.store.inheritance.record(run.statement("heir", "theorem heir := by"), { samples: 9, correct: 1 }, [
      inherited,
    ]);
    const stages = { proving: 30, training: 70 };
    run.finish({ samples: 300, proofs: 300, seconds: 100, stages, waits: { sampler: 5, lean: 25 } });

    run.attempt(
      ...([1, late, 4, 1] as const),
      ["proved", 1, " omega"],
      ["failed", 1, "\n  exact foo", "line 2: Unknown identifier `foo`"],
      ["failed", 1, "\n  exact bar", "line 2: unknown constant 'bar'"],
      ["no-proof", 1, "I give up"],
    );
    run.attempt(
      ...([1, stuck, 4, 0] as const),
      ["cut-off", 2, "Let me think"],
      ["failed", 1, "\n  begin", "line 2: unexpected token 'begin'; expected term"],
      ["timeout", 1],
    );
    run.store.setFacts({
      meter: { iteration: 1, seconds: 40, stages: { proving: 40 }, waits: { sampler: 36, lean: 4 } },
    });
  });
}
