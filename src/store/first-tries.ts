/** An attempt's first tries one by one, repeats too. */
import type { Proof, PromptText } from "../core/theorem.js";
import type { VerdictKind } from "../core/verifier.js";
import type { ProofId } from "./sample-table.js";
import type { Store } from "./store.js";

/** Its proof is the text that was checked. */
export interface FirstTry extends Proof, ProofId {
  verdict?: VerdictKind;
  /** As it was written. None where the policy gives bare proofs. */
  reply?: string;
  prompt?: PromptText;
}

/** Nothing if the store lacks any of them. `mayBeBare` is whether the policy can give a proof with no reply. */
export function firstTries(
  { samples }: Store,
  attemptId: number,
  mayBeBare: boolean,
): FirstTry[] | undefined {
  const distinct = samples.of(attemptId);
  const tryAt = (position: number): FirstTry => {
    const { proof, lemmas, verdict } = distinct[position]!;
    return { attemptId, position, proof, lemmas, verdict };
  };
  const replies = samples.replies.of(attemptId);
  const unexplained = distinct.map(({ draws }) => draws);
  for (const position of [...samples.replies.given(attemptId), ...replies.map((one) => one.position)])
    unexplained[position]!--;
  const bare = unexplained.flatMap((count, position) => Array<number>(count).fill(position));
  const isWhole = (position: number): boolean => {
    const { proof, reply, verdict } = distinct[position]!;
    return (
      mayBeBare && reply === undefined && (proof !== "" || verdict === "no-proof" || verdict === "cut-off")
    );
  };
  if (!bare.every(isWhole)) return undefined;
  return [
    ...replies.map(({ position, text, prompt }) => ({ ...tryAt(position), reply: text, prompt })),
    ...bare.map(tryAt),
  ];
}
