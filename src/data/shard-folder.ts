/** A folder of shards: numbered files in each format, and a manifest. */
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { SHARD_FORMATS, type ShardFormat } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { sum } from "../core/format.js";
import { readText, unreadable } from "../core/text-file.js";
import { createFolder } from "./folders.js";
import { parseJson, parseRow } from "./rows.js";
import { type Columns, type ColumnType, encodeRows } from "./shard-formats.js";

export const FORMAT_VERSION = 1;

export interface ShardLayout {
  formats: readonly ShardFormat[];
  maxRows: number;
  signal?: AbortSignal;
  /** Moves the finished files, and says so in the manifest. */
  arrange?: (folder: string, manifest: Manifest, columns: Record<string, ColumnType>) => Promise<void>;
}

/** What the manifest says of where the rows came from. */
export interface Provenance {
  content: string;
  leanVersion: string;
  settings: object;
}

const manifestSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  rows: z.int(),
  rowsByRole: z.record(z.string(), z.int()),
  files: z.array(
    z.object({
      name: z.string(),
      format: z.enum(SHARD_FORMATS),
      rows: z.int(),
      bytes: z.int(),
      sha256: z.string(),
    }),
  ),
});

export type Manifest = z.infer<typeof manifestSchema> & Partial<Provenance>;

/** A part is held in memory while it is encoded, so long rows end it before it has `maxRows`. */
const MAX_PART_CHARACTERS = 50_000_000;

function characters(value: unknown): number {
  if (typeof value === "string") return value.length;
  return typeof value === "object" ? sum(Object.values(value ?? {}).map(characters)) : 0;
}

export function writeManifest(folder: string, manifest: object): Promise<void> {
  return writeFile(join(folder, "manifest.json"), `${JSON.stringify(manifest, null, 2)}\n`);
}

/** At least one part, so that an empty shard still has a file. */
function* partsOf<Row extends object>(rows: Iterable<Row>, size: number): Generator<Row[]> {
  const part: Row[] = [];
  let held = 0;
  for (const row of rows) {
    if (part.length === size || held >= MAX_PART_CHARACTERS) {
      yield part.splice(0);
      held = 0;
    }
    part.push(row);
    held += characters(row);
  }
  yield part;
}

export function writeShardFolder<Row extends { id: string; role?: string }>(
  folder: string,
  rows: Iterable<Row>,
  columns: Columns<Row>,
  { formats, maxRows, arrange, signal }: ShardLayout,
  provenance?: Provenance,
): Promise<Manifest> {
  return createFolder(folder, async (staging) => {
    const manifest: Manifest = {
      formatVersion: FORMAT_VERSION,
      rows: 0,
      rowsByRole: {},
      files: [],
      ...provenance,
    };
    let number = 0;
    for (const part of partsOf(rows, maxRows)) {
      for (const format of new Set(formats)) {
        const name = `part-${String(number).padStart(5, "0")}.${format}`;
        const bytes = encodeRows(format, part, columns);
        await writeFile(join(staging, name), bytes, { signal });
        const sha256 = createHash("sha256").update(bytes).digest("hex");
        manifest.files.push({ name, format, rows: part.length, bytes: bytes.length, sha256 });
      }
      number++;
      manifest.rows += part.length;
      for (const { role } of part) if (role) manifest.rowsByRole[role] = (manifest.rowsByRole[role] ?? 0) + 1;
    }
    await arrange?.(staging, manifest, columns);
    await writeManifest(staging, manifest);
    return manifest;
  });
}

async function readManifest(folder: string): Promise<Manifest> {
  const place = join(folder, "manifest.json");
  return parseRow(
    { place, fields: { ...(parseJson(await readText(place), place) as object) } },
    manifestSchema,
  );
}

async function assertWhole(path: string, { bytes, sha256 }: Manifest["files"][number]): Promise<void> {
  const hash = createHash("sha256");
  const stream = createReadStream(path);
  try {
    for await (const chunk of stream) hash.update(chunk as Buffer);
  } catch (error) {
    throw unreadable(path, error);
  }
  if (stream.bytesRead !== bytes)
    throw new InputError(`${path}: has ${stream.bytesRead} bytes, and its manifest says ${bytes}`);
  if (hash.digest("hex") !== sha256)
    throw new InputError(`${path}: differs from the SHA-256 in its manifest`);
}

/** The manifest of a folder that has every row in JSON Lines, and whose files in these formats are as it says. */
export async function checkShardFolder(
  folder: string,
  formats: readonly ShardFormat[] = SHARD_FORMATS,
): Promise<Manifest> {
  const manifest = await readManifest(folder);
  const { files, rows } = manifest;
  const listed = sum(files.filter(({ format }) => format === "jsonl").map((file) => file.rows));
  if (listed !== rows)
    throw new InputError(`${folder}: its manifest has ${rows} rows, and lists JSON Lines files of ${listed}`);
  for (const file of files)
    if (formats.includes(file.format)) await assertWhole(join(folder, file.name), file);
  return manifest;
}

/** The files that a trainer reads. */
export function jsonLinesFiles(folder: string, manifest: Manifest): string[] {
  return manifest.files.filter(({ format }) => format === "jsonl").map(({ name }) => join(folder, name));
}
