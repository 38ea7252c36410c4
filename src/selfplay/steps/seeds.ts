/** Step 1: each proved dataset statement becomes a seed, with one proof and one lemma. */
import { untilAborted } from "../../core/abort.js";
import type { Seed } from "../../core/policy.js";
import { Random } from "../../core/random.js";
import { TRIVIAL_LEMMA } from "../../core/theorem.js";
import { statementKey } from "../../lean/statement-text.js";
import type { NewSeed, StoredSeed } from "../../store/conjecture-table.js";
import { INHERITED } from "../../store/inheritance-table.js";
import type { ProofId } from "../../store/sample-table.js";
import type { Store } from "../../store/store.js";
import { describeByHeader } from "../../verify/lemmas.js";
import { inSlices, type Context } from "../context.js";
import type { StepContext } from "../hooks.js";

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
  const [{ config }, { store }] = [context, context.run];
  const byPair = new Map<string, Candidate>();
  await inSlices(context, store.statements.provedBy(iteration - 1), (statement) => {
    const random = new Random(config.run.seed, "seed", iteration, statement.id);
    const proofs = store.attempts
      .outcomes(statement.id, INHERITED, iteration - 1)
      .flatMap((outcome) => outcome.proofs);
    if (proofs.length === 0) return;
    const { attemptId, position, premises } = random.pick(proofs)!;
    const lemmas = [random.pick(premises) ?? TRIVIAL_LEMMA.name];
    if (random.next() < config.conjecture.trivialLemmaRate) lemmas.push(TRIVIAL_LEMMA.name);
    for (const lemma of lemmas) {
      const candidate = { attemptId, position, header: statement.header, lemma };
      byPair.set(`${statementKey(statement)} ${lemma}`, candidate);
    }
  });
  return new Random(config.run.seed, "seed order", iteration).shuffled([...byPair.values()]);
}

export function aimCount(seeds: readonly NewSeed[]): number {
  return new Set(seeds.map(({ aim }) => aim)).size;
}

/** Those of other sources than the method's. */
async function moreSeeds(
  context: StepContext,
  iteration: number,
  unproved: readonly number[],
): Promise<NewSeed[]> {
  const sources = context.hooks.flatMap(({ moreConjectures }) => moreConjectures ?? []);
  const seeds = await inSlices(context, unproved, (id) =>
    sources.flatMap((source) =>
      source
        .seeds(context, iteration, id)
        .map(({ attemptId, position }) => ({ attemptId, position, aim: source.aim, lemma: TRIVIAL_LEMMA })),
    ),
  );
  return seeds.flat();
}

export async function chooseSeeds(
  context: StepContext,
  iteration: number,
  unproved: readonly number[],
): Promise<StoredSeed[]> {
  const { conjectures } = context.run.store;
  if (conjectures.seeds(iteration).length === 0) {
    const { maxLemmaShare, oversample } = context.config.conjecture;
    const others = await moreSeeds(context, iteration, unproved);
    // Each seed costs a sample at least, and beside other aims few harder conjectures are kept.
    const most =
      others.length > 0 ? Math.ceil((oversample * unproved.length) / (1 + aimCount(others))) : Infinity;
    const candidates = capLemmas((await drawCandidates(context, iteration)).slice(0, most), maxLemmaShare);
    const lemmas = await untilAborted(describeByHeader(context.verifier, candidates), context.signal);
    const seeds: NewSeed[] = [];
    for (const [index, candidate] of candidates.entries()) {
      context.signal.throwIfAborted();
      const lemma = lemmas[index];
      if (lemma && !(await context.heldOut.isLemma(context.verifier, candidate.header, lemma)))
        seeds.push({ ...candidate, lemma, aim: "harder" });
    }
    conjectures.addSeeds(iteration, [...seeds, ...others]);
  }
  return conjectures.seeds(iteration);
}

/** A stored seed as the policy sees it, with its statement's id. */
export function loadSeed(store: Store, seed: StoredSeed): Seed & { id: string } {
  const proof = seed.aim === "harder" ? store.attempts.correctProof(seed).proof : "";
  const { name, header, statement } = store.statements.get(store.attempts.statementOf(seed.attemptId));
  return { id: name, header, statement, proof, lemma: seed.lemma };
}
