/** Content hashes for cache keys and fingerprints. */
import { createHash, hash } from "node:crypto";

/** The SHA-256 of the values as JSON, in hexadecimal. */
export function digestOf(...values: unknown[]): string {
  return hash("sha256", JSON.stringify(values));
}

/** Equal to `digestOf(items)`, for a list that is too long for one string. */
export function digestOfList(items: readonly object[]): string {
  const whole = createHash("sha256").update("[[");
  for (const [index, item] of items.entries()) whole.update((index > 0 ? "," : "") + JSON.stringify(item));
  return whole.update("]]").digest("hex");
}
