/** Which files a folder or one of STP's dataset lists stands for. */
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { SHARD_FORMATS } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { unreadable } from "../core/text-file.js";
import { PARQUET_NAME } from "./rows.js";

const TEXT_NAME = /\.(lean|json|jsonl|ndjson|csv|tsv)(\.gz)?$/i;
const NEVER_DATA = /^\.|^(lakefile|readme)\.|^(lake-manifest\.json|lake-packages|node_modules)$/i;
const OWN_MANIFEST = /^\{\s*"formatVersion": \d+,\s*"rows": \d/;

function isOwnManifest(path: string): boolean {
  return (
    basename(path) === "manifest.json" &&
    existsSync(path) &&
    !isFolder(path) &&
    OWN_MANIFEST.test(readFileSync(path, "utf8"))
  );
}

/** A run or an export that lies in the dataset's folder is no part of the dataset. Nor is an export's manifest. */
function isOwnOutput(path: string): boolean {
  const has = (name: string): boolean => existsSync(join(path, name));
  const hasParts = has("manifest.json") && SHARD_FORMATS.some((format) => has(`part-00000.${format}`));
  return has("run.db") || hasParts || [path, join(path, "manifest.json")].some(isOwnManifest);
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Reading it as a file will say what is wrong.
    return false;
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    throw unreadable(folder, error);
  }
}

/** By code unit, which no locale changes. Links are followed, since a Hub download is made of them. */
export function* filesUnder(folder: string, visited = new Set<string>()): Generator<string> {
  const real = realpathSync(folder);
  if (visited.has(real)) return;
  visited.add(real);
  for (const name of namesIn(folder).sort()) {
    if (NEVER_DATA.test(name)) continue;
    const path = join(folder, name);
    if (isOwnOutput(path)) continue;
    if (isFolder(path)) yield* filesUnder(path, visited);
    else if (TEXT_NAME.test(name) || PARQUET_NAME.test(name)) yield path;
  }
}

/** STP's paths start at the root of its checkout, which is some folder above the list. */
export function listedPath(list: string, place: string, path: string): string {
  for (let folder = dirname(resolve(list)); ; folder = dirname(folder)) {
    if (existsSync(resolve(folder, path))) return resolve(folder, path);
    if (folder === dirname(folder)) break;
  }
  if (existsSync(path)) return path;
  const where = isAbsolute(path) ? "" : " in the list's folder, any above it, or the working folder";
  throw new InputError(`${place}: cannot find ${path}${where}`);
}
