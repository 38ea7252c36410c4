/** Embeds statements by hashing their structural features. */
import { setImmediate } from "node:timers/promises";
import type { Embedder } from "../../core/policy.js";
import { deriveSeed } from "../../core/random.js";
import { featuresOf } from "./features.js";
import { readGoal, termsOf } from "./syntax/goal.js";

const DIMENSIONS = 256;
/** Fine detail only breaks ties between statements of one kind. */
const DETAIL_WEIGHT = 0.4;

function embedStatement(statement: string): Float32Array {
  const goal = readGoal(statement);
  const details = termsOf(goal).flatMap(({ operator, operands }) =>
    operands.map(
      (operand) => `${operator} ${operand.operator === "numeral" ? operand.text : operand.operator}`,
    ),
  );
  const vector = new Float32Array(DIMENSIONS);
  const add = (feature: string, weight: number): void => {
    const hash = deriveSeed(feature);
    vector[(hash >>> 1) % DIMENSIONS]! += hash % 2 === 0 ? weight : -weight;
  };
  for (const feature of featuresOf(goal)) add(feature, 1);
  for (const detail of new Set(details)) add(detail, DETAIL_WEIGHT);
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

export class BuiltinEmbedder implements Embedder {
  async embed(statements: readonly string[], signal: AbortSignal): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const statement of statements) {
      if (vectors.length % 1000 === 0) await setImmediate(undefined, { signal });
      vectors.push(embedStatement(statement));
    }
    return vectors;
  }
}
