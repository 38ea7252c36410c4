/** The files beside the ledger: the repertoires as statement sets, and the figures. */
import { rm } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { accepted, type Figures, LABEL } from "./figures.js";
import type { ProblemResult } from "./formalize.js";

export const STATEMENTS_FILE = "statements.jsonl";
const CONTROL_FILE = "control.jsonl";

function datasetText(results: readonly ProblemResult[], arm: "search" | "control"): string {
  const rows = results.flatMap(({ problem: { id, header, text, split }, [arm]: result }) =>
    accepted(result!).map(({ statement, origin }, index) => ({
      id: `${id}/${index + 1}`,
      header,
      statement,
      class: id,
      label: LABEL,
      origin,
      problem: text,
      split,
    })),
  );
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

export async function writeOutput(
  folder: string,
  results: readonly ProblemResult[],
  figures: Figures,
): Promise<void> {
  await writeFileAtomic(join(folder, STATEMENTS_FILE), datasetText(results, "search"));
  if (figures.control) await writeFileAtomic(join(folder, CONTROL_FILE), datasetText(results, "control"));
  else await rm(join(folder, CONTROL_FILE), { force: true });
  await writeFileAtomic(join(folder, "figures.json"), `${JSON.stringify(figures)}\n`);
}
