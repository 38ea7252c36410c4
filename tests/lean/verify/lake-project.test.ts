/** `lean.project`: a user's own Lake project, with a dependency, a tactic and its native library. */
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it, onTestFinished, vi } from "vitest";
import { buildChecker } from "../../../src/lean/build-checker.js";
import { toolchainEnvironment } from "../../../src/lean/toolchain.js";
import { openWorkspace } from "../../../src/lean/workspace.js";
import { quiet } from "../../support/config.js";
import { temporaryFolder } from "../../support/files.js";
import { check, openTestVerifier, verdictsOf } from "../../support/lean.js";

const TOOLCHAIN = "leanprover/lean4:v4.33.0\n";

const PACKAGES = {
  "tools/lakefile.lean": `import Lake
open Lake DSL System
package tools where precompileModules := true
@[default_target] lean_lib Tools
extern_lib answer pkg := do
  let source ← inputTextFile (pkg.dir / "answer.c")
  let object ← buildO (pkg.buildDir / "answer.o") source #[] #["-fPIC"]
  buildStaticLib (pkg.staticLibDir / nameToStaticLib "answer") #[object]`,
  "tools/answer.c": "unsigned stp_test_answer(unsigned half) { return 2 * half; }",
  "tools/Tools.lean": `import Lean
@[extern "stp_test_answer"] opaque doubled (half : UInt32) : UInt32
open Lean Elab Tactic in
elab "guess" half:num : tactic => do
  evalTactic (← \`(tactic| exact ⟨$(quote (doubled half.getNat.toUInt32).toNat), rfl⟩))
macro mods:declModifiers "lemma" name:declId signature:declSig value:declVal : command =>
  \`($mods:declModifiers theorem $name $signature $value)`,
  "app/lean-toolchain": TOOLCHAIN,
  "app/lakefile.toml": `name = "app"\ndefaultTargets = ["App"]\n[[require]]\nname = "tools"\npath = "../tools"\n[[lean_lib]]\nname = "App"`,
  "app/App.lean": `import Tools
def magic := 42
theorem magic_pos : 0 < magic := by decide
axiom size : Nat
inductive Box | mk : Fin size → Box`,
};

it("checks proofs against a built project, and says what to do about one that is not", async () => {
  const project = join(temporaryFolder(PACKAGES), "app");
  const { toolchain } = await openWorkspace(undefined, quiet);
  const build = () =>
    execa(join(toolchain.prefix, "bin", "lake"), ["build"], {
      cwd: project,
      env: toolchainEnvironment(toolchain),
    });
  const claim = "lemma goal : ∃ k, k = magic := by";
  const attempt = async () =>
    check(await openTestVerifier({}, { project }), "import App", claim, " guess 21");

  await expect(attempt()).rejects.toThrow(/is not built.*Run `lake build` there/);
  await build();
  const verifier = await openTestVerifier({}, { project });
  expect(await verdictsOf(verifier, "import App", claim, " guess 21", " guess 20")).toEqual([
    "proved",
    "failed",
  ]);
  const [cited] = await check(verifier, "import App", "theorem goal : 0 < magic := by", " exact magic_pos");
  expect(cited!.premises).toEqual(["magic_pos"]);
  // Lean's own summary of an import's axioms can miss this one.
  expect(await verdictsOf(verifier, "import App", "theorem goal : Box = Box := by", " rfl")).toEqual([
    "forbidden",
  ]);
  expect(await verdictsOf(verifier, "import Absent", claim, " guess 21")).toEqual(["bad-header"]);

  writeFileSync(join(project, "App.lean"), "import Tools\ndef magic := 40");
  await expect(attempt()).rejects.toThrow("has changed since");
  await build();
  expect((await attempt())[0]!.verdict).toBe("failed");
  expect((await openTestVerifier({}, { project })).lean.fingerprint).not.toBe(verifier.lean.fingerprint);

  rmSync(join(project, "lakefile.toml"));
  await expect(attempt()).rejects.toThrow("has no lakefile.toml or lakefile.lean");
}, 600_000);

it("names the remedy for a toolchain that cannot compile the checker", async () => {
  const prefix = temporaryFolder({ "bin/.keep": "" });
  writeFileSync(join(prefix, "bin", "lake"), "#!/bin/sh\necho 'error: unknown constant'\nexit 1", {
    mode: 0o755,
  });
  vi.stubEnv("XDG_CACHE_HOME", temporaryFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(buildChecker({ prefix, version: "4.9.0", build: "old" }, quiet)).rejects.toThrow(
    /Lean 4.9.0 cannot compile .* set verify.kind = "repl".\nerror: unknown constant/,
  );
});
