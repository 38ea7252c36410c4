/** Step 1: each proved dataset statement becomes a seed, with one proof and one lemma. */
import { untilAborted } from "../abort.js";
import type { Seed } from "../policy/policy.js";
import { Random } from "../random.js";
import type { ProofId } from "../store/attempt-table.js";
import type { NewSeed, StoredSeed } from "../store/conjecture-table.js";
import type { Store } from "../store/store.js";
import { statementKey } from "../lean/statement-text.js";
import { TRIVIAL_LEMMA } from "../theorem.js";
import { describeByHeader } from "../verify/lemmas.js";
import type { Context } from "./context.js";
import { inSlices } from "./work.js";

interface Candidate extends ProofId {
  header: string;
  lemma: string;
}

/**
 * Keeps the earliest seeds of each lemma, so that none has over `maxShare` of those kept; one is always allowed.
 * The trivial lemma has no cap, since half the statements are meant to come with it.
 */
export function capLemmas<C extends { lemma: string }>(candidates: readonly C[], maxShare: number): C[] {
  let kept = [...candidates];
  for (;;) {
    const cap = Math.max(1, Math.floor(maxShare * kept.length));
    const counts = new Map<string, number>();
    const within = kept.filter(({ lemma }) => {
      counts.set(lemma, (counts.get(lemma) ?? 0) + 1);
      return lemma === TRIVIAL_LEMMA.name || counts.get(lemma)! <= cap;
    });
    if (within.length === kept.length) return kept;
    kept = within;
  }
}

async function drawCandidates(context: Context, iteration: number): Promise<Candidate[]> {
  const {
    config,
    run: { store },
  } = context;
  const byPair = new Map<string, Candidate>();
  await inSlices(context, store.statements.provedBy(iteration - 1), (statement) => {
    const random = new Random(config.run.seed, "seed", iteration, statement.id);
    const proofs = store.attempts
      .outcomes(statement.id, 0, iteration - 1)
      .flatMap((outcome) => outcome.proofs);
    const { attemptId, position, premises } = random.pick(proofs)!;
    const lemmas = [random.pick(premises) ?? TRIVIAL_LEMMA.name];
    if (random.next() < config.conjecture.trivialLemmaRate) lemmas.push(TRIVIAL_LEMMA.name);
    for (const lemma of lemmas) {
      byPair.set(`${statementKey(statement)} ${lemma}`, {
        attemptId,
        position,
        header: statement.header,
        lemma,
      });
    }
  });
  return new Random(config.run.seed, "seed order", iteration).shuffled([...byPair.values()]);
}

export async function chooseSeeds(context: Context, iteration: number): Promise<StoredSeed[]> {
  const { conjectures } = context.run.store;
  if (conjectures.seeds(iteration).length === 0) {
    const candidates = capLemmas(
      await drawCandidates(context, iteration),
      context.config.conjecture.maxLemmaShare,
    );
    const lemmas = await untilAborted(describeByHeader(context.verifier, candidates), context.signal);
    const seeds = candidates.flatMap((candidate, index): NewSeed[] => {
      const lemma = lemmas[index];
      return lemma ? [{ ...candidate, lemma }] : [];
    });
    conjectures.addSeeds(iteration, seeds);
  }
  return conjectures.seeds(iteration);
}

/** A stored seed as the policy sees it, with its statement's id. */
export function loadSeed(store: Store, seed: StoredSeed): Seed & { id: string } {
  const { proof, statementId } = store.attempts.correctProof(seed);
  const { name, header, statement } = store.statements.get(statementId);
  return { id: name, header, statement, proof, lemma: seed.lemma };
}
