/** Finds statements by group and by literal text, a page at a time. */
import type { Sql } from "../core/sqlite.js";
import type { Tally } from "../reward/pass-rate.js";
import { INHERITED } from "./inheritance-table.js";
import { REFUTED, REFUTED_IN } from "./refutations.js";

const CONDITIONS = {
  all: "1",
  dataset: "kind = 'dataset'",
  proved: "kind = 'dataset' AND status = 'ok' AND proved_in IS NOT NULL",
  "newly-proved": "kind = 'dataset' AND status = 'ok' AND proved_in = @iteration",
  unproved: `kind = 'dataset' AND status = 'ok' AND proved_in IS NULL AND id NOT IN (${REFUTED})`,
  refuted: `id IN (${REFUTED})`,
  "set-aside": "kind = 'dataset' AND status <> 'ok'",
  conjectures: "kind = 'conjecture'",
  rewarded: `id IN (SELECT statement_id FROM conjecturer_rewards CROSS JOIN conjectures USING (seed_id, position)
                    WHERE @iteration IS NULL OR iteration = @iteration)`,
};

export type Group = keyof typeof CONDITIONS;
export const GROUPS = Object.keys(CONDITIONS) as Group[];

export interface Slice {
  offset: number;
  limit: number;
}

export interface Page<Item> {
  items: Item[];
  total: number;
}

export interface Search extends Slice {
  /** Looked for in names and statements, without the white space around it. Only the letters A to Z match their other case. */
  text: string;
  group: Group;
  /** Only the statements tried in it, with their tally in it. The group `newly-proved` needs one. */
  iteration?: number;
}

export interface StatementRow extends Tally {
  id: number;
  name: string;
  kind: string;
  status: string | null;
  provedIn: number | null;
  refutedIn: number | null;
  /** In a list, only its start. */
  text: string;
}

const ROW = `SELECT statements.id, name, kind, status, proved_in AS provedIn, ${REFUTED_IN},
    substr(text, 1, 300) AS text, total(samples) AS samples, total(correct) AS correct
  FROM statements LEFT JOIN attempts
    ON statement_id = statements.id AND correct IS NOT NULL AND iteration <> ${INHERITED}
      AND (@iteration IS NULL OR iteration = @iteration)
  WHERE statements.id = @id`;

export function searchStatements(sql: Sql, search: Search): Page<StatementRow> {
  const { group, offset, limit, iteration = null } = search;
  const text = search.text.trim();
  const conditions = [CONDITIONS[group]];
  if (iteration !== null && group !== "newly-proved")
    conditions.push("id IN (SELECT statement_id FROM attempts WHERE iteration = @iteration)");
  if (text !== "") conditions.push("(instr(lower(name), lower(@text)) OR instr(lower(text), lower(@text)))");
  const matches = `FROM statements WHERE ${conditions.join(" AND ")}`;
  const values = { text, iteration, offset, limit };
  const ids = sql.column<number>(`SELECT id ${matches} ORDER BY id LIMIT @limit OFFSET @offset`, values);
  // A search that finds little has read every statement once already.
  const isWhole = offset === 0 && ids.length < limit;
  return {
    items: ids.map((id) => sql.first<StatementRow>(ROW, { id, iteration })!),
    total: isWhole ? ids.length : sql.column<number>(`SELECT count(*) ${matches}`, values)[0]!,
  };
}

/** Up to `limit` ids, scattered over the group by Knuth's multiplicative hash, so the same each time. */
export function scatteredIds(sql: Sql, group: Group, limit: number, iteration?: number): number[] {
  const query = `SELECT id FROM statements WHERE ${CONDITIONS[group]} ORDER BY id * 2654435761 % 4294967296 LIMIT @limit`;
  return sql.column(query, { limit, iteration: iteration ?? null });
}

/** Those of the dataset, and the conjectures that were kept. */
export function statementCount(sql: Sql, group: Group = "all"): number {
  return sql.column<number>(`SELECT count(*) FROM statements WHERE ${CONDITIONS[group]}`)[0]!;
}

/** The size of the group `newly-proved`, by iteration. */
export function newlyProvedCounts(sql: Sql): Record<number, number> {
  const query = `SELECT proved_in, count(*) FROM statements WHERE ${CONDITIONS.proved} GROUP BY 1`;
  return Object.fromEntries(sql.map<number, number>(query));
}
