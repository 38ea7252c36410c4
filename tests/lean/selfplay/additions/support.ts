/** Short runs on real Lean, with a policy that a test scripts and only the additions that it names. */
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { Settings } from "../../../../src/config/schema.js";
import { type Policy, selfPlay } from "../../../../src/index.js";
import { NO_ADDITIONS } from "../../../../src/selfplay/settings.js";
import { RunFolder } from "../../../../src/store/run-folder.js";
import { jsonLines, readJsonLines, temporaryFolder } from "../../../support/files.js";

export const theorem = (name: string, signature: string) => `theorem ${name} ${signature} := by`;

const rowsOf = (signatures: Record<string, string>, header: string) =>
  jsonLines(Object.entries(signatures).map(([id, text]) => ({ id, header, statement: theorem(id, text) })));

/** The texts in turn, as often as it takes. */
export const cycle = <T>(items: T[], count: number) =>
  Array.from({ length: count }, (_, index) => items[index % items.length]!);

interface Script {
  dataset: Record<string, string>;
  heldOut?: Record<string, string>;
  header?: string;
  proofs: (statement: string, helpers: string[]) => string[];
  harder?: string[];
  easier?: string[];
  settings: Settings;
}

export async function runScript({ dataset, heldOut, header = "", proofs, harder, easier, settings }: Script) {
  const folder = temporaryFolder({
    "set.jsonl": rowsOf(dataset, header),
    "held.jsonl": rowsOf(heldOut ?? {}, header),
  });
  const policy: Policy = {
    load: async () => {},
    prove: async ({ statement }, { samples, helpers = [] }) =>
      cycle(
        proofs(
          statement,
          helpers.map(({ name }) => name),
        ),
        samples,
      ).map((proof) => ({ proof })),
    conjecture: async (_, { samples }) => cycle(harder ?? ["nonsense"], samples),
    ease: async (_, { samples }) => cycle(easier!, samples),
  };
  const events: object[] = [];
  const summaries = await selfPlay({
    run: join(folder, "run"),
    policy,
    onEvent: (event) => events.push(event),
    settings: {
      dataset: { files: [join(folder, "set.jsonl")] },
      eval: { files: heldOut ? [join(folder, "held.jsonl")] : [] },
      prove: { samples: 8, revisitRate: 0, revisitBelow: 0 },
      verify: { workers: 1 },
      ...settings,
      additions: { ...NO_ADDITIONS, ...settings.additions },
    },
  });
  const run = new RunFolder(join(folder, "run"));
  onTestFinished(() => run.close());
  const shard = (iteration: number) => readJsonLines(run.shards(iteration), "part-00000.jsonl");
  const column = (query: string) => run.store.sql.all<object>(query).map((row) => Object.values(row)[0]);
  return { folder, run, summaries, events, shard, column };
}
