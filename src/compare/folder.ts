/** The folder of a comparison: who may write to it, and its two files of results. */
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { type FileLock, lockFile } from "../core/file-lock.js";
import { assertUnused } from "../data/folders.js";
import type { Comparison } from "./comparison.js";

const LOCK = "comparison.lock";
const FIGURES = "comparison.json";

/** A slip such as `--out .` must not scatter runs among other files. */
export function claimFolder(folder: string): FileLock {
  if (![LOCK, FIGURES].some((name) => existsSync(join(folder, name)))) assertUnused(folder);
  mkdirSync(folder, { recursive: true });
  return lockFile(join(folder, LOCK), `${folder}: another stp is comparing there`);
}

export async function writeResults(folder: string, comparison: Comparison): Promise<void> {
  await writeFileAtomic(join(folder, FIGURES), `${JSON.stringify(comparison)}\n`);
  // Loaded on use, since ECharts would slow `stp --help` and every refusal.
  const { comparisonSvg } = await import("./plot.js");
  await writeFileAtomic(join(folder, "comparison.svg"), comparisonSvg(comparison));
}
