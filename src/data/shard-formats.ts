/** Rows to bytes, in each shard format. */
import { parquetWriteBuffer } from "hyparquet-writer";
import { Packr } from "msgpackr";
import type { ShardFormat } from "../config/schema.js";

/** `json` is any nested value, and is not for Parquet. */
export type ColumnType = "text" | "texts" | "integer" | "integers" | "float" | "messages" | "json";
export type Columns<Row> = Record<keyof Row, ColumnType>;

type SchemaElement = NonNullable<Parameters<typeof parquetWriteBuffer>[0]["schema"]>[number];
type AnyRow = Record<string, unknown>;
type Encoder = (rows: readonly AnyRow[], columns: [string, ColumnType][]) => Uint8Array;

const toJsonLines: Encoder = (rows, columns) => {
  const lines = rows.map((row) => {
    const fields = columns.flatMap(([name, type]) => {
      if (row[name] === undefined) return [];
      const json = JSON.stringify(row[name]);
      // Readers that infer types would take a column of whole weights for integers.
      return `"${name}":${type === "float" && /^-?\d+$/.test(json) ? `${json}.0` : json}`;
    });
    return `{${fields.join(",")}}\n`;
  });
  return Buffer.concat(lines.map((line) => Buffer.from(line)));
};

/** One plain map after another, without msgpackr's record extension. */
const toMessagePack: Encoder = (rows) => {
  const packer = new Packr({ useRecords: false, variableMapSize: true });
  const defined = (row: AnyRow): AnyRow =>
    Object.fromEntries(Object.entries(row).filter(([, value]) => value !== undefined));
  return Buffer.concat(rows.map((row) => Buffer.from(packer.pack(defined(row)))));
};

function parquetElements([name, type]: [string, ColumnType]): SchemaElement[] {
  const required = { name, repetition_type: "REQUIRED" } as const;
  if (type === "integer") return [{ ...required, type: "INT32" }];
  if (type === "float") return [{ ...required, type: "DOUBLE" }];
  if (type === "text") return [{ ...required, type: "BYTE_ARRAY", converted_type: "UTF8" }];
  const element: SchemaElement[] =
    type === "messages"
      ? [
          { ...required, name: "element", num_children: 2 },
          ...["role", "content"].flatMap((field) => parquetElements([field, "text"])),
        ]
      : parquetElements(["element", type === "integers" ? "integer" : "text"]);
  return [
    { ...required, converted_type: "LIST", num_children: 1 },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ...element,
  ];
}

const toParquet: Encoder = (rows, columns) =>
  new Uint8Array(
    parquetWriteBuffer({
      schema: [{ name: "root", num_children: columns.length }, ...columns.flatMap(parquetElements)],
      columnData: columns.map(([name]) => ({ name, data: rows.map((row) => row[name] ?? []) })),
    }),
  );

const ENCODERS: Record<ShardFormat, Encoder> = {
  jsonl: toJsonLines,
  parquet: toParquet,
  msgpack: toMessagePack,
};

/** Only a `texts` column may be missing from a row. */
export function encodeRows<Row extends object>(
  format: ShardFormat,
  rows: readonly Row[],
  columns: Columns<Row>,
): Uint8Array {
  return ENCODERS[format](rows as readonly AnyRow[], Object.entries(columns));
}
