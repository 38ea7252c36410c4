/** `stp prove`, with no settings and so the built-in policy. */
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { toolchainEnvironment } from "../../../src/lean/toolchain.js";
import { openWorkspace } from "../../../src/lean/workspace.js";
import { quiet } from "../../support/config.js";
import { stp, temporaryFolder } from "../../support/files.js";
import { leanSays } from "../../support/prove.js";

const EASY = "theorem easy (a b : Nat) (h : a < b) : a + 1 ≤ b := by\n  sorry\n";

test("prove prints the file, and lists what is left with Lean's reason", async () => {
  const rest = "theorem wrong : 1 = 2 := sorry";
  const folder = temporaryFolder({ "A.lean": EASY + rest });
  const { stdout, stderr, exitCode } = await stp(folder, "prove A.lean --samples 8 --workers 1");
  expect(stdout.startsWith(EASY.replace("sorry\n", "")) && stdout.endsWith(`\n${rest}`)).toBe(true);
  expect(stdout.match(/sorry/g)).toHaveLength(1);
  expect(stderr).toMatch(/^A\.lean:3:25: left open: no proof in 8 samples[^]*⊢[^]*^Closed 1 of 2 holes\.$/m);
  expect(exitCode).toBe(0);
  expect(readFileSync(join(folder, "A.lean"), "utf8")).toBe(EASY + rest);
});

test("prove finds the file's Lake project, with its modules and options", async () => {
  const folder = temporaryFolder({
    "app/lakefile.toml": 'name = "app"\n[[lean_lib]]\nname = "App"\nleanOptions = { autoImplicit = false }',
    "app/App/Basic.lean": "abbrev Count := Nat\n@[simp] theorem open_claim (n : Nat) : n * n = 7 := sorry",
    "app/App/Work.lean": `import App.Basic\n${EASY.replace("Nat", "Count")}example (n : Nat) : n * n = 7 := sorry\nexample : k = k := rfl`,
  });
  const command = "prove app/App/Work.lean --out Done.lean --samples 16 --workers 1";
  expect(await stp(folder, command)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("lake build"),
  });
  const [project, { toolchain }] = [join(folder, "app"), await openWorkspace(undefined, quiet)];
  await execa(join(toolchain.prefix, "bin", "lake"), ["build", "App.Basic"], {
    cwd: project,
    env: toolchainEnvironment(toolchain),
  });
  const { stdout, stderr } = await stp(folder, `${command} --set verify.compileTactics=false`);
  expect(stdout).toBe("");
  expect(stderr).toMatch(/:4:33: left open[^]*:5:10: Unknown identifier `k`[^]*Closed 1 of 2/);
  expect(await leanSays(join(folder, "Done.lean"), project)).toMatch(
    /^[^\n]*: warning: declaration uses `sorry`$/,
  );
});

test.each([
  ["A.lean --out Link.lean", "is the input, which is never changed"],
  ["A.lean --out absent/B.lean", "--out absent/B.lean: no such file"],
  ["Absent.lean", "Absent.lean: no such file"],
  ["Latin.lean", "Latin.lean: not UTF-8"],
  ["Mac.lean", "Mac.lean: a line ends in a bare CR"],
  ["Imports.lean", "unknown module prefix 'Absent'"],
])("prove %s is refused", async (words, message) => {
  const folder = temporaryFolder({
    "A.lean": EASY,
    "Latin.lean": Buffer.from("-- é\n", "latin1"),
    "Mac.lean": EASY.replaceAll("\n", "\r"),
    "Imports.lean": `import Absent\n${EASY}`,
  });
  symlinkSync("A.lean", join(folder, "Link.lean"));
  expect(await stp(folder, `prove ${words}`)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});
