/** A Lake project's tactics run as machine code, which is kept in the cache folder. */
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it, onTestFinished, vi } from "vitest";
import { compileTactics } from "../../../src/lean/compile-tactics.js";
import { toolchainEnvironment } from "../../../src/lean/toolchain.js";
import { importSetup, openWorkspace } from "../../../src/lean/workspace.js";
import { nativeOptions } from "../../../src/verify/local-workers.js";
import { NativeVerifier } from "../../../src/verify/native/native-verifier.js";
import { RetryingVerifier } from "../../../src/verify/retrying-verifier.js";
import { configWith, quiet } from "../../support/config.js";
import { temporaryFolder } from "../../support/files.js";
import { check, verdictsOf } from "../../support/lean.js";

const FILES = {
  "lean-toolchain": "leanprover/lean4:v4.33.0\n",
  "lakefile.toml": `name = "app"\ndefaultTargets = ["App"]\n[[lean_lib]]\nname = "App"`,
  // No tactic calls this module, so it is interpreted, its initializer too.
  "App/Theory.lean": "initialize offset : IO.Ref Nat ← IO.mkRef 1\ntheorem two_pos : 0 < 2 := by decide",
  // The interpreter cannot call an `extern` function unless its module is compiled.
  "App/Numbers.lean": `@[extern "lean_nat_add"] opaque plus (a b : @& Nat) : Nat
def double (n : Nat) := plus n n
initialize bonus : IO.Ref Nat ← IO.mkRef 0`,
  "App.lean": `import Lean
import App.Theory
import App.Numbers
open Lean Elab Tactic
elab "twice" half:num : tactic => do
  evalTactic (← \`(tactic| exact ⟨$(quote (double half.getNat + (← bonus.get))), rfl⟩))
elab "hashing" rounds:num : tactic => do
  let mut state : UInt64 := 1
  for _ in [0:rounds.getNat] do state := state * 31 + 7
  if state == 0 then throwError "unlucky"
elab "plainly" : tactic => do evalTactic (← \`(tactic| exact ⟨42, rfl⟩))`,
};

const HEADER = "import App\n#eval offset.get";
const CLAIM = "theorem goal : ∃ k, k = 42 := by";
const PROOFS = [" twice 21", " twice 20", " plainly"];
const COMPILED = ["proved", "failed", "proved"];
const INTERPRETED = ["failed", "failed", "proved"];

function stampsIn(folder: string) {
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return names.map((name) => `${name} ${statSync(join(folder, name)).mtimeMs}`);
}

it("compiles what tactics need, once, and goes on without it where it cannot", async () => {
  const project = temporaryFolder(FILES);
  const options = await nativeOptions(configWith(), quiet);
  const { toolchain } = options.workspace;
  const build = () =>
    execa(join(toolchain.prefix, "bin", "lake"), ["build"], {
      cwd: project,
      env: toolchainEnvironment(toolchain),
    });
  await build();
  let workspace = await openWorkspace(project, quiet);
  const [cache, usualCache] = [temporaryFolder(), process.env.XDG_CACHE_HOME];
  vi.stubEnv("XDG_CACHE_HOME", cache);
  onTestFinished(() => void vi.unstubAllEnvs());

  const attempt = async (verify = {}) => {
    const notices: string[] = [];
    const { verify: settings } = configWith({ verify });
    const notify = (notice: string) => void notices.push(notice);
    const verifier = new RetryingVerifier(
      new NativeVerifier({ ...options, workspace, settings, workers: 2, notify }),
    );
    const [verdicts] = await Promise.all([
      verdictsOf(verifier, HEADER, CLAIM, ...PROOFS),
      verdictsOf(verifier, HEADER, CLAIM, PROOFS[2]!),
    ]).finally(() => verifier.close());
    return { verdicts, notices };
  };
  const notice = (pattern: RegExp) => [expect.stringMatching(pattern)];

  expect(await attempt({ compileTactics: false })).toEqual({ verdicts: INTERPRETED, notices: [] });
  vi.stubEnv("LEAN_CC", join(cache, "absent"));
  expect(await attempt()).toEqual({
    verdicts: INTERPRETED,
    notices: [...notice(/^Compiling/), ...notice(/not compiled, so checking is slower: .*absent/)],
  });
  vi.stubEnv("LEAN_CC", undefined);

  const before = stampsIn(project);
  expect(await attempt()).toEqual({ verdicts: COMPILED, notices: notice(/^Compiling .* 2 modules/) });
  expect(await attempt()).toEqual({ verdicts: COMPILED, notices: [] });
  expect(stampsIn(project)).toEqual(before);

  // Compiled, the loop allocates nothing. Interpreted, the longer one is over the limit.
  const verifier = new NativeVerifier({ ...options, workspace });
  const loops = [1000, 1_000_000].map((rounds) => ` hashing ${rounds}; plainly`);
  const limited = await check(
    verifier,
    HEADER,
    `set_option maxHeartbeats 1000 in\n${CLAIM}`,
    ...loops,
  ).finally(() => verifier.close());
  expect(limited).toMatchObject([
    { verdict: "proved" },
    { verdict: "failed", message: expect.stringMatching(/^line 2: .*heartbeats/) },
  ]);

  const rebuildWith = async (numbers: string) => {
    writeFileSync(join(project, "App/Numbers.lean"), numbers);
    await build();
    vi.stubEnv("XDG_CACHE_HOME", usualCache);
    workspace = await openWorkspace(project, quiet);
    vi.stubEnv("XDG_CACHE_HOME", cache);
  };
  await rebuildWith(FILES["App/Numbers.lean"].replace("mkRef 0", "mkRef 2"));
  expect(await attempt()).toEqual({
    verdicts: ["failed", "proved", "proved"],
    notices: notice(/^Compiling .* 1 module/),
  });

  const setup = await importSetup(workspace, "import App");
  const library = (await compileTactics(workspace, setup, quiet, new AbortController().signal))!;
  writeFileSync(library, "damaged");
  expect(await attempt()).toEqual({ verdicts: INTERPRETED, notices: notice(/not compiled.*error loading/) });

  await rebuildWith(`${FILES["App/Numbers.lean"]}\ndef answer : Nat := sorry`);
  expect(await attempt()).toEqual({
    verdicts: INTERPRETED,
    notices: [...notice(/^Compiling/), ...notice(/not compiled.*sorry/s)],
  });
}, 600_000);
