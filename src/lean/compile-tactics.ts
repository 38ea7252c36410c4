/** Compiles a library's tactics, which Lean would otherwise interpret, into the user's cache folder. */
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, rm, symlink, writeFile } from "node:fs/promises";
import { availableParallelism, freemem } from "node:os";
import { join } from "node:path";
import pMap from "p-map";
import { closing } from "../core/closing.js";
import { digestOf } from "../core/digest.js";
import { waitForLock } from "../core/file-lock.js";
import type { Notify } from "../core/notify.js";
import { cachePath } from "../core/paths.js";
import {
  type EmittedModule,
  initializerOf,
  missingInitializers,
  neededByTactics,
  readEmittedModule,
  withSparedHeartbeats,
} from "./emitted-c.js";
import { runTool, type Toolchain } from "./toolchain.js";
import { type ImportSetup, pluginPaths, type Workspace } from "./workspace.js";

/** Without `LEAN_EXPORTING` the interpreter would find no symbol. */
const FLAGS = ["-Og", "-DNDEBUG", "-DLEAN_EXPORTING", "-fno-semantic-interposition", "-w"];
/** Raise it when what is added to the C changes. */
const FORMAT = 1;
const BYTES_PER_COMPILER = 2 ** 30;
const PROGRESS_MS = 30_000;

interface Build {
  toolchain: Toolchain;
  /** One for each toolchain and choice of flags. */
  folder: string;
  notify: Notify;
  signal: AbortSignal;
}

/** The output appears whole or not at all, so a build that was stopped goes on where it was. */
async function leanc({ toolchain, folder, signal }: Build, output: string, args: string[]): Promise<void> {
  const command = [...FLAGS, "-o", `${output}.part`, ...args];
  const { failed, stderr, shortMessage } = await runTool(toolchain, "leanc", command, folder, signal);
  if (failed)
    throw new Error(
      stderr.split("\n").find((line) => /\w/.test(line) && !line.includes("warning:")) ?? shortMessage,
    );
  await rename(join(folder, `${output}.part`), join(folder, output));
}

function objectOf({ digest }: EmittedModule): string {
  return `${digest}.o`;
}

async function compileObjects(build: Build, modules: readonly EmittedModule[]): Promise<void> {
  const missing = modules.filter((module) => !existsSync(join(build.folder, objectOf(module))));
  if (missing.length === 0) return;
  build.notify(
    `Compiling the library's tactics: ${missing.length} ${missing.length === 1 ? "module" : "modules"} (once; they are kept in ${build.folder})`,
  );
  let done = 0;
  const progress = setInterval(
    () => build.notify(`Compiled ${done} of ${missing.length} modules`),
    PROGRESS_MS,
  );
  const concurrency = Math.max(
    1,
    Math.min(availableParallelism(), Math.floor(freemem() / BYTES_PER_COMPILER)),
  );
  await pMap(
    missing,
    async (module) => {
      const source = join(build.folder, `${module.digest}.c`);
      await writeFile(source, withSparedHeartbeats(await readFile(module.path, "utf8")));
      await leanc(build, objectOf(module), ["-c", source]).finally(() => rm(source));
      done++;
    },
    { concurrency },
  ).finally(() => clearInterval(progress));
}

/** Leaves out what Lake has compiled already, which must not be initialized twice. */
async function modulesToCompile(setup: ImportSetup): Promise<EmittedModule[]> {
  const precompiled = await Promise.all(
    [...setup.dynlibs, ...pluginPaths(setup)].map((path) => readFile(path)),
  );
  const modules = await pMap(setup.emittedC, readEmittedModule, { concurrency: 4 });
  return neededByTactics(modules).filter(
    (module) => !precompiled.some((library) => library.includes(`${initializerOf(module)}\0`)),
  );
}

/** Returns the library's name, which stands for its contents. */
async function compileLibrary(build: Build, modules: readonly EmittedModule[]): Promise<string> {
  const objects = modules.map(objectOf).sort();
  const library = `${digestOf(objects)}.so`;
  if (existsSync(join(build.folder, library))) return library;
  await compileObjects(build, modules);
  await writeFile(join(build.folder, "initializers.c"), missingInitializers(modules));
  await leanc(build, library, ["-shared", "initializers.c", ...objects]);
  return library;
}

/** The path of a shared library for these imports, or nothing if they have no tactic to compile. */
export async function compileTactics(
  { toolchain, fingerprint }: Workspace,
  setup: ImportSetup,
  notify: Notify,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (setup.emittedC.length === 0) return undefined;
  const folder = cachePath("tactics", digestOf(toolchain, FLAGS, FORMAT).slice(0, 16));
  // Reading all of Mathlib's C takes a while, so a link remembers what it came to.
  const link = join(folder, `${digestOf(fingerprint, setup)}.link`);
  if (existsSync(link)) return link;
  const modules = await modulesToCompile(setup);
  if (modules.length === 0) return undefined;
  await mkdir(folder, { recursive: true });
  const lock = await waitForLock(join(folder, "lock"), signal, () =>
    notify("Waiting for another process to compile the library's tactics"),
  );
  await closing(lock, async () => {
    const library = await compileLibrary({ toolchain, folder, notify, signal }, modules);
    if (!existsSync(link)) await rm(link, { force: true }).then(() => symlink(library, link));
  });
  return link;
}
