/** Each class's representatives, written out as a dataset. */
import { writeDatasetFolder } from "../data/dataset-folder.js";
import type { Manifest, ShardLayout } from "../data/shard-folder.js";
import type { DatasetStatement } from "../data/statements.js";
import { representatives, type Scored } from "./representatives.js";

export function writeRepresentatives(
  folder: string,
  rows: readonly (DatasetStatement & Scored)[],
  k: number,
  layout: ShardLayout,
): Promise<Manifest> {
  return writeDatasetFolder(folder, representatives(rows, k), layout);
}
