/** Rows inside one JSON object: keyed by their ids, or in a list under some key. */
import { columnName, type Columns, type RawRow } from "./columns.js";

const MAX_DEPTH = 8;
const SPLIT = /^(train|valid|validation|val|dev|test)$/i;

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** The fields of these names that hold no more fields. */
function fieldsNamed(value: object, names: readonly string[]): [string, unknown][] {
  return Object.entries(value)
    .map(([title, field]): [string, unknown] => [columnName(title), field])
    .filter(([name, field]) => names.includes(name) && !isObject(field));
}

function isRow(value: unknown, { required }: Columns): boolean {
  return isObject(value) && fieldsNamed(value, required).length > 0;
}

function* rowsUnder(
  path: string,
  keys: string[],
  parent: object,
  shared: object,
  columns: Columns,
): Generator<RawRow> {
  const inherited = { ...shared, ...Object.fromEntries(fieldsNamed(parent, columns.inherited ?? [])) };
  const children = Object.entries(parent).filter(([, child]) => isObject(child)) as [string, object][];
  const isList = Array.isArray(parent);
  // Where most are rows, the others are rows that lack something.
  const areRows = 2 * children.filter(([, child]) => isRow(child, columns)).length > children.length;
  for (const [key, child] of children) {
    if (isRow(child, columns) || (areRows && !Array.isArray(child))) {
      const hasId = isList || fieldsNamed(child, ["id"]).some(([, id]) => id !== null);
      const place = `${path}, ${[...keys, isList ? `row ${Number(key) + 1}` : key].join(" / ")}`;
      yield { place, value: { ...inherited, ...child, ...(!hasId && { id: key }) } };
    } else if (keys.length < MAX_DEPTH) {
      const split = SPLIT.test(key) && { split: key };
      yield* rowsUnder(path, [...keys, key], child, { ...inherited, ...split }, columns);
    }
  }
}

/** None if the document is a row itself. */
export function nestedRows(path: string, document: unknown, columns: Columns): RawRow[] {
  return isObject(document) && !isRow(document, columns)
    ? [...rowsUnder(path, [], document, {}, columns)]
    : [];
}
