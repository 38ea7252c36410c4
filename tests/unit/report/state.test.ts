/** A run's state where no browser is needed to see it: stops, other machines, and what proving waits for. */
import { readFileSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { TIME_IS_UP } from "../../../src/core/abort.js";
import { stateText } from "../../../src/report/state-text.js";
import { workLeft } from "../../../src/report/state.js";
import { countingWaits } from "../../../src/selfplay/waits.js";
import { recordingState, runState } from "../../../src/store/run-state.js";
import { temporaryFolder } from "../../support/files.js";

it.each([
  ["SIGTERM", "it got SIGTERM"],
  [TIME_IS_UP, "its time was up"],
  [undefined, "its program stopped it"],
])("calls an abort by %s a stop, though the work fails by it", async (cause, reason) => {
  const [folder, controller] = [temporaryFolder(), new AbortController()];
  const work = async () => {
    controller.abort(cause);
    throw new Error("Lean was ended");
  };
  await expect(recordingState(folder, controller, work)).rejects.toThrow("Lean was ended");
  expect(runState(folder, false)).toMatchObject({ state: "stopped", reason });
});

it.each([
  ["another", 60_000, "running"],
  ["another", 180_000, "stopped"],
  [hostname(), 0, "stopped"],
])("without a lock, takes a heartbeat of %s that is %i ms old for %s", (host, age, state) => {
  const folder = temporaryFolder({
    "state.json": JSON.stringify({ state: "running", host, seenAt: Date.now() - age }),
  });
  expect(runState(folder, false).state).toBe(state);
});

it("renews its heartbeat", async () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const folder = temporaryFolder();
  await recordingState(folder, new AbortController(), async () => {
    vi.advanceTimersByTime(25_000);
    expect(JSON.parse(readFileSync(join(folder, "state.json"), "utf8")).seenAt).toBe(20_000);
  });
});

it("tells a run with no record, or a damaged one, by its iterations", () => {
  const folder = temporaryFolder();
  expect(runState(folder, true).state).toBe("finished");
  writeFileSync(join(folder, "state.json"), '{"sta');
  expect(stateText(runState(folder, false), 0)).toBe("Stopped.");
});

it("says when a running process has gone silent", () => {
  expect(stateText({ state: "running", seenAt: 0 }, 600_000)).toBe("Running, but silent for 10 min 0 s.");
});

it("estimates what is left by the slower of the last iteration and the unfinished one", () => {
  const next = { planned: 100, sampled: 100, verified: 25, proofs: 0, seconds: 60, stages: { proving: 50 } };
  const left = (...seconds: number[]) =>
    workLeft(
      { iterations: 3 },
      seconds.map((seconds) => ({ seconds, samples: 1 })),
      next,
    );
  expect(left()).toEqual({ iterations: 3, provingSeconds: 150 });
  expect(left(1000)).toEqual({ iterations: 2, seconds: 2 * 1000 - 60 });
  expect(left(100)).toEqual({ iterations: 2, seconds: 2 * 210 - 60 });
});

it("counts Lean's idle workers against the sampler only while that works", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const take = (seconds: number) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
  const waits = { sampler: 0, lean: 0 };
  const parts = { policy: { prove: take }, verifier: { concurrency: 4, verify: take } };
  const { policy, verifier } = countingWaits(parts, waits);
  // For 8 s one of four workers is busy beside the sampler, and then for 2 s alone.
  await Promise.all([policy.prove(8), verifier.verify(10), vi.advanceTimersByTimeAsync(60_000)]);
  expect(waits).toEqual({ sampler: 6, lean: 2 + 2 });
});
