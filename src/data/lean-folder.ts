/** Proofs as a folder of Lean files, each of which `lean` accepts by itself. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { digestOf } from "../core/digest.js";
import { fileOf, type Proof, type Theorem } from "../core/theorem.js";
import { createFolder } from "./folders.js";
import { FORMAT_VERSION, type Provenance, writeManifest } from "./shard-folder.js";

const LONGEST_STEM = 100;
/** These mean something to Lake, or to Windows. */
const RESERVED = /^(lakefile|readme|con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** The id itself where that is safe, and distinct on a disk that ignores letter case. */
function stemOf(id: string, taken: Set<string>): string {
  const safe = id
    .replace(/^[.-]|[^\w.-]/gu, "_")
    .replace(RESERVED, "_$&")
    .slice(0, LONGEST_STEM);
  let stem = safe;
  for (let tries = 0; (tries === 0 && safe !== id) || taken.has(stem.toLowerCase()); tries++)
    stem = `${safe}-${digestOf(id, tries).slice(0, 8)}`;
  taken.add(stem.toLowerCase());
  return stem;
}

/** Its manifest says which file has which id. */
export function writeLeanFolder(
  folder: string,
  rows: Iterable<Theorem & Proof & { id: string }>,
  provenance: Provenance,
): Promise<{ rows: number }> {
  return createFolder(folder, async (staging) => {
    const taken = new Set<string>();
    const files: { name: string; id: string }[] = [];
    for (const row of rows) {
      const name = `${stemOf(row.id, taken)}.lean`;
      await writeFile(join(staging, name), `${fileOf(row, row).replace(/^\n+/, "")}\n`);
      files.push({ name, id: row.id });
    }
    const manifest = { formatVersion: FORMAT_VERSION, rows: files.length, files, ...provenance };
    await writeManifest(staging, manifest);
    return manifest;
  });
}
