/** Verifies a file's rows. Rows that share a statement go to Lean together, and each distinct proof once. */
import { type Proof, proofKey, type Theorem } from "../core/theorem.js";
import type { Verdict, Verifier } from "../core/verifier.js";
import { withoutOpenAnswers } from "../data/open-answers.js";
import type { ProofRow } from "../data/proof-file.js";

interface Group extends Theorem {
  proofs: Map<string, Proof>;
  verdicts?: Promise<Map<string, Verdict>>;
}

export interface ReportedVerdict extends Omit<Verdict, "helperKeys"> {
  id: ProofRow["id"];
  index: number;
  ok: boolean;
}

/** As `stp verify` prints them, and `stp serve` sends them. */
export function reportedVerdicts(row: Omit<ProofRow, "proofs">, verdicts: Verdict[]): ReportedVerdict[] {
  const { id } = row;
  return withoutOpenAnswers(row, verdicts).map(({ verdict, message, premises, ms }, index) => ({
    id,
    index,
    ok: verdict === "proved",
    verdict,
    message,
    premises,
    ms,
  }));
}

/** Yields each row with its verdicts, in the order of `rows`. */
export async function* verifyRows(
  verifier: Verifier,
  rows: readonly ProofRow[],
): AsyncGenerator<[ProofRow, Verdict[]]> {
  const byHeader = new Map<string, Map<string, Group>>();
  const groups = rows.map(({ header, statement, proofs }) => {
    const byStatement = byHeader.get(header) ?? new Map<string, Group>();
    const group = byStatement.get(statement) ?? { header, statement, proofs: new Map<string, Proof>() };
    byHeader.set(header, byStatement.set(statement, group));
    for (const proof of proofs) group.proofs.set(proofKey(proof), proof);
    return group;
  });
  for (const group of new Set(groups)) {
    const keys = [...group.proofs.keys()];
    group.verdicts = verifier
      .verify(group, [...group.proofs.values()])
      .then((verdicts) => new Map(verdicts.map((verdict, index) => [keys[index]!, verdict])));
    // A rejection is thrown below, when its row's turn comes.
    group.verdicts.catch(() => undefined);
  }
  for (const [index, row] of rows.entries()) {
    const verdicts = await groups[index]!.verdicts!;
    yield [row, row.proofs.map((proof) => verdicts.get(proofKey(proof))!)];
  }
}
