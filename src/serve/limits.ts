/** What the open requests hold, and the most that they may. */
import type { Config } from "../config/schema.js";
import { GIGABYTE } from "../config/value-types.js";

/** Answered with status 429. */
export class OverLimit extends Error {
  constructor(
    message: string,
    /** Whether the same request can pass once others have ended. */
    readonly isTemporary: boolean,
  ) {
    super(message);
  }
}

/** How many requests of the largest size may be open at once. */
const LARGEST_REQUESTS = 8;

type Kind = "requests" | "proofs" | "bytes";

/** One request's part. */
export interface Hold {
  take: (kind: Kind, amount: number) => void;
  release: () => void;
}

export class Limits {
  readonly maxBodyBytes: number;
  readonly held: Record<Kind, number> = { requests: 0, proofs: 0, bytes: 0 };
  private readonly limits: Record<Kind, [most: number, setting: string]>;

  constructor({ maxRequests, maxProofs, maxSize }: Config["serve"]) {
    this.maxBodyBytes = Math.round(maxSize * GIGABYTE);
    this.limits = {
      requests: [maxRequests, "serve.maxRequests"],
      proofs: [maxProofs, "serve.maxProofs"],
      bytes: [LARGEST_REQUESTS * this.maxBodyBytes, `${LARGEST_REQUESTS} times serve.maxSize`],
    };
  }

  hold(): Hold {
    const own = new Map<Kind, number>();
    return {
      take: (kind, amount) => {
        const [[most, setting], total] = [this.limits[kind], (own.get(kind) ?? 0) + amount];
        if (total > most)
          throw new OverLimit(`the request has over ${most} ${kind} (${setting}); split it`, false);
        if (this.held[kind] + amount > most)
          throw new OverLimit(`the server is at its limit of ${most} ${kind} (${setting}); try again`, true);
        this.held[kind] += amount;
        own.set(kind, total);
      },
      release: () => {
        for (const [kind, amount] of own) this.held[kind] -= amount;
        own.clear();
      },
    };
  }
}
