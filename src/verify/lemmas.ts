/** The statements of many lemmas, with one request for each header. */
import { type Lemma, TRIVIAL_LEMMA } from "../core/theorem.js";
import type { Verifier } from "../core/verifier.js";

/** One entry for each use, `undefined` where Lean cannot print the lemma. */
export async function describeByHeader(
  verifier: Verifier,
  uses: readonly { header: string; lemma: string }[],
): Promise<(Lemma | undefined)[]> {
  const wanted = new Map<string, Set<string>>();
  for (const { header, lemma } of uses) {
    if (lemma !== TRIVIAL_LEMMA.name)
      wanted.set(header, (wanted.get(header) ?? new Set<string>()).add(lemma));
  }
  const describe = async ([header, names]: [string, Set<string>]): Promise<[string, Map<string, Lemma>]> => {
    const lemmas = await verifier.describeLemmas(header, [...names]);
    return [header, new Map(lemmas.map((lemma) => [lemma.name, lemma]))];
  };
  const known = new Map(await Promise.all([...wanted].map(describe)));
  return uses.map(({ header, lemma }) =>
    lemma === TRIVIAL_LEMMA.name ? TRIVIAL_LEMMA : known.get(header)?.get(lemma),
  );
}
