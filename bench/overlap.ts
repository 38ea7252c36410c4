/** An iteration's prove-and-verify stage, with a sampler paced to be as slow as the checker. */
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import pLimit from "p-limit";
import type { Config } from "../src/config/schema.js";
import type { Policy } from "../src/core/policy.js";
import type { Verifier } from "../src/core/verifier.js";
import { HeldOut } from "../src/eval/held-out.js";
import { Renderer } from "../src/llm/renderer.js";
import { BuiltinEmbedder } from "../src/policy/builtin/builtin-embedder.js";
import { admitStatements } from "../src/selfplay/admit.js";
import { createRun } from "../src/selfplay/create-run.js";
import { prove } from "../src/selfplay/steps/prove.js";
import { withRun } from "../src/store/run-folder.js";
import { secondsOf } from "./figures.js";
import type { Workload } from "./workload.js";

/** In seconds. */
export interface Overlap {
  alone: number;
  together: number;
}

/** Every other proof, so that a later iteration is ordered by the times of proofs other than its own. */
function half({ header, groups }: Workload, parity: 0 | 1): Workload {
  const halved = groups.map((group) => ({
    ...group,
    proofs: group.proofs.filter((_, index) => index % 2 === parity),
  }));
  return { header, groups: halved };
}

/** It gives the workload's proofs, one statement at a time, and like a GPU server takes none of our CPU. */
function pacedPolicy({ groups }: Workload, seconds: number): Policy {
  const proofsOf = new Map(groups.map(({ statement, proofs }) => [statement, proofs]));
  const inTurn = pLimit(1);
  return {
    load: () => Promise.resolve(),
    conjecture: () => Promise.resolve([]),
    prove: async ({ statement }) => {
      await inTurn(() => setTimeout((1000 * seconds) / groups.length));
      return proofsOf.get(statement)!.map((proof) => ({ proof }));
    },
  };
}

export async function timeOverlap(
  workload: Workload,
  config: Config,
  verifier: Verifier,
): Promise<{ first: Overlap; later: Overlap }> {
  const folder = await mkdtemp(join(tmpdir(), "stp-bench-"));
  const { header, groups } = workload;
  const dataset = groups.map(({ id, statement }) => ({ id, header, statement, weight: 1 }));
  const { signal } = new AbortController();
  const instant = pacedPolicy(workload, 0);
  try {
    await createRun(folder, config, dataset, { policy: instant, verifier, signal });
    return await withRun(
      folder,
      async (run) => {
        const unused = {
          renderer: new Renderer(),
          embedder: new BuiltinEmbedder(),
          heldOut: new HeldOut(),
          hooks: [],
        };
        const context = { config, run, verifier, signal, emit: (): void => {}, policy: instant, ...unused };
        await admitStatements(context);
        const ids = run.store.attempts.progressBefore(0).map(({ statementId }) => statementId);
        const time = (iteration: number, policy: Policy): Promise<number> =>
          secondsOf(() => prove({ ...context, policy }, iteration, ids));
        // The timing alone gets the higher number, since an iteration sees only the times of lower ones.
        const compare = async (iteration: number, proofs: Workload): Promise<Overlap> => {
          const alone = await time(iteration + 1, pacedPolicy(proofs, 0));
          return { alone, together: await time(iteration, pacedPolicy(proofs, alone)) };
        };
        return { first: await compare(0, half(workload, 0)), later: await compare(2, half(workload, 1)) };
      },
      "write",
    );
  } finally {
    await rm(folder, { recursive: true });
  }
}
