/** What a comparison says of the runs that it finds. */
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parseArms } from "../../../src/compare/arms.js";
import { preflight } from "../../../src/compare/preflight.js";
import { assignmentsOf } from "../../../src/config/load.js";
import { scriptedRun } from "../../support/scripted.js";

it("warns of a changed setting only if the run used it", async () => {
  const { folder, path, launch } = scriptedRun();
  await launch({
    settings: { policy: { maxTokens: 2048 }, verify: { memory: 2, timeout: 10, cacheTimeouts: true } },
  });
  cpSync(path, join(folder, "paper-seed-0"), { recursive: true });
  const settings = {
    dataset: { files: [join(folder, "set.jsonl")] },
    prove: { samples: 8 },
  };
  const plan = { folder, arms: parseArms(["paper"]), seeds: [0], shared: assignmentsOf(settings, "") };
  const lines = [];
  await preflight(plan, {
    notify: (line) => lines.push(line),
    emit() {},
    signal: new AbortController().signal,
  });
  expect(lines).toEqual([expect.stringMatching(/other settings: verify.memory was 2 and is now 3.$/)]);
});
