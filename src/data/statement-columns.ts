/** Which column of a table holds what: the user's own names, and then those of the published sets. */
import type { Config } from "../config/schema.js";
import { columnName, type Columns } from "./columns.js";
import { INFORMAL_NAMES } from "./informal.js";

export type OwnColumns = Config["dataset"]["columns"];

/** The first that a row has counts. Beside a formal one, `statement` holds the words. */
const STATEMENT_NAMES = ["formal_statement", "lean4_statement", "lean_statement", "statement", "theorem"];
/** Only of whole files: a bare theorem goes by its own name, and stored runs rely on that. */
export const FILE_ID_NAMES = ["problem_id", "uuid", "theorem_name"];

export interface StatementColumns extends Columns, Record<keyof OwnColumns, string[]> {
  /** Where the statement's cell is empty, one of these may hold a theorem. None, if the user named the column. */
  fallbacks: string[];
}

export function statementColumns(own: OwnColumns = {}): StatementColumns {
  const namesOf = (role: keyof OwnColumns, usual: readonly string[]): string[] => [
    ...new Set([...(own[role] === undefined ? [] : [columnName(own[role])]), ...usual]),
  ];
  const roles = {
    statement: namesOf("statement", STATEMENT_NAMES),
    id: namesOf("id", ["id", "name"]),
    header: namesOf("header", ["header"]),
    informal: namesOf("informal", [...INFORMAL_NAMES, "statement"]),
  };
  return {
    ...roles,
    fallbacks: own.statement === undefined ? STATEMENT_NAMES : [],
    required: roles.statement,
    wanted: [...Object.values(roles).flat(), ...FILE_ID_NAMES, "split", "class", "weight", "label", "tactic"],
    inherited: [...roles.header, "split"],
    advice: "name your own columns in dataset.columns, or eval.columns for eval.files",
  };
}
