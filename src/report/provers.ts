/** What `stp eval` prints of several provers. */
import type { Transfer } from "../classes/transfer.js";
import { percent } from "../core/format.js";
import type { SplitResult } from "../reward/pass-at-k.js";
import { printable } from "./printable.js";
import { evaluationText, tableText } from "./status.js";

export interface ProverComparison {
  provers: { name: string; results: SplitResult[] }[];
  transfer?: Transfer;
}

function transferText({ k, classes, chosenBy, uniform }: Transfer, names: readonly string[]): string {
  const rows = [
    ...chosenBy.map((scores, chooser) => [names[chooser]!, ...scores.map(percent)]),
    ["uniform", ...uniform.map(percent)],
  ];
  const title = `Coverage of ${classes} classes by the best ${k} of each, scored on samples that chose nothing:`;
  return `${title}\n${tableText(["chosen by \\ scored under", ...names], rows)}`;
}

export function proversText({ provers, transfer }: ProverComparison): string {
  const names = provers.map(({ name }) => printable(name));
  const each = provers.map(({ results }, index) => `${names[index]}\n${evaluationText(results)}`);
  return [...each, ...(transfer ? [transferText(transfer, names)] : [])].join("\n\n");
}
