/** Provers pad right proofs with `<;>` steps that find no goal. Lean accepts those, and training would teach them. */
import type { Proof, Theorem } from "../core/theorem.js";
import type { Verifier } from "../core/verifier.js";
import { type Chain, chainsIn, keeping } from "../lean/idle-tails.js";
import type { Checked } from "./open-known.js";

/** These bound Lean's work on one proof. */
const MOST_CHAINS = 8;
const MOST_LINKS_KEPT = 12;

/** `part` is an index into the lemmas, with the proof itself after them. */
type Located = Chain & { part: number };

function partsOf({ proof, lemmas = [] }: Proof): string[] {
  return [...lemmas, proof];
}

function cut(proof: Proof, chain: Located, links: number): Proof {
  const parts = partsOf(proof).map((text, part) =>
    part === chain.part ? keeping(links, chain, text) : text,
  );
  return { proof: parts.pop()!, ...(parts.length > 0 && { lemmas: parts }) };
}

/** A shorter proof that Lean accepts too, if the proof has padding. */
export async function cutIdleTails(
  verifier: Verifier,
  theorem: Theorem,
  whole: Proof,
): Promise<Checked | undefined> {
  const firstAccepted = async (proofs: Proof[]): Promise<Checked | undefined> => {
    const verdicts = await verifier.verify(theorem, proofs);
    const index = verdicts.findIndex(({ verdict }) => verdict === "proved");
    return index < 0 ? undefined : { proof: proofs[index]!, verdict: verdicts[index]! };
  };
  const lastFirst = partsOf(whole)
    .flatMap((text, part) => chainsIn(text).map((chain) => ({ ...chain, part })))
    .reverse();
  if (lastFirst.length > 1) {
    const bare = await firstAccepted([lastFirst.reduce((proof, chain) => cut(proof, chain, 0), whole)]);
    if (bare) return bare;
  }
  const longest = lastFirst
    .toSorted((left, right) => right.cuts.length - left.cuts.length)
    .slice(0, MOST_CHAINS);
  let best: Checked | undefined;
  for (const chain of lastFirst.filter((one) => longest.includes(one))) {
    const shorter = chain.cuts
      .slice(0, MOST_LINKS_KEPT + 1)
      .map((_, links) => cut(best?.proof ?? whole, chain, links));
    best = (await firstAccepted(shorter)) ?? best;
  }
  return best;
}
