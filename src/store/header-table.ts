/** Headers, each stored once. One that starts as the one before it does is stored without that start. */
import { digestOf } from "../core/digest.js";
import type { Sql } from "../core/sqlite.js";

/** A shorter start is not worth the sharing. */
const MIN_SHARED = 1000;

interface Row {
  baseId: number | null;
  shared: number | null;
  text: string;
}

/** It ends after a line, so that no character is split. */
function sharedLength(left: string, right: string): number {
  let length = 0;
  while (length < left.length && left[length] === right[length]) length++;
  return left.slice(0, length).lastIndexOf("\n") + 1;
}

export class HeaderTable {
  /** Shared, so that 90,000 statements do not hold 90,000 copies. */
  private readonly texts = new Map<number, string>();
  private latest = { id: 0, text: "" };

  constructor(private readonly sql: Sql) {}

  /** Its id, whether or not it is new. */
  add(text: string): number {
    const digest = text.length < MIN_SHARED ? null : `-- ${digestOf(text)}`;
    const [known] = this.sql.column<number>("SELECT id FROM headers WHERE text IN (?, ?)", text, digest);
    if (known !== undefined) return known;
    const shared = sharedLength(text, this.latest.text);
    const id = this.sql.run("INSERT INTO headers (text) VALUES (?)", shared < MIN_SHARED ? text : digest);
    if (shared >= MIN_SHARED)
      this.sql.run(
        "INSERT INTO header_ends VALUES (?, ?, ?, ?)",
        id,
        this.latest.id,
        shared,
        text.slice(shared),
      );
    if (digest) this.latest = { id, text };
    return id;
  }

  text(id: number): string {
    const query = `SELECT base_id AS baseId, shared, coalesce(header_ends.text, headers.text) AS text
      FROM headers LEFT JOIN header_ends ON header_id = id WHERE id = ?`;
    let whole = "";
    // How much of the start is still missing.
    let missing = Infinity;
    for (let next: number | null = id; next !== null;) {
      const known = this.texts.get(next);
      if (next === id && known !== undefined) return known;
      const row: Row =
        known === undefined ? this.sql.first<Row>(query, next)! : { baseId: null, shared: null, text: known };
      const shared = Math.min(missing, row.shared ?? 0);
      whole = row.text.slice(0, missing - shared) + whole;
      [next, missing] = [row.baseId, shared];
    }
    this.texts.set(id, whole);
    return whole;
  }
}
