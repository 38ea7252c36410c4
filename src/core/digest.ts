/** Content hashes for cache keys and fingerprints. */
import { createHash } from "node:crypto";

/** The SHA-256 of the values as JSON, in hexadecimal. */
export function digestOf(...values: unknown[]): string {
  return createHash("sha256").update(JSON.stringify(values)).digest("hex");
}

/** Equal to `digestOf(items)`, for a list that is too long for one string. */
export function digestOfList(items: readonly object[]): string {
  const hash = createHash("sha256").update("[[");
  for (const [index, item] of items.entries()) hash.update((index > 0 ? "," : "") + JSON.stringify(item));
  return hash.update("]]").digest("hex");
}
