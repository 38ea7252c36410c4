/** Each class's representatives, written out as a dataset. */
import { type Manifest, type ShardLayout, writeShardFolder } from "../data/shard-folder.js";
import type { Columns } from "../data/shard-formats.js";
import type { DatasetStatement } from "../data/statements.js";
import { representatives, type Scored } from "./representatives.js";

const DATASET_COLUMNS: Columns<Required<Omit<DatasetStatement, "informal" | "origin" | "inFile">>> = {
  id: "text",
  header: "text",
  statement: "text",
  weight: "integer",
  split: "text",
  class: "text",
  label: "text",
};

/** As a folder that `--dataset` reads. */
export function writeRepresentatives(
  folder: string,
  rows: readonly (DatasetStatement & Scored)[],
  k: number,
  layout: ShardLayout,
): Promise<Manifest> {
  const filled = representatives(rows, k).map(
    ({ id, header, statement, weight, split = "", class: name = "", label = "" }) => ({
      ...{ id, header, statement, weight, split, label },
      class: name,
    }),
  );
  return writeShardFolder(folder, filled, DATASET_COLUMNS, layout);
}
