/** Compiles the native checker, once for each toolchain, into the user's cache folder. */
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { digestOf } from "../core/digest.js";
import { RunError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { cachePath, packagePath } from "../core/paths.js";
import { runTool, type Toolchain } from "./toolchain.js";

export interface Checker {
  executable: string;
  sourceDigest: string;
}

const SOURCES = packagePath("lean-project");

async function sourceFiles(): Promise<string[]> {
  const inFolder = async (folder: string): Promise<string[]> =>
    (await readdir(join(SOURCES, folder))).sort().map((file) => join(folder, file));
  return ["lakefile.lean", ...(await inFolder("c")), ...(await inFolder("StpChecker"))];
}

async function compile(toolchain: Toolchain, files: string[], executable: string): Promise<void> {
  await mkdir(cachePath("checkers"), { recursive: true });
  const folder = await mkdtemp(cachePath("checkers", "build-"));
  try {
    for (const file of files) await cp(join(SOURCES, file), join(folder, file));
    const { failed, all = "" } = await runTool(toolchain, "lake", ["build"], folder);
    if (failed) {
      const pinned = (await readFile(join(SOURCES, "lean-toolchain"), "utf8")).trim();
      const errors = all.split("\n").filter((line) => line.startsWith("error"));
      throw new RunError(
        `Lean ${toolchain.version} cannot compile the native checker, which is written for ${pinned}. ` +
          `Move the project to that toolchain, or set verify.kind = "repl".\n${errors.slice(0, 3).join("\n")}`,
      );
    }
    await rename(join(folder, ".lake", "build", "bin", "stp-checker"), executable);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

export async function buildChecker(toolchain: Toolchain, notify: Notify): Promise<Checker> {
  const files = await sourceFiles();
  const sourceDigest = digestOf(
    await Promise.all(files.map((file) => readFile(join(SOURCES, file), "utf8"))),
  );
  const executable = cachePath("checkers", `stp-checker-${digestOf(sourceDigest, toolchain).slice(0, 16)}`);
  if (!existsSync(executable)) {
    notify(`Building the checker for Lean ${toolchain.version} (once; about a minute)`);
    await compile(toolchain, files, executable);
  }
  return { executable, sourceDigest };
}
