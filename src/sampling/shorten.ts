/** A sampled proof often succeeds in spite of most of its hints and some of its steps. Training would teach those too. */
import { type Proof, proofKey, proofLength, type Theorem } from "../core/theorem.js";
import { isNamed, isWithin, type Piece, piecesOf, without } from "../lean/proof-pieces.js";
import type { Sampling } from "./context.js";
import { judgeProofs } from "./judge.js";
import type { Checked } from "./open-known.js";

/** These bound Lean's work. They count checks and not seconds, so that a resumed run comes to the same text. */
export const MOST_CHECKS_OF_PROOF = 32;
export const MOST_CHECKS_OF_ATTEMPT = 96;
/** A group that cannot go whole is halved, down to this size. Then its pieces are tried one by one. */
const SMALL_GROUP = 4;
/** What goes takes the pieces inside it along, so the largest come first. */
const KINDS: readonly Piece["kind"][] = ["lemma", "step", "ending", "hint"];

/** Lean's word on a shorter text. Nothing if it was refused. */
type Check = (proof: Proof) => Promise<Checked | undefined>;

function split(group: readonly Piece[]): Piece[][] {
  if (group.length <= SMALL_GROUP) return group.length > 1 ? group.map((piece) => [piece]) : [];
  const half = Math.ceil(group.length / 2);
  return [group.slice(0, half), group.slice(half)];
}

/** Tries each piece once nothing that is left names it: all of a kind together, then ever fewer. */
async function shorten(
  whole: Checked,
  pieces: Piece[],
  check: Check,
  mayCheck: () => boolean,
): Promise<Checked> {
  let [best, dropped] = [whole, new Set<Piece>()];
  const tried = new Set<Piece>();
  const isOpen = (piece: Piece): boolean =>
    !tried.has(piece) &&
    ![...dropped].some((outer) => isWithin(piece, outer)) &&
    !isNamed(piece, whole.proof, pieces, dropped);
  while (mayCheck()) {
    const open = pieces.filter(isOpen);
    const kind = KINDS.find((one) => open.some((piece) => piece.kind === one));
    if (kind === undefined) break;
    // Later steps first, since an earlier one may be needed only by them.
    const groups = [open.filter((piece) => piece.kind === kind).reverse()];
    for (const piece of groups[0]!) tried.add(piece);
    for (let group = groups.shift(); group && mayCheck(); group = groups.shift()) {
      const more = new Set([...dropped, ...group]);
      const accepted = await check(without(whole.proof, pieces, more));
      if (accepted) [best, dropped] = [accepted, more];
      else groups.push(...split(group));
    }
  }
  return best;
}

/** Whether `short` is what is left of the proof without some of its pieces. */
function isCutOf(short: Proof, labels: ReadonlySet<string>, proof: Proof, pieces: readonly Piece[]): boolean {
  const extra = new Set(pieces.filter(({ label }) => !labels.has(label)));
  return extra.size > 0 && proofKey(without(proof, pieces, extra)) === proofKey(short);
}

/** For each of an attempt's accepted proofs, a shorter one that Lean accepts too, or else the very same. */
export async function shortenProofs(
  { policy, verifier, signal }: Pick<Sampling, "policy" | "verifier" | "signal">,
  theorem: Theorem & { name: string },
  accepted: readonly Checked[],
): Promise<Checked[]> {
  const known = new Map<string, Checked | undefined>(accepted.map((one) => [proofKey(one.proof), one]));
  let [checks, limit] = [0, 0];
  const check: Check = async (proof) => {
    const key = proofKey(proof);
    if (known.has(key) || proof.proof.trim() === "") return known.get(key);
    signal.throwIfAborted();
    const verdict = (await judgeProofs(verifier, theorem, [proof]))[0]!;
    // One that runs into a limit costs as much as many others, and the next may too.
    checks += verdict.verdict === "timeout" || verdict.verdict === "memory" ? MOST_CHECKS_OF_PROOF : 1;
    return known.set(key, verdict.verdict === "proved" ? { proof, verdict } : undefined).get(key);
  };

  const results = new Map<Checked, Checked>();
  const labels = new Map<Checked, Set<string>>();
  // Shortest first: a longer proof is often one of those with more in it, and then needs no check.
  for (const whole of accepted.toSorted(
    (left, right) => proofLength(left.proof) - proofLength(right.proof),
  )) {
    limit = Math.min(checks + MOST_CHECKS_OF_PROOF, MOST_CHECKS_OF_ATTEMPT);
    const pieces = policy.isMinimal?.(theorem, whole.proof) ? [] : piecesOf(theorem.statement, whole.proof);
    const result =
      [...labels].find(([short, own]) => isCutOf(short.proof, own, whole.proof, pieces))?.[0] ??
      (await shorten(whole, pieces, check, () => checks < limit));
    results.set(whole, result);
    labels.set(result, new Set(piecesOf(theorem.statement, result.proof).map(({ label }) => label)));
  }
  return accepted.map((whole) => results.get(whole)!);
}
