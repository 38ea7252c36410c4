/** A policy and a verifier that need no Lean, for faults and for runs of many statements. */
import { join } from "node:path";
import { refusal } from "../../src/core/verifier.js";
import { type Policy, selfPlay, type Verifier } from "../../src/index.js";
import { RunFolder } from "../../src/store/run-folder.js";
import { jsonLines, temporaryFolder } from "./files.js";

export const claim = (name: string, number: number) => `theorem ${name} : P ${number} := by`;

/** Of a statement's samples, the first is right if its number is even. */
export const scriptedPolicy: Policy = {
  load: async () => {},
  prove: async ({ statement }, { samples }) =>
    Array.from({ length: samples }, (_, index) => ({
      proof: index === 0 && /[02468] :=/.test(statement) ? " right" : ` wrong ${index} ${"x".repeat(500)}`,
    })),
  conjecture: async (_, { samples, randomSeed }) =>
    Array.from({ length: samples }, (_, index) => claim("guess", randomSeed + index)),
};

export const scriptedVerifier: Verifier = {
  lean: { version: "none", fingerprint: "scripted" },
  concurrency: 1,
  verify: async (_, proofs) =>
    proofs.map(({ proof }) =>
      proof === " right"
        ? { verdict: "proved", message: "", premises: [], ms: 1 }
        : refusal("failed", "y".repeat(500)),
    ),
  checkStatement: async () => ({ verdict: "ok", message: "" }),
  describeLemmas: async () => [],
  extract: async () => [],
  close: async () => {},
};

type Options = Partial<Parameters<typeof selfPlay>[0]>;

/** A run on the statements `s0` to `s99`, which `launch` starts or resumes. */
export function scriptedRun() {
  const rows = Array.from({ length: 100 }, (_, number) => ({ statement: claim(`s${number}`, number) }));
  const folder = temporaryFolder({ "set.jsonl": jsonLines(rows) });
  const path = join(folder, "run");
  const warnings: string[] = [];
  const launch = ({ settings, ...options }: Options = {}) =>
    selfPlay({
      run: path,
      policy: scriptedPolicy,
      verifier: scriptedVerifier,
      onEvent: (event) => "message" in event && warnings.push(event.message),
      ...options,
      settings: {
        dataset: { files: [join(folder, "set.jsonl")] },
        prove: { samples: 8 },
        ...settings,
        run: { iterations: 1, preset: "paper", ...settings?.run },
      },
    });
  const query = (sql: string) => {
    const run = new RunFolder(path);
    try {
      return run.store.sql.all<Record<string, unknown>>(sql);
    } finally {
      run.close();
    }
  };
  return { folder, path, rows, launch, query, warnings };
}
