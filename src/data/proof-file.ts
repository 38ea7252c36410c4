/** Files of statements with their proofs: the input of `stp verify`, and initial training data. */
import { z } from "zod";
import { InputError } from "../core/errors.js";
import type { Proof, Theorem } from "../core/theorem.js";
import { countTheorems } from "../lean/commands.js";
import { mergeHeaders, splitImports } from "../lean/header.js";
import { spacedAfter } from "../lean/proof-text.js";
import { withPlainSpaces } from "../lean/source.js";
import { withoutProof } from "../lean/statement-text.js";
import { fromWholeFile, proofInWholeFile } from "./file-sample.js";
import { identifier, leanText, parseRow, readRows, type Row } from "./rows.js";
import { splitWholeFile } from "./whole-file.js";

export interface ProofRow extends Theorem {
  id: string | number;
  proofs: Proof[];
}

/** As DeepSeek-Prover, Goedel-Prover and Kimina name them. The first that a row has counts. */
const ID_NAMES = ["id", "name", "problem_id", "custom_id"];
const STATEMENT_NAMES = ["statement", "formal_statement"];
const FILE_NAMES = ["full_code", "code", "full_proof", "formal_proof"];

const lemmas = z.array(leanText).optional();
const sample = z.preprocess(
  (value) => (typeof value === "string" ? { proof: value } : value),
  z.object({ proof: leanText, lemmas: lemmas.nullable().transform((list) => list ?? undefined) }),
);

const proofsSchema = z
  .object({
    id: identifier,
    header: leanText.optional(),
    statement: leanText,
    proof: leanText.optional(),
    lemmas,
    proofs: z.array(sample).optional(),
  })
  .refine(
    (row) => (row.proof === undefined) !== (row.proofs === undefined),
    'give either "proof" or "proofs"',
  )
  .refine(
    (row) => !(row.proofs && row.lemmas?.length),
    '"lemmas" goes with "proof", or inside each of "proofs"',
  );

const fileSchema = z.object({
  id: identifier,
  header: leanText.optional(),
  statement: leanText.optional(),
  code: leanText,
});

const COLUMNS = {
  required: ["statement", ...FILE_NAMES, "proof"],
  wanted: [...Object.keys(proofsSchema.shape), ...ID_NAMES, ...STATEMENT_NAMES, ...FILE_NAMES],
};

function proofsRow(row: Row, defaultHeader: string): ProofRow {
  const { id, header = defaultHeader, statement, proof, lemmas, proofs } = parseRow(row, proofsSchema);
  return {
    id,
    header: withPlainSpaces(header),
    statement: withPlainSpaces(statement),
    proofs: (proofs ?? [{ proof: proof!, lemmas }]).map((one) => ({
      ...one,
      proof: spacedAfter(statement, one.proof),
    })),
  };
}

function fileRow(row: Row, defaultHeader: string): ProofRow {
  const fields = parseRow(row, fileSchema);
  const { id, code } = fields;
  const userHeader = withPlainSpaces(fields.header ?? defaultHeader);
  const stated = withPlainSpaces(fields.statement ?? "");
  if (stated.trim() === "") {
    const { header, statement, ...proof } = fromWholeFile(userHeader, code);
    return { id, header, statement, proofs: [proof] };
  }
  const given = splitWholeFile(stated, [id]) ?? { header: "", statement: stated };
  if ("doubt" in given)
    throw new InputError(`${row.place}: the statement is a whole file, and ${given.doubt}`);
  const trusted = mergeHeaders(userHeader, given.header);
  const header = splitImports(trusted).imports ? trusted : fromWholeFile(trusted, code).header;
  const theorem = { header, statement: withoutProof(given.statement) };
  return { id, ...theorem, proofs: [proofInWholeFile(theorem, code)] };
}

export function readProofRow(
  { place, fields, nulls = [] }: Row,
  defaultHeader: string,
  defaultId?: number,
): ProofRow {
  const first = (names: readonly string[]): unknown => fields[names.find((name) => name in fields) ?? ""];
  const [id, statement] = [first(ID_NAMES) ?? defaultId, first(STATEMENT_NAMES)];
  // An empty cell is a model that said nothing.
  const isEmpty = (names: readonly string[]): boolean =>
    !fields.proofs && names.some((name) => nulls.includes(name));
  const rowWith = (more: object): Row => ({
    place,
    fields: Object.fromEntries(
      Object.entries({ ...fields, id, statement, ...more }).filter(([, value]) => value !== undefined),
    ),
  });
  // Kimina calls a whole file `proof`.
  const isFile =
    typeof fields.proof === "string" && !("statement" in fields) && countTheorems(fields.proof) > 0;
  const hasProofs = statement !== undefined && ("proof" in fields || "proofs" in fields);
  const code = isFile
    ? fields.proof
    : hasProofs
      ? undefined
      : (first(FILE_NAMES) ?? (isEmpty(FILE_NAMES) ? "" : undefined));
  if (code !== undefined) return fileRow(rowWith({ code }), defaultHeader);
  return proofsRow(rowWith(isEmpty(["proof"]) ? { proof: "" } : {}), defaultHeader);
}

export async function readProofFile(path: string, defaultHeader: string): Promise<ProofRow[]> {
  const rows: ProofRow[] = [];
  for await (const row of readRows(path, COLUMNS)) rows.push(readProofRow(row, defaultHeader));
  return rows;
}
