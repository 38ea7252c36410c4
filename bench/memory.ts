/** One worker's memory as it checks the workload over and over. */
import type { Verifier } from "../src/core/verifier.js";
import { anonymousMemory, processTree } from "../src/verify/processes.js";
import type { Workload } from "./workload.js";

export interface Reading {
  bytes: number;
  /** The process that holds most of it. */
  pid: number;
}

/** A reading after each of these numbers of proofs. */
export async function watchMemory(
  { header, groups }: Workload,
  verifier: Verifier,
  marks: number[],
): Promise<Reading[]> {
  const bystanders = new Set(processTree(process.pid).map(({ pid }) => pid));
  const readings: Reading[] = [];
  let checked = 0;
  for (let turn = 0; readings.length < marks.length; turn++) {
    const { statement, proofs } = groups[turn % groups.length]!;
    // A new name each time, so that whatever a worker keeps for a statement would pile up.
    const renamed = statement.replace(/\btheorem /, `theorem turn${turn}.`);
    await verifier.verify(
      { header, statement: renamed },
      proofs.map((proof) => ({ proof })),
    );
    checked += proofs.length;
    if (checked < marks[readings.length]!) continue;
    const worker = processTree(process.pid).filter(({ pid }) => !bystanders.has(pid));
    const [lean] = worker.toSorted((a, b) => anonymousMemory([b]) - anonymousMemory([a]));
    readings.push({ bytes: anonymousMemory(worker), pid: lean!.pid });
  }
  return readings;
}
