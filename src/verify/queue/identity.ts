/** What two machines must share to give the same verdicts, whatever their paths, file times and CPUs. */
import { subtle } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, stat } from "node:fs/promises";
import { dirname } from "node:path";
import pMap from "p-map";
import writeFileAtomic from "write-file-atomic";
import { digestOf } from "../../core/digest.js";
import type { Notify } from "../../core/notify.js";
import { cachePath } from "../../core/paths.js";
import { libraryFiles, type Workspace } from "../../lean/workspace.js";
import type { NativeOptions } from "../native/native-verifier.js";
import { type Identity, PROTOCOL_VERSION } from "./protocol.js";

/** Native libraries are left out, since they differ from one CPU to another. */
const PORTABLE_FILES = /\.(olean(\.private|\.server)?|ir)$/;
const FILES_AT_ONCE = 8;

async function stampOf(path: string): Promise<string> {
  const { size, mtimeMs, ctimeMs } = await stat(path);
  return `${path} ${size} ${mtimeMs} ${ctimeMs}`;
}

/** Web Crypto hashes on Node's thread pool, so several cores share the work. */
async function contentDigest(path: string): Promise<string> {
  return Buffer.from(await subtle.digest("SHA-256", await readFile(path))).toString("hex");
}

/** Lake's `.hash` files can be stale or absent, so the contents are read: once, until a file is touched. */
async function libraryDigest(workspace: Workspace, notify: Notify): Promise<string> {
  const files = libraryFiles(workspace, PORTABLE_FILES);
  if (files.length === 0) return "none";
  const stamps = await pMap(files, ({ path }) => stampOf(path), { concurrency: FILES_AT_ONCE });
  const memo = cachePath("libraries", digestOf(stamps));
  if (existsSync(memo)) return readFile(memo, "utf8");
  notify(`Reading the library's ${files.length} built files (once for each build)`);
  const contents = await pMap(files, async ({ name, path }) => [name, await contentDigest(path)], {
    concurrency: FILES_AT_ONCE,
  });
  const digest = digestOf(contents);
  await mkdir(dirname(memo), { recursive: true });
  await writeFileAtomic(memo, digest);
  return digest;
}

export async function identityOf(
  { workspace, checker }: Pick<NativeOptions, "workspace" | "checker">,
  notify: Notify,
): Promise<Identity> {
  const { version, build } = workspace.toolchain;
  return {
    version,
    commit: /commit (\w+)/.exec(build)?.[1] ?? "unknown",
    library: await libraryDigest(workspace, notify),
    checker: digestOf(checker.sourceDigest, PROTOCOL_VERSION),
  };
}

const PART_NAMES: Record<keyof Identity, string> = {
  version: "Lean",
  commit: "Lean's commit",
  library: "the built library (lean.project)",
  checker: "stp's checker",
};

/** A phrase for each part that differs. */
export function differences(here: Identity, there: Identity): string[] {
  return (Object.keys(PART_NAMES) as (keyof Identity)[])
    .filter((part) => here[part] !== there[part])
    .map(
      (part) =>
        `${PART_NAMES[part]} is ${here[part].slice(0, 12)} here and ${there[part].slice(0, 12)} there`,
    );
}
