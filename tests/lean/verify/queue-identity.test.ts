/** A library's identity follows what was built, and not where, when or on what. */
import { rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it, onTestFinished, vi } from "vitest";
import { toolchainEnvironment } from "../../../src/lean/toolchain.js";
import { nativeOptions } from "../../../src/verify/local-workers.js";
import { identityOf } from "../../../src/verify/queue/identity.js";
import { thisMachine } from "../../../src/verify/queue/machine.js";
import { limitsSchema } from "../../../src/verify/queue/protocol.js";
import { configWith, quiet } from "../../support/config.js";
import { temporaryFolder } from "../../support/files.js";
import { verdictsOf } from "../../support/lean.js";

const LAKEFILE = 'name = "app"\ndefaultTargets = ["App"]\n[[lean_lib]]\nname = "App"';

async function build(project: string, source: string) {
  const { toolchain } = (await nativeOptions(configWith(), quiet)).workspace;
  writeFileSync(join(project, "lakefile.toml"), LAKEFILE);
  writeFileSync(join(project, "App.lean"), source);
  await execa(join(toolchain.prefix, "bin", "lake"), ["build"], {
    cwd: project,
    env: toolchainEnvironment(toolchain),
  });
  return configWith({ lean: { project }, verify: { workers: 1 } });
}

it("is the same for two builds of one source, and changes with a rebuild, which ends a worker", async () => {
  const [here, there] = [temporaryFolder(), temporaryFolder()];
  const ours = await identityOf(await nativeOptions(await build(here, "def magic := 42"), quiet), quiet);
  const config = await build(there, "def magic := 42");
  const machine = await thisMachine(config, quiet);
  expect(await machine.identify()).toEqual(ours);
  expect(ours.library).not.toBe("none");

  const verifier = machine.open({ identity: ours, limits: limitsSchema.parse(config.verify) });
  onTestFinished(() => verifier.close());
  await build(there, "def magic := 43");
  expect(await machine.identify()).toEqual({ ...ours, library: expect.not.stringMatching(ours.library) });
  await expect(verdictsOf(verifier, "import App", "theorem goal : magic = 43 := by", " rfl")).rejects.toThrow(
    "rebuilt in mid-run",
  );
});

it("reads a library once, sees through file times, and ignores the platform", async () => {
  vi.stubEnv("XDG_CACHE_HOME", temporaryFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  const library = temporaryFolder({ "A.olean": "one", "A/B.olean.private": "two", "A.so": "x86" });
  const notify = vi.fn();
  const identify = (platform = "x86_64-unknown-linux-gnu", commit = "abc") => {
    const build = `Lean (version 4.33.0, ${platform}, commit ${commit}, Release)`;
    const toolchain = { prefix: "/toolchain", version: "4.33.0", build };
    const workspace = { toolchain, environment: { LEAN_PATH: library }, fingerprint: "" };
    return identityOf({ workspace, checker: { executable: platform, sourceDigest: "" } }, notify);
  };
  const first = await identify();
  rmSync(join(library, "A.so"));
  expect(await identify("arm64-apple-darwin")).toEqual(first);
  expect(await identify(undefined, "def")).not.toEqual(first);
  expect(notify).toHaveBeenCalledOnce();

  const file = join(library, "A/B.olean.private");
  utimesSync(file, 1, 1);
  expect(await identify()).toEqual(first);
  writeFileSync(file, "six");
  utimesSync(file, 1, 1);
  expect(statSync(file)).toMatchObject({ size: 3, mtimeMs: 1000 });
  expect(await identify()).not.toEqual(first);
});
