/** A run's dataset statements, in and out of its store as whole rows. */
import type { InFile } from "../data/own-file.js";
import type { DatasetStatement } from "../data/statements.js";
import type { Store } from "./store.js";

export interface DatasetRow extends DatasetStatement {
  statementId: number;
  /** Null until Lean has looked. */
  status: string | null;
  /** Why it was set aside. */
  reason: string | null;
}

interface Notes extends Pick<DatasetRow, "status" | "reason">, Record<"split" | "inFile", string | null> {
  id: number;
}

const NOTES = `SELECT id, status, reason, split, in_file AS inFile FROM statements
  LEFT JOIN statement_notes ON statement_notes.statement_id = id LEFT JOIN splits ON splits.statement_id = id
  WHERE kind = 'dataset'`;

export function addDatasetRow(store: Store, row: DatasetStatement): number {
  const id = store.statements.addFromDataset(row);
  store.classes.add(id, row);
  if (row.split !== undefined) store.sql.run("INSERT INTO splits VALUES (?, ?)", id, row.split);
  return id;
}

/** Only for one that was never tried. */
export function removeDatasetRow({ sql }: Store, id: number): void {
  for (const table of ["statement_notes", "class_members", "splits", "types", "added_statements"])
    sql.run(`DELETE FROM ${table} WHERE statement_id = ?`, id);
  sql.run("DELETE FROM statements WHERE id = ?", id);
}

/** In the order in which they came. */
export function datasetRows(store: Store): DatasetRow[] {
  const members = store.classes.members();
  const notes = new Map(store.sql.all<Notes>(NOTES).map((row) => [row.id, row]));
  return store.statements
    .where("kind = 'dataset'")
    .map(({ id, name, header, statement, weight, informal }) => {
      const { status, reason, split, inFile } = notes.get(id)!;
      const member = members.get(id);
      return {
        ...{ id: name, header, statement, weight, statementId: id, status, reason },
        ...(split !== null && { split }),
        ...(member && { class: member.class, label: member.label || undefined }),
        ...(informal !== undefined && { informal }),
        ...(inFile !== null && { inFile: JSON.parse(inFile) as InFile }),
      };
    });
}
