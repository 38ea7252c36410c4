/**
 * K samples of one prompt, as one batch. Samples that agree so far share a row, so the prompt runs once,
 * a row splits where its samples part, and it leaves the batch when they end.
 */
import type { Draw } from "../../core/policy.js";
import { Random } from "../../core/random.js";
import type { Decoder } from "./decoder.js";
import { tokenSampler } from "./token-sampler.js";

export interface Generation {
  temperature: number;
  topP: number;
  isDone: (tokens: readonly number[]) => boolean;
}

interface Branch {
  /** Its row in the batch before this step. */
  parent: number;
  tokens: number[];
  samples: number[];
}

export async function generate(
  decoder: Decoder,
  prompt: readonly number[],
  { temperature, topP, isDone }: Generation,
  { samples, randomSeed, signal }: Draw,
): Promise<number[][]> {
  const randoms = Array.from({ length: samples }, (_, sample) => new Random(randomSeed, sample));
  const results: number[][] = [];
  let branches: Branch[] = [{ parent: 0, tokens: [], samples: [...randoms.keys()] }];
  while (branches.length > 0) {
    signal.throwIfAborted();
    decoder.select(branches.map(({ parent }) => parent));
    const logits = await decoder.advance(
      branches.map(({ tokens }) => (tokens.length > 0 ? tokens.slice(-1) : prompt)),
    );
    const grown = branches.flatMap((branch, parent) => {
      const pick = tokenSampler(logits[parent]!, temperature, topP);
      const byToken = new Map<number, Branch>();
      for (const sample of branch.samples) {
        const token = pick(randoms[sample]!.next());
        const child = byToken.get(token) ?? { parent, tokens: [...branch.tokens, token], samples: [] };
        byToken.set(token, child);
        child.samples.push(sample);
        results[sample] = child.tokens;
      }
      return [...byToken.values()];
    });
    branches = grown.filter(({ tokens }) => !isDone(tokens));
  }
  return results;
}
