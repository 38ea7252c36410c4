/** Statements as a folder that `--dataset` reads. */
import { type Manifest, type Provenance, type ShardLayout, writeShardFolder } from "./shard-folder.js";
import type { Columns } from "./shard-formats.js";
import type { DatasetStatement } from "./statements.js";

const DATASET_COLUMNS: Columns<Required<Omit<DatasetStatement, "origin" | "inFile">>> = {
  id: "text",
  header: "text",
  statement: "text",
  weight: "integer",
  split: "text",
  class: "text",
  label: "text",
  informal: "text",
};

export function writeDatasetFolder(
  folder: string,
  statements: readonly DatasetStatement[],
  layout: ShardLayout,
  provenance?: Provenance,
): Promise<Manifest> {
  const filled = statements.map(
    ({ id, header, statement, weight, split = "", class: name = "", label = "", informal = "" }) => ({
      ...{ id, header, statement, weight, split, label, informal },
      class: name,
    }),
  );
  return writeShardFolder(folder, filled, DATASET_COLUMNS, layout, provenance);
}
