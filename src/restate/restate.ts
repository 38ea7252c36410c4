/** EvolAST: a statement in other words, each kept only with a checked proof that it says the same. */
import { InputError } from "../core/errors.js";
import { deriveSeed } from "../core/random.js";
import type { Theorem } from "../core/theorem.js";
import type { Rewrite, RewriteOptions, Rewriting, Verifier } from "../core/verifier.js";
import { openAnswer } from "../data/open-answers.js";

export interface Variant extends Pick<Rewrite, "statement" | "typeKey" | "families"> {
  /** The theorem `original ↔ variant`, under the original's header. */
  equivalence: { statement: string; proof: string };
}

export interface Restatement extends Omit<Rewriting, "variants"> {
  variants: Variant[];
}

type Rewriter = Verifier & Required<Pick<Verifier, "rewrite">>;

export function assertRestates(verifier: Verifier): asserts verifier is Rewriter {
  if (verifier.rewrite === undefined)
    throw new InputError('this verifier cannot restate a statement; set verify.kind to "native" or "queue"');
}

async function provedRewrites(
  verifier: Rewriter,
  theorem: Theorem,
  options: RewriteOptions,
): Promise<Restatement & { refused: number }> {
  const { variants: rewrites, ...outcome } = await verifier.rewrite(theorem, options);
  const verdicts = await Promise.all(
    rewrites.map(async ({ equivalence, proof }) => {
      const [verdict] = await verifier.verify({ header: theorem.header, statement: equivalence }, [
        { proof },
      ]);
      return verdict!;
    }),
  );
  const variants = rewrites
    .filter((_, index) => verdicts[index]!.verdict === "proved")
    .map(({ equivalence, proof, ...variant }) => ({
      ...variant,
      equivalence: { statement: equivalence, proof },
    }));
  const fault = verdicts.find(({ verdict }) => verdict === "error");
  const refused = rewrites.length - variants.length;
  return { ...(fault ? { verdict: "error", message: fault.message } : outcome), variants, refused };
}

/** At most `count` variants, each of another elaborated type; or why there are none, where something is at fault. */
export async function restatementOf(
  verifier: Verifier,
  theorem: Theorem,
  { count, seed }: RewriteOptions,
): Promise<Restatement> {
  assertRestates(verifier);
  const unanswered = openAnswer(theorem);
  if (unanswered) return { verdict: "bad-statement", message: unanswered, variants: [] };
  const ownSeed = deriveSeed("restate", seed, theorem.statement);
  let best = await provedRewrites(verifier, theorem, { count, seed: ownSeed });
  if (best.refused > 0) {
    const more = await provedRewrites(verifier, theorem, { count: count + 2 * best.refused, seed: ownSeed });
    if (more.variants.length > best.variants.length) best = more;
  }
  return { verdict: best.verdict, message: best.message, variants: best.variants.slice(0, count) };
}
