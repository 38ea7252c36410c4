import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { asyncBufferFromFile, parquetReadObjects } from "hyparquet";
import { Unpackr } from "msgpackr";
import { expect, it } from "vitest";
import { SHARD_FORMATS } from "../../../src/config/schema.js";
import { type Manifest, writeShardFolder } from "../../../src/data/shard-folder.js";
import { SHARD_COLUMNS, type ShardRow } from "../../../src/data/shard-row.js";
import { Renderer } from "../../../src/llm/renderer.js";
import { readJsonLines, temporaryFolder } from "../../support/files.js";

const ROWS = [1, 0.125, 1e-7].map((weight, index) =>
  new Renderer().proverRow(
    { header: "open Nat", statement: 'theorem t : ∀ 𝔽, "\\" := by\n  ' },
    { proof: "rfl", lemmas: Array(index).fill("theorem l") },
    { id: `t${index}`, iteration: index - 1, weight },
  ),
);

const READERS = {
  jsonl: readJsonLines,
  parquet: async (path: string) => parquetReadObjects({ file: await asyncBufferFromFile(path) }),
  msgpack: (path: string) => {
    const bytes = readFileSync(path);
    return bytes.length === 0 ? [] : new Unpackr({ useRecords: false }).unpackMultiple(bytes);
  },
};

async function write(rows: Iterable<ShardRow>, folder = join(temporaryFolder(), "shards")) {
  await writeShardFolder(folder, rows, SHARD_COLUMNS, { formats: SHARD_FORMATS, maxRows: 2 });
  return { folder, manifest: JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")) as Manifest };
}

it.each([[ROWS], [[]]])("holds the same rows in every format, as the manifest says (%#)", async (rows) => {
  const { folder, manifest } = await write(rows);
  expect(manifest).toMatchObject({ formatVersion: 1, rows: rows.length });
  for (const format of SHARD_FORMATS) {
    const files = manifest.files.filter((file) => file.format === format);
    const parts = await Promise.all(files.map(({ name }) => READERS[format](join(folder, name))));
    expect(parts.flat()).toEqual(rows);
    expect(files.map((file) => file.rows)).toEqual(rows.length > 0 ? [2, 1] : [0]);
  }
  for (const { name, sha256 } of manifest.files)
    expect(
      createHash("sha256")
        .update(readFileSync(join(folder, name)))
        .digest("hex"),
    ).toBe(sha256);
});

it("writes plain MessagePack maps, and weights that read as floats", async () => {
  const { folder } = await write(ROWS);
  // A map of 16 entries, whose first key is a string of 6 bytes.
  expect(readFileSync(join(folder, "part-00000.msgpack")).subarray(0, 10)).toEqual(
    Buffer.from("\xde\x00\x10\xa6prompt", "latin1"),
  );
  expect(readFileSync(join(folder, "part-00000.jsonl"), "utf8")).toContain('"weight":1.0,');
});

it("makes the text that was checked out of prompt and target", () => {
  const { prompt, target, statement, proof } = ROWS[0]!;
  expect(prompt + target).toBe(
    `Complete the following Lean 4 code:\n\n\`\`\`lean4\nopen Nat\n\n${statement}${proof}`,
  );
});

it("leaves nothing behind when writing fails, and overwrites nothing", async () => {
  function* failing() {
    yield* ROWS;
    throw new Error("disk full");
  }
  const parent = temporaryFolder();
  await expect(write(failing(), join(parent, "shards"))).rejects.toThrow("disk full");
  expect(readdirSync(parent)).toEqual([]);
  await expect(write(ROWS, temporaryFolder({ keep: "" }))).rejects.toThrow("never overwrites");
});
