/** Informal problems, under the column names of the published sets. */
import { z } from "zod";
import { InputError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { withLineFeeds } from "../core/text-file.js";
import type { Columns } from "../data/columns.js";
import { INFORMAL_NAMES, withoutCommentMarks } from "../data/informal.js";
import { identifier, leanText, parseRow, readRows, type Row } from "../data/rows.js";
import { withPlainSpaces } from "../lean/source.js";

export interface Problem {
  /** Unique in its file. */
  id: string;
  header: string;
  /** In words, with its answer if the row has one. */
  text: string;
  split?: string;
}

/** Many pages, and every prompt repeats it. */
const MAX_PROBLEM_LENGTH = 100_000;

const ID_NAMES = ["id", "name", "problem_id", "problem_name", "theorem_name", "uuid"];

const COLUMNS: Columns = {
  required: INFORMAL_NAMES,
  wanted: [...INFORMAL_NAMES, ...ID_NAMES, "answer", "header", "split"],
};

const problemText = z
  .string()
  .max(MAX_PROBLEM_LENGTH, `longer than the limit of ${MAX_PROBLEM_LENGTH} characters`);
const oneAnswer = z.union([problemText, z.number(), z.boolean()]);
/** A problem with several questions has a list. */
const answerText = z.union(
  [oneAnswer, z.array(oneAnswer).transform((parts) => parts.join("; "))],
  "expected text, a number or a list of them",
);
const extras = z.object({ header: leanText.optional(), split: identifier.optional() });

function firstFilled(row: Row, names: readonly string[], type: z.ZodType<unknown>): string | undefined {
  const name = names.find((name) => name in row.fields && String(row.fields[name]).trim() !== "");
  return name && withLineFeeds(String(parseRow(row, z.object({ [name]: type }))[name])).trim();
}

function textOf(row: Row): string | undefined {
  const text = withoutCommentMarks(firstFilled(row, INFORMAL_NAMES, problemText) ?? "");
  const answer = firstFilled(row, ["answer"], answerText);
  // NuminaMath has the word `proof` for a problem that asks for no answer.
  return text && answer && answer.toLowerCase() !== "proof" ? `${text}\n\nThe answer is: ${answer}` : text;
}

/** A problem without an id goes by its position. A repeated id gets `#2`, `#3` and so on. */
export async function readProblems(path: string, defaultHeader: string, notify: Notify): Promise<Problem[]> {
  const problems: Problem[] = [];
  const repeats = new Map<string, number>();
  const blanks: string[] = [];
  for await (const row of readRows(path, COLUMNS)) {
    const text = textOf(row);
    if (!text) {
      blanks.push(row.place);
      continue;
    }
    const name = firstFilled(row, ID_NAMES, identifier) ?? String(problems.length + blanks.length + 1);
    let id = name;
    while (repeats.has(id)) {
      repeats.set(name, repeats.get(name)! + 1);
      id = `${name}#${repeats.get(name)}`;
    }
    repeats.set(id, 1);
    const { header, split } = parseRow(row, extras);
    problems.push({
      id,
      header: withPlainSpaces(header?.trim() ? header : defaultHeader),
      text,
      split: split?.toString(),
    });
  }
  if (problems.length === 0)
    throw new InputError(
      `${path}: no row has a problem; name its column one of ${INFORMAL_NAMES.join(", ")}`,
    );
  for (const place of blanks) notify(`Warning: ${place} is passed over, since its problem is empty`);
  return problems;
}
