/** `stp extract`. */
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { openWorkspace } from "../../../src/lean/workspace.js";
import { quiet } from "../../support/config.js";
import { readJsonLines, stp, temporaryFolder } from "../../support/files.js";

const LIBRARY = `namespace Demo
local notation "two" => 2
/-- A doc comment, with theorem decoy : False := sorry in it. -/
@[simp] theorem first (a : Nat) : let b := a; b + two = two + a := by
  intro b
  exact Nat.add_comm b 2
section
open List
private theorem inner : reverse [0] = [0] := rfl
end
def helper := 1
theorem second (a : Nat) : a + 3 = 3 + a := Nat.add_comm a 3
theorem equations : ∀ a : Nat, a = a
  | _ => rfl
end Demo`;

it("makes rows for both roles from the user's library, which `stp train` takes", async () => {
  const folder = temporaryFolder({
    "lakefile.toml": 'name = "demo"\ndefaultTargets = ["Demo"]\n[[lean_lib]]\nname = "Demo"',
    "Demo.lean": LIBRARY,
  });
  await execa("lake", ["build"], { cwd: folder, env: (await openWorkspace(undefined, quiet)).environment });
  expect((await stp(folder, "extract Demo --set lean.project=. --out rows")).stdout).toBe(
    "Wrote 3 prover and 2 conjecturer rows from 1 modules to rows",
  );
  const [first, inner, second, pair] = readJsonLines(join(folder, "rows", "part-00000.jsonl"));
  expect(first).toMatchObject({
    id: "Demo.first",
    statement: "theorem first (a : Nat) : let b := a; b + two = two + a := by",
    target: "\n  intro b\n  exact Nat.add_comm b 2",
  });
  const scope = 'namespace Demo\nlocal notation "two" => 2';
  expect([inner.header, second.header, second.target]).toEqual([
    `${scope}\nopen List`,
    scope,
    " Nat.add_comm a 3",
  ]);
  expect(pair).toMatchObject({
    role: "conjecturer",
    seed_id: "Demo.first",
    id: "Demo.second",
    seed_lemma: "Nat.add_comm",
  });
  expect((await stp(folder, "train --initial rows --out model")).stdout).toContain("Trained on 5 rows");
});

it("reads Lean's own library, and names a module that is not there", async () => {
  const folder = temporaryFolder();
  await stp(folder, "extract Init.Data.Nat.Gcd --out rows");
  const rows = readJsonLines(folder, "rows", "part-00000.jsonl");
  expect(rows).toContainEqual(expect.objectContaining({ role: "prover", id: "Nat.gcd_comm" }));
  expect(rows).toContainEqual(expect.objectContaining({ role: "conjecturer", seed_lemma: "Nat.gcd_comm" }));
  expect(await stp(folder, "extract Init.Absent --out none")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Init.Absent: no such module"),
  });
});
