/** The checkpoint that ships is the one that the documented command makes. */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { FIRST_CHECKPOINT, temporaryFolder } from "../../support/builtin.js";

it("rebuilds the first checkpoint byte for byte from the starter proofs", () => {
  const out = join(temporaryFolder(), "checkpoint");
  const inputs = [
    "--initial",
    "datasets/starter-proofs.jsonl",
    "--header",
    "datasets/starter.header.lean",
    "--set",
    "reward.lengthPenalty=0.01",
  ];
  execFileSync(process.execPath, ["bin/stp.js", "train", ...inputs, "--out", out], {
    cwd: packagePath(),
    stdio: "pipe",
  });
  const rebuilt = readFileSync(join(out, "model.json"));
  const isSame = rebuilt.equals(readFileSync(join(FIRST_CHECKPOINT, "model.json")));
  expect(isSame, "checkpoints/builtin is out of date: see docs/builtin-policy.md").toBe(true);
});
