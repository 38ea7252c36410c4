/** Finds the Lean toolchain that a project needs, or installs it. */
import { existsSync } from "node:fs";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { execa, type Result } from "execa";
import which from "which";
import { RunError } from "../core/errors.js";
import { waitForLock } from "../core/file-lock.js";
import type { Notify } from "../core/notify.js";
import { cachePath } from "../core/paths.js";

export interface Toolchain {
  /** The folder that holds `bin/lean`. */
  prefix: string;
  version: string;
  /** All of `lean --version`, with platform and commit. */
  build: string;
}

/** The variables for running the toolchain's programs. The conda build needs its `bin` on `PATH` to link. */
export function toolchainEnvironment({ prefix }: Toolchain): Record<string, string> {
  return { PATH: [join(prefix, "bin"), process.env.PATH].join(delimiter), LEAN_SYSROOT: prefix };
}

/** A failure is in the result, and is not thrown. */
export function runTool(
  toolchain: Toolchain,
  tool: "lake" | "leanc",
  args: string[],
  cwd: string,
  signal?: AbortSignal,
): Promise<Result<{ all: true; reject: false }>> {
  const options = { cwd, env: toolchainEnvironment(toolchain), cancelSignal: signal };
  return execa(join(toolchain.prefix, "bin", tool), args, { ...options, all: true, reject: false });
}

async function inspect(lean: string, project: string): Promise<Toolchain | undefined> {
  // elan's `lean` picks the toolchain by the working folder.
  const ask = execa({ cwd: project, reject: false });
  const [build, prefix] = [await ask(lean, ["--version"]), await ask(lean, ["--print-prefix"])];
  if (build.failed || prefix.failed) return undefined;
  const version = /version ([^,\s]+)/.exec(build.stdout)?.[1];
  return version === undefined ? undefined : { prefix: prefix.stdout, version, build: build.stdout };
}

async function installWithElan(name: string): Promise<string> {
  const { stdout } = await execa("elan", ["run", "--install", name, "lean", "--print-prefix"]);
  return stdout.split("\n").at(-1)!;
}

function condaPrefix(version: string): string {
  return cachePath(`lean-${version}`);
}

/** A conda prefix cannot be renamed into place, so a file marks it complete. */
function completionMark(version: string): string {
  return join(condaPrefix(version), ".complete");
}

async function installWithConda(installer: string, version: string): Promise<string> {
  const prefix = condaPrefix(version);
  await mkdir(cachePath(), { recursive: true });
  const lock = await waitForLock(`${prefix}.install-lock`);
  try {
    if (!existsSync(completionMark(version))) {
      await rm(prefix, { recursive: true, force: true });
      const options = [
        "--yes",
        "--quiet",
        "--prefix",
        prefix,
        "--override-channels",
        "--channel",
        "conda-forge",
      ];
      await execa(installer, ["create", ...options, `lean4=${version}`]);
      await writeFile(completionMark(version), "");
    }
  } finally {
    lock.close();
  }
  return prefix;
}

/** The toolchain that the `lean-toolchain` file of a Lake project names. */
export async function findToolchain(project: string, notify: Notify): Promise<Toolchain> {
  const name = (await readFile(join(project, "lean-toolchain"), "utf8")).trim();
  const version = name.replace(/^.*:v?|^v/, "");
  const isRelease = /^\d/.test(version);
  const at = (prefix: string): Promise<Toolchain | undefined> =>
    inspect(join(prefix, "bin", "lean"), project);

  const onPath = await inspect("lean", project);
  if (onPath && (onPath.version === version || !isRelease)) return onPath;
  const cached = existsSync(completionMark(version)) ? await at(condaPrefix(version)) : undefined;
  if (cached) return cached;

  const failures: string[] = [];
  for (const installer of ["elan", "micromamba", "mamba", "conda"]) {
    if (!(await which(installer, { nothrow: true }))) continue;
    notify(`Installing Lean ${version} with ${installer}`);
    try {
      const installed = await at(
        await (installer === "elan" ? installWithElan(name) : installWithConda(installer, version)),
      );
      if (installed) return installed;
      failures.push(`${installer} installed a Lean that does not run`);
    } catch (error) {
      const { stderr, message } = error as Error & { stderr?: string };
      failures.push(`${installer} failed: ${(stderr || message).trim().split("\n").slice(-3).join(" ")}`);
    }
  }
  const found = onPath ? `the lean on PATH is ${onPath.version}` : "there is no lean on PATH";
  const remedy =
    "Install elan (https://github.com/leanprover/elan), or micromamba, mamba or conda, and run this again.";
  throw new RunError([`Lean ${version} is needed, and ${found}. ${remedy}`, ...failures].join("\n"));
}
