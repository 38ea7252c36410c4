/** The page's numbers, and the plans of the queries behind them. */
import { join } from "node:path";
import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { failuresIn } from "../../../src/report/failures.js";
import { histogram } from "../../../src/report/histogram.js";
import { iterationView, runView, statementView } from "../../../src/report/views.js";
import { RunFolder } from "../../../src/store/run-folder.js";
import { samplePage } from "../../../src/store/sample-pages.js";
import { GROUPS, searchStatements } from "../../../src/store/statement-search.js";
import { temporaryFolder } from "../../support/files.js";
import { selfPlayRun } from "../../support/report-runs.js";

function openRun() {
  const run = new RunFolder(selfPlayRun(join(temporaryFolder(), "run")));
  onTestFinished(() => run.close());
  return run;
}

function plansOf({ store: { sql } }: RunFolder, read: () => void): string {
  const spies = [vi.spyOn(sql, "all"), vi.spyOn(sql, "first")];
  read();
  const calls = spies.flatMap((spy) => spy.mock.calls);
  vi.restoreAllMocks();
  const steps = calls.flatMap(([query, ...values]) =>
    sql.all<{ detail: string }>(`EXPLAIN QUERY PLAN ${query}`, ...values),
  );
  return steps.map(({ detail }) => detail).join("\n");
}

it("puts 1/4 inside the conjecturer's band and 1/2 outside the prover's", () => {
  const { conjectures, dataset } = iterationView(openRun(), 1);
  const filled = (bins: typeof dataset) =>
    bins.filter(({ statements }) => statements > 0).map((bin) => [bin.label, bin.statements, bin.rewarded]);
  expect(filled(conjectures)).toEqual([
    ["0", 1, false],
    ["(12.5, 25]", 1, true],
    ["(25, 37.5]", 1, false],
  ]);
  expect(filled(dataset)).toEqual([
    ["0", 1, false],
    ["[12.5, 25)", 1, true],
    ["[50, 62.5)", 1, false],
  ]);
});

it("puts each pass rate in one bin, which is rewarded exactly if the rate is", () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 40 }),
      fc.nat(20),
      fc.boolean(),
      (samples, twentieths, includesMax) => {
        for (let correct = 0; correct <= samples; correct++) {
          const bins = histogram([{ samples, correct, statements: 1 }], {
            max: twentieths / 20,
            includesMax,
          });
          const excess = 20 * correct - twentieths * samples;
          const isRewarded = correct > 0 && (excess < 0 || (includesMax && excess === 0));
          expect(bins.filter(({ statements }) => statements > 0).map(({ rewarded }) => rewarded)).toEqual([
            isRewarded,
          ]);
        }
      },
    ),
  );
});

it("draws the charts and the list without the proofs table", () => {
  const run = openRun();
  const plans = plansOf(run, () => {
    runView(run, "run");
    iterationView(run, 1);
    for (const group of GROUPS)
      for (const iteration of [undefined, 1])
        searchStatements(run.store.sql, { text: "e", group, iteration, offset: 0, limit: 1 });
  });
  expect(plans).toContain("SEARCH attempts");
  expect(plans).not.toMatch(/proofs|SCAN (attempts|conjectures)\b|AUTOMATIC/);
});

it("reaches proofs and their weights only by attempt", () => {
  const run = openRun();
  const plans = plansOf(run, () => {
    for (const id of [5, 7]) statementView(run, id, 10);
    failuresIn(run.store, 1);
    samplePage(run.store, 7, { offset: 0, limit: 10 });
  });
  const large = plans.split("\n").filter((step) => /proofs|prover_rewards/.test(step));
  expect(large.length).toBeGreaterThan(3);
  for (const step of large) expect(step).toMatch(/^SEARCH .*attempt_id=\?/);
  expect(plans).not.toMatch(/SCAN (attempts|conjectures|statements|seeds)\b|AUTOMATIC/);
});
