/** The settings of `stp serve`. */
import { z } from "zod";
import { count, gigabytes } from "./value-types.js";

export const serve = z.strictObject({
  maxRequests: count.default(1024).describe("The most requests open at once. One more gets status 429."),
  maxProofs: count
    .default(32_768)
    .describe(
      "The most snippets and proofs in all open requests. A request that would pass it gets status 429.",
    ),
  maxSize: gigabytes
    .refine((size) => size <= 0.25, "expected at most 256 MB")
    .default(1 / 16)
    .describe(
      'Gigabytes (or a size such as "64 MB") in one request. All open requests may hold 8 times as much. Past either, status 429.',
    ),
  allErrors: z
    .boolean()
    .default(false)
    .describe("Whether a snippet is checked past its first error, which is slower and changes no status."),
});
