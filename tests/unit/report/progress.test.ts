/** Progress on standard error, with and without a terminal. */
import { afterEach, expect, it, vi } from "vitest";
import { ProgressDisplay } from "../../../src/report/progress.js";
import { evaluationText } from "../../../src/report/status.js";
import type { IterationSummary } from "../../../src/store/iteration-summary.js";

function displayOn(isTTY: boolean) {
  const written: string[] = [];
  const stream = { isTTY, write: (text: string) => written.push(text) } as unknown as NodeJS.WriteStream;
  return { display: new ProgressDisplay(stream), output: () => written.join("") };
}

afterEach(() => void vi.useRealTimers());

it("logs a plain line each half minute and each iteration without a terminal", () => {
  vi.useFakeTimers();
  const { display, output } = displayOn(false);
  display.show({ type: "iteration-started", iteration: 1 });
  for (let done = 0; done <= 7; done++) {
    display.show({ type: "progress", task: "proving", done, total: 7 });
    vi.advanceTimersByTime(10_000);
  }
  const funnel = { sampled: 9, kept: 4, rewarded: 2 };
  const summary = { iteration: 1, proved: 3, cumulativePassRate: 0.375, samples: 65, seconds: 80.2, funnel };
  display.show({ type: "iteration-finished", summary: summary as IterationSummary });
  expect(output()).toBe(
    "iteration 1: proving 3/7\niteration 1: proving 6/7\n" +
      "iteration 1: 3 proved (37.5%), 2 of 4 conjectures rewarded, 65 samples in 80 s\n",
  );
});

it("draws a bar on a terminal", () => {
  const { display, output } = displayOn(true);
  display.show({ type: "progress", task: "proving", done: 0, total: 7 });
  display.close();
  expect(output()).toContain(`proving ${"░".repeat(24)} 0/7`);
});

it.each([true, false])("spells out control characters and indents quoted lines (terminal: %s)", (isTTY) => {
  const { display, output } = displayOn(isTTY);
  display.show({ type: "set-aside", id: "a\x1b[2J\nWarning: forged", reason: "⊢ ℕ\r\nb\rc\x9b\u202e" });
  display.show({ type: "warning", message: "\x1b]0;title\x07" });
  expect(output()).toBe(
    "set aside a\\u001b[2J\n    Warning: forged: ⊢ ℕ\n    b\\u000dc\\u009b\\u202e\nWarning: \\u001b]0;title\\u0007\n",
  );
});

it("spells out control characters in the name of a split", () => {
  const passAtK = [{ k: 1, passRate: 0, low: 0, high: 1 }];
  expect(evaluationText([{ split: "a\x1b[2J", statements: 1, passAtK }])).toContain("a\\u001b[2J");
});
