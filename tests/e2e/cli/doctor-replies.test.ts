/** What `stp doctor` says of a served model's replies. */
import { join } from "node:path";
import { writeFileSync } from "node:fs";
import { stringify } from "smol-toml";
import { expect, it } from "vitest";
import { stp } from "../../support/files.js";
import { block, servedRun } from "../../support/served.js";

it("shows the verdicts, the commonest error and a reply, and fails where the replies are unusable", async () => {
  const { folder, served, script } = await servedRun((statement, index) =>
    index === 0
      ? { content: "<think>So", isCutOff: true }
      : block(`${statement} ${index === 1 ? "omega" : "exact absent"}`),
  );
  writeFileSync(join(folder, "set.lean"), "theorem t (a : Nat) : a ≤ a + 1 := sorry");
  writeFileSync(
    join(folder, "stp.toml"),
    stringify({ ...served, prove: { samples: 4 }, verify: { workers: 1 } }),
  );
  const doctor = () => stp(folder, "doctor --config stp.toml --dataset set.lean");

  const healthy = await doctor();
  expect(healthy.exitCode, healthy.stdout).toBe(0);
  expect(healthy.stdout).toContain("1 proved, 1 cut off, 0 with no proof");
  expect(healthy.stdout).toMatch(
    /The commonest error, in 2: Unknown identifier `absent`\n +One reply:\n +```lean4\n +theorem t/,
  );

  script.answer = (statement) => block(`${statement}\n  intros,\n  linarith,`);
  const broken = await doctor();
  expect(broken.exitCode).toBe(1);
  expect(broken.stdout).toMatch(/policy +FAILED: [^]*Lean 3[^]*intros,/);
});
