/** Provers open by habit what their training header did. A namespace that these imports lack is no fault of the proof. */
import { declarationsOf, type Proof, type Theorem } from "../core/theorem.js";
import type { LeanError, Verdict, Verifier } from "../core/verifier.js";

const UNKNOWN = /^lemma (\d+): line \d+: unknown namespace [`']([^`']+)/i;
const PLAIN_OPEN = /^open(?: scoped)?(?: +[\w.]+){1,16}$/;

export interface Checked {
  proof: Proof;
  verdict: Verdict;
}

function withoutUnknown({ proof: { proof, lemmas = [] }, verdict }: Checked): Proof | undefined {
  const [, number, name] = UNKNOWN.exec(verdict.message) ?? [];
  const index = Number(number) - 1;
  const words = PLAIN_OPEN.test(lemmas[index] ?? "") ? lemmas[index]!.split(/ +/) : [];
  if (!words.includes(name!)) return undefined;
  const command = words.filter((word) => word !== name).join(" ");
  const rest = lemmas.toSpliced(index, 1, ...(/^open( scoped)?$/.test(command) ? [] : [command]));
  return rest.length > 0 ? { proof, lemmas: rest } : { proof };
}

/** Whether it is this error, which a proof is not asked to repair. */
export function isForgiven({ statement }: Theorem, proof: Proof, { start, text }: LeanError): boolean {
  const line = declarationsOf(statement, proof).split("\n")[start.line - 1] ?? "";
  return /^unknown namespace/i.test(text) && PLAIN_OPEN.test(line);
}

/** A proof that fails all the same stays as it was, so its message has to count the lemmas that were dropped. */
function asDrawn(proof: Proof, last: Checked): Checked {
  if (last.proof === proof || last.verdict.verdict === "proved") return last;
  const [own = [], left = []] = [proof.lemmas, last.proof.lemmas];
  // Only an `open` is ever changed or dropped.
  const numbersIn = (lemmas: string[]): number[] =>
    lemmas.flatMap((lemma, index) => (PLAIN_OPEN.test(lemma) ? [] : index + 1));
  const message = last.verdict.message.replace(/(?<=^lemma )\d+/, (number) =>
    String(numbersIn(own)[numbersIn(left).indexOf(Number(number))] ?? number),
  );
  return { proof, verdict: { ...last.verdict, message } };
}

/** Checks such proofs again without each name that Lean does not know. The others come back as they are. */
export async function openingKnown(
  verifier: Verifier,
  theorem: Theorem,
  given: readonly Checked[],
): Promise<Checked[]> {
  const checked = [...given];
  for (;;) {
    const again = checked.flatMap((one, index) => {
      const proof = one.verdict.verdict === "failed" && withoutUnknown(one);
      return proof ? { proof, index } : [];
    });
    if (again.length === 0) return checked.map((last, index) => asDrawn(given[index]!.proof, last));
    const verdicts = await verifier.verify(
      theorem,
      again.map(({ proof }) => proof),
    );
    for (const [place, { proof, index }] of again.entries())
      checked[index] = { proof, verdict: verdicts[place]! };
  }
}
