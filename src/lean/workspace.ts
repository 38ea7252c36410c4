/** Where Lean runs: a toolchain, and the libraries of the user's Lake project if there is one. */
import { existsSync, readdirSync, statSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { digestOf } from "../core/digest.js";
import { InputError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { packagePath } from "../core/paths.js";
import { findToolchain, runTool, type Toolchain, toolchainEnvironment } from "./toolchain.js";

export interface Workspace {
  toolchain: Toolchain;
  project?: string;
  /** All that a worker sees of the environment, so that no key of the user's reaches it. */
  environment: Record<string, string>;
  /** Changes when the toolchain does, or when a library is rebuilt. */
  fingerprint: string;
}

/** The compiled code that some imports bring with them. */
export interface NativeLibraries {
  dynlibs: string[];
  /** In Lake's own form, which Lean reads. */
  plugins: { path: string }[];
}

export type LeanOptions = Record<string, boolean | number | string>;

/** What Lake knows of some imports. */
export interface ImportSetup extends NativeLibraries {
  /** The C of each library module that they reach. */
  emittedC: string[];
  /** The lakefile's `leanOptions` for the importing file. */
  options: LeanOptions;
}

export function pluginPaths({ plugins }: NativeLibraries): string[] {
  return plugins.map((plugin) => plugin.path);
}

export const LAKE_FILES = ["lakefile.toml", "lakefile.lean"];

const LAKE_VARIABLES = [
  "PATH",
  "LEAN_PATH",
  "LEAN_SRC_PATH",
  "LEAN_SYSROOT",
  "LD_LIBRARY_PATH",
  "DYLD_LIBRARY_PATH",
];

/** Lake's exit status when `--no-build` finds something to build. */
const LAKE_OUT_OF_DATE = 3;

async function lake(toolchain: Toolchain, project: string, args: string[]): Promise<string> {
  const { failed, exitCode, stdout, stderr } = await runTool(toolchain, "lake", args, project);
  if (!failed) return stdout;
  const problem = exitCode === LAKE_OUT_OF_DATE ? "is not built, or has changed since" : "does not load";
  throw new InputError(`lean.project: ${project} ${problem}. Run \`lake build\` there.\n${stderr}`.trim());
}

/** The built files of the project and its dependencies, in the order that Lean searches them. */
export function libraryFiles(
  { toolchain, environment }: Pick<Workspace, "toolchain" | "environment">,
  kinds: RegExp,
): { name: string; path: string }[] {
  const folders = (environment.LEAN_PATH ?? "")
    .split(delimiter)
    .filter((folder) => !folder.startsWith(toolchain.prefix) && existsSync(folder));
  return folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: "utf8" })
      .filter((name) => kinds.test(name))
      .sort()
      .map((name) => ({ name, path: join(folder, name) })),
  );
}

/** Whether a module of this name is built, in the toolchain or a library. */
export function hasModule({ toolchain, environment }: Workspace, name: string): boolean {
  const folders = [join(toolchain.prefix, "lib", "lean"), ...(environment.LEAN_PATH?.split(delimiter) ?? [])];
  const parts = name.split(".");
  return !/[/\\\0]/.test(name) && folders.some((folder) => existsSync(`${join(folder, ...parts)}.olean`));
}

export async function openWorkspace(project: string | undefined, notify: Notify): Promise<Workspace> {
  if (project === undefined) {
    const toolchain = await findToolchain(packagePath("lean-project"), notify);
    return {
      toolchain,
      environment: toolchainEnvironment(toolchain),
      fingerprint: digestOf(toolchain.build),
    };
  }
  if (!LAKE_FILES.some((file) => existsSync(join(project, file)))) {
    throw new InputError(`lean.project: ${project} has no lakefile.toml or lakefile.lean`);
  }
  const pinned = existsSync(join(project, "lean-toolchain"));
  const toolchain = await findToolchain(pinned ? project : packagePath("lean-project"), notify);
  const variables = (await lake(toolchain, project, ["env"])).split("\n").map((line) => line.split(/=(.*)/s));
  const environment = Object.fromEntries(
    variables.filter(([name]) => LAKE_VARIABLES.includes(name!)),
  ) as Record<string, string>;
  const stamps = libraryFiles({ toolchain, environment }, /\.(olean(\.private)?|so|dylib)$/).map(
    ({ name, path }) => {
      const { size, mtimeMs } = statSync(path);
      return `${name} ${size} ${mtimeMs}`;
    },
  );
  return { toolchain, project, environment, fingerprint: digestOf(toolchain.build, stamps) };
}

/** Lake builds `lib/lean/A/B.olean` and `ir/A/B.c` in one folder. */
function emittedCOf(olean: string): string {
  return olean.replace(/^(.*)\/lib\/lean\//, "$1/ir/").replace(/olean$/, "c");
}

const NO_SETUP: ImportSetup = { dynlibs: [], plugins: [], emittedC: [], options: {} };

/** Asks Lake what a file needs, as an editor does. Refuses imports that are not built. */
export async function fileSetup({ toolchain, project }: Workspace, file: string): Promise<ImportSetup> {
  if (project === undefined) return NO_SETUP;
  const setup = await lake(toolchain, project, ["setup-file", "--no-build", resolve(file)]);
  const { dynlibs, plugins, options, importArts } = JSON.parse(setup) as Omit<ImportSetup, "emittedC"> & {
    importArts: Record<string, string[][]>;
  };
  const emittedC = Object.values(importArts).map((artifacts) => emittedCOf(artifacts[0]![0]!));
  return { dynlibs, plugins, emittedC, options };
}

/** The same for these `import` lines alone. */
export async function importSetup(workspace: Workspace, imports: string): Promise<ImportSetup> {
  if (workspace.project === undefined) return NO_SETUP;
  const folder = await mkdtemp(join(tmpdir(), "stp-imports-"));
  try {
    const file = join(folder, "Imports.lean");
    await writeFile(file, imports);
    return await fileSetup(workspace, file);
  } finally {
    await rm(folder, { recursive: true });
  }
}
