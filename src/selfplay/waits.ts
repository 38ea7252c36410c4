/** Whether proving waits for the sampler or for Lean. The two overlap, so the stage's time does not tell. */
import type { Sampling } from "../sampling/context.js";
import type { Waits } from "../store/iteration-summary.js";

/**
 * The context with a policy and a verifier that add to `waits`. While the policy works, the time of Lean's idle workers
 * is the sampler's. All other time in which Lean has work is Lean's.
 */
export function countingWaits<Context extends Sampling>(context: Context, waits: Waits): Context {
  const pending = { policy: 0, verifier: 0 };
  let last = performance.now();
  const change = (part: keyof typeof pending, step: number): void => {
    const now = performance.now();
    const seconds = (now - last) / 1000;
    const busy = Math.min(1, pending.verifier / Math.max(1, context.verifier.concurrency));
    if (pending.policy > 0) waits.sampler += (1 - busy) * seconds;
    waits.lean += (pending.policy > 0 ? busy : Math.ceil(busy)) * seconds;
    last = now;
    pending[part] += step;
  };
  const watched = <Part extends keyof typeof pending>(part: Part): Context[Part] =>
    new Proxy(context[part], {
      get(target, key) {
        const member: unknown = Reflect.get(target, key);
        if (typeof member !== "function") return member;
        // It answers at once, and a promise would read as yes.
        if (key === "isMinimal") return member.bind(target) as unknown;
        return async (...values: unknown[]): Promise<unknown> => {
          change(part, 1);
          try {
            return await member.apply(target, values);
          } finally {
            change(part, -1);
          }
        };
      },
    });
  return { ...context, policy: watched("policy"), verifier: watched("verifier") };
}
