/** The proofs that the benchmark checks. */
import { z } from "zod";
import { Random } from "../src/core/random.js";
import { parseRow, readRows } from "../src/data/rows.js";
import { STARTER } from "../src/data/starter.js";
import { readStatements } from "../src/data/statements.js";
import { BuiltinPolicy } from "../src/policy/builtin/builtin-policy.js";

const groupSchema = z.object({
  id: z.string(),
  statement: z.string(),
  proofs: z.array(z.string()),
  /** The prover that wrote them. */
  model: z.string().optional(),
  /** For each proof, whether it is right. */
  expected: z.array(z.boolean()).optional(),
});

export type Group = z.infer<typeof groupSchema>;

export interface Workload {
  header: string;
  groups: Group[];
  /** The Lake project that the header imports from. */
  project?: string;
}

/** Seconds for one proof. */
export const TIMEOUT = 20;

export async function readWorkload(path: string, header: string): Promise<Workload> {
  const groups: Group[] = [];
  for await (const row of readRows(path)) groups.push(parseRow(row, groupSchema));
  return { header, groups };
}

/** The distinct ones among 32 samples of the built-in prover, for a dataset or else for 100 starter statements. */
export async function sampleWorkload(header: string, dataset?: string): Promise<Workload> {
  const policy = new BuiltinPolicy();
  await policy.load(STARTER.checkpoint);
  const statements = dataset
    ? await readStatements([dataset], header)
    : new Random("bench").shuffled(await readStatements([STARTER.statements], header)).slice(0, 100);
  const groups = statements.map(async ({ id, statement }, randomSeed) => {
    const draw = { samples: 32, randomSeed, signal: new AbortController().signal };
    const samples = await policy.prove({ header, statement }, draw);
    return { id, statement, proofs: [...new Set(samples.map(({ proof }) => proof))] };
  });
  return { header, groups: await Promise.all(groups) };
}
