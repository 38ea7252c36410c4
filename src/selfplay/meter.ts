/** What an iteration costs in time and tokens. It is saved as it grows, so a resumed run counts on from there. */
import { sum } from "../core/format.js";
import type { TokenCount } from "../core/policy.js";
import type { Cost, Stage, Waits } from "../store/iteration-summary.js";
import type { Context } from "./context.js";

/** The most that a killed process leaves uncounted. */
const SAVE_INTERVAL_MS = 10_000;

export class Meter {
  readonly waits: Waits;
  private readonly stages: NonNullable<Cost["stages"]>;
  private readonly earlierTokens?: TokenCount;
  private readonly tokensAtStart: TokenCount;

  constructor(
    private readonly context: Context,
    private readonly iteration: number,
  ) {
    const saved = context.run.store.fact("meter");
    const earlier = saved?.iteration === iteration ? saved : undefined;
    this.stages = earlier?.stages ?? {};
    this.waits = earlier?.waits ?? { sampler: 0, lean: 0 };
    this.earlierTokens = earlier?.tokens;
    this.tokensAtStart = { prompt: 0, generated: 0, ...context.policy.tokens };
  }

  get cost(): Cost {
    const { tokens } = this.context.policy;
    const spent = (kind: keyof TokenCount): number =>
      (this.earlierTokens?.[kind] ?? 0) + tokens![kind] - this.tokensAtStart[kind];
    return {
      seconds: toMilliseconds(sum(Object.values(this.stages))),
      stages: this.stages,
      waits: { sampler: toMilliseconds(this.waits.sampler), lean: toMilliseconds(this.waits.lean) },
      tokens: tokens && { prompt: spent("prompt"), generated: spent("generated") },
    };
  }

  async time<T>(stage: Stage, work: () => Promise<T>): Promise<T> {
    const before = this.stages[stage] ?? 0;
    const start = performance.now();
    const save = (): void => {
      this.stages[stage] = toMilliseconds(before + (performance.now() - start) / 1000);
      try {
        this.context.run.store.setFacts({ meter: { iteration: this.iteration, ...this.cost } });
      } catch {
        // On a full disk, the stage's own writes report it.
      }
    };
    const timer = setInterval(save, SAVE_INTERVAL_MS).unref();
    try {
      return await work();
    } finally {
      clearInterval(timer);
      save();
    }
  }
}

function toMilliseconds(seconds: number): number {
  return Math.round(seconds * 1000) / 1000;
}
