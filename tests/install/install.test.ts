/** stp as a user installs it, away from the checkout, where ONNX Runtime's install step fails. It needs the npm registry. */
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, it } from "vitest";
import { packagePath } from "../../src/core/paths.js";
import { temporaryFolder } from "../support/files.js";

const MINUTES = 60_000;

/** Offline, better-sqlite3 would be compiled anew for each install. The checkout's build stands in for its download. */
async function installEnvironment() {
  const [prebuilds, sqlite] = [temporaryFolder(), packagePath("node_modules", "better-sqlite3")];
  const { version } = JSON.parse(readFileSync(join(sqlite, "package.json"), "utf8"));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  await execa("tar", ["-czf", join(prebuilds, name), "build/Release/better_sqlite3.node"], { cwd: sqlite });
  return {
    npm_config_better_sqlite3_local_prebuilds: prebuilds,
    ONNXRUNTIME_NODE_INSTALL: "no-such-provider",
  };
}

async function expectWorking(installed: string, program: string) {
  expect(existsSync(join(installed, "onnxruntime-node"))).toBe(false);
  const empty = temporaryFolder();
  const stp = (command: string) => execa(program, command.split(" "), { cwd: empty });
  await stp(
    "init --set dataset.perIteration=12 --set prove.samples=8 --set run.iterations=2 --set reward.conjectureMaxPassRate=0.9",
  );
  await stp("run --config stp.toml --run runs/first");
  const { proved, iterations } = JSON.parse((await stp("status --run runs/first --json")).stdout);
  expect(proved).toBeGreaterThan(0);
  // So the matching ran without the runtime.
  expect(iterations[1].funnel.rewarded).toBeGreaterThan(0);
  await stp("report --run runs/first");
  expect(readFileSync(join(empty, "stp-report.html"), "utf8")).toContain("Cumulative pass rate");
  await expect(stp("eval --set policy.kind=onnx --set policy.model=any")).rejects.toThrow(
    "onnxruntime-node does not load",
  );
}

it(
  "works from npm pack, as a global command",
  async () => {
    const prefix = temporaryFolder();
    // The build is fresh, and other tests may be running from it.
    await execa("npm", ["pack", "--ignore-scripts", "--pack-destination", prefix], { cwd: packagePath() });
    const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
    const options = { cwd: prefix, env: await installEnvironment() };
    await execa("npm", ["install", "--global", "--prefix", prefix, `./stp-${version}.tgz`], options);
    await expectWorking(
      join(prefix, "lib", "node_modules", "stp", "node_modules"),
      join(prefix, "bin", "stp"),
    );
  },
  10 * MINUTES,
);

it(
  "works from a git URL, as a command and as a typed library",
  async () => {
    const project = temporaryFolder({ "package.json": '{ "type": "module" }' });
    const run = execa({ cwd: project, env: await installEnvironment() });
    await run("npm", ["install", `git+${pathToFileURL(packagePath()).href.replace(/\/$/, "")}`]);
    const modules = join(project, "node_modules");
    await expectWorking(modules, join(modules, ".bin", "stp"));

    cpSync(join(modules, "stp", "examples", "own-policy.js"), join(project, "own-policy.js"));
    expect((await run("node", ["own-policy.js", "own"])).stdout).toMatch(
      /^iteration 0: \d+ proved\niteration 1: [1-9]\d* proved$/,
    );
    expect(existsSync(join(project, "own", "checkpoints", "iteration-0001", "weights.json"))).toBe(true);
    const exported = await run("node", [
      "--input-type=module",
      "--eval",
      'console.log(...Object.keys(await import("stp")))',
    ]);
    expect(exported.stdout).toBe("evaluate selfPlay");

    writeFileSync(
      join(project, "typed.ts"),
      `import { type Embedder, type Policy, selfPlay, type Trainer, type Verifier } from "stp";
     declare const parts: { policy: Policy; embedder: Embedder; verifier: Verifier; trainer: Trainer };
     export const rate: number = (await selfPlay({ run: "a", settings: { prove: { samples: 4 } }, ...parts }))[0].cumulativePassRate;
     export const texts: (...request: Parameters<Policy["conjecture"]>) => Promise<string[]> = parts.policy.conjecture;
     export const start = (refute?: boolean) => selfPlay({ run: "a", settings: { additions: { refute } } });
     // @ts-expect-error: there is no such setting
     await selfPlay({ run: "a", settings: { prove: { sample: 4 } } });
     // @ts-expect-error: a policy has to prove
     await selfPlay({ run: "a", policy: { load: async () => {} } });`,
    );
    const strict = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts"];
    await run(packagePath("node_modules", ".bin", "tsc"), strict);
  },
  10 * MINUTES,
);
