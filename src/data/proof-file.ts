/** Files of statements with their proofs: the input of `stp verify`, and initial training data. */
import { z } from "zod";
import { withPlainSpaces } from "../lean/source.js";
import type { Proof, Theorem } from "../theorem.js";
import { identifier, leanText, parseRow, readRows } from "./rows.js";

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
    const { id, header = defaultHeader, statement, proof, lemmas, proofs } = parseRow(row, schema);
    rows.push({
      id,
      header: withPlainSpaces(header),
      statement: withPlainSpaces(statement),
      proofs: proofs ?? [{ proof: proof!, lemmas }],
    });
  }
  return rows;
}
