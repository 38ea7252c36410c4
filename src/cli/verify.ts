/** `stp verify`: one verdict for each proof of a file. */
import { withoutOpenAnswers } from "../data/open-answers.js";
import { readProofFile } from "../data/proof-file.js";
import { watchForOlderMathlib } from "../verify/older-mathlib-warning.js";
import { withVerifier } from "../verify/open-verifier.js";
import { verifyRows } from "../verify/verify-rows.js";
import { commandWithSettings, configOf, defaultHeader, reportUnusedIn } from "./options.js";
import { notify, print, warn } from "./output.js";

export const verifyCommand = commandWithSettings("verify", "check proofs", ["header", "workers", "timeout"])
  .argument("<file>", "rows with id, statement, and proof or proofs; or with a whole file as code")
  .action(async (file: string) => {
    const config = await configOf(verifyCommand);
    await reportUnusedIn(verifyCommand, ["verify", "queue", "lean"]);
    const rows = await readProofFile(file, await defaultHeader(config));
    await withVerifier(config, notify, async (verifier) => {
      for await (const [row, verdicts] of verifyRows(watchForOlderMathlib(verifier, warn), rows)) {
        const { id } = row;
        const lines = withoutOpenAnswers(row, verdicts).map(({ verdict, message, premises, ms }, index) =>
          JSON.stringify({ id, index, ok: verdict === "proved", verdict, message, premises, ms }),
        );
        if (lines.length > 0) print(lines.join("\n"));
      }
    });
  });
