/** `stp verify`: one verdict for each proof of a file, or of standard input. */
import pMap from "p-map";
import { InputError } from "../core/errors.js";
import { linesOf, readChunks } from "../core/text-file.js";
import type { Verdict, Verifier } from "../core/verifier.js";
import { type ProofRow, readProofFile, readProofRow } from "../data/proof-file.js";
import { parseJson, toRow } from "../data/rows.js";
import { Batcher } from "../serve/batcher.js";
import { watchForOlderMathlib } from "../verify/older-mathlib-warning.js";
import { withVerifier } from "../verify/open-verifier.js";
import { reportedVerdicts, verifyRows } from "../verify/verify-rows.js";
import { commandWithSettings, configOf, defaultHeader, reportUnusedIn } from "./options.js";
import { notify, print, warn } from "./output.js";

/** For each worker. More input is left unread until some of these are answered. */
const ROWS_AHEAD = 256;

function printVerdicts(row: ProofRow, verdicts: Verdict[]): void {
  const lines = reportedVerdicts(row, verdicts).map((verdict) => JSON.stringify(verdict));
  if (lines.length > 0) print(lines.join("\n"));
}

/** A line that cannot be read is answered too, since its writer may be waiting. */
async function verifyStandardInput(verifier: Verifier, header: string): Promise<void> {
  const batcher = new Batcher(verifier);
  const lines = linesOf("stdin", readChunks("stdin", process.stdin));
  const answer = async ({ place, line }: { place: string; line: string }): Promise<void> => {
    if (line.trim() === "") return;
    let row: ProofRow;
    try {
      row = readProofRow(toRow({ place, value: parseJson(line, place) }), header);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      print(JSON.stringify({ ok: false, error: error.message }));
      notify(`stp: ${error.message}`);
      process.exitCode = 2;
      return;
    }
    printVerdicts(row, await batcher.verify(row, row.proofs));
  };
  await pMap(lines, answer, { concurrency: ROWS_AHEAD * verifier.concurrency }).finally(() =>
    process.stdin.destroy(),
  );
}

export const verifyCommand = commandWithSettings("verify", "check proofs", ["header", "workers", "timeout"])
  .argument(
    "<file>",
    "rows with id, statement, and proof or proofs; or with a whole file as code. - is standard input",
  )
  .action(async (file: string) => {
    const config = await configOf(verifyCommand);
    await reportUnusedIn(verifyCommand, ["verify", "queue", "lean"]);
    const header = await defaultHeader(config);
    const rows = file === "-" ? undefined : await readProofFile(file, header);
    await withVerifier(config, notify, async (inner) => {
      const verifier = watchForOlderMathlib(inner, warn);
      if (rows === undefined) return verifyStandardInput(verifier, header);
      for await (const [row, verdicts] of verifyRows(verifier, rows)) printVerdicts(row, verdicts);
    });
  });
