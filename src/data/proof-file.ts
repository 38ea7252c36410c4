/** Files of statements with their proofs: the input of `stp verify`, and initial training data. */
import { z } from "zod";
import type { Proof, Theorem } from "../core/theorem.js";
import { withPlainSpaces } from "../lean/source.js";
import { CSV_NAME, identifier, leanText, parseRow, readRows } from "./rows.js";

export interface ProofRow extends Theorem {
  id: string | number;
  proofs: Proof[];
}

const lemmas = z.array(leanText).optional();
const sample = z.preprocess(
  (value) => (typeof value === "string" ? { proof: value } : value),
  z.object({ proof: leanText, lemmas: lemmas.nullable().transform((list) => list ?? undefined) }),
);

const schema = z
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

const COLUMNS = { required: ["statement"], wanted: Object.keys(schema.shape) };

export async function readProofFile(path: string, defaultHeader: string): Promise<ProofRow[]> {
  const rows: ProofRow[] = [];
  for await (const row of readRows(path, COLUMNS)) {
    // An empty cell is a model that said nothing.
    if (row.nulls?.includes("proof") && !row.fields.proofs) row.fields.proof = "";
    const { id, header = defaultHeader, statement, proof, lemmas, proofs } = parseRow(row, schema);
    // A table loses the space between the two.
    const gap = CSV_NAME.test(path) && /\S$/.test(statement) && /^\S/.test(proof ?? "") ? " " : "";
    rows.push({
      id,
      header: withPlainSpaces(header),
      statement: withPlainSpaces(statement),
      proofs: proofs ?? [{ proof: gap + proof!, lemmas }],
    });
  }
  return rows;
}
