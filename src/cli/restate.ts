/** `stp restate`: variants of each statement of a set, with the proofs that they are equivalent to it. */
import { pMapIterable } from "p-map";
import { RunError } from "../core/errors.js";
import { OwnFiles } from "../data/own-file.js";
import { type DatasetStatement, readDataset } from "../data/statements.js";
import { assertRestates, type Restatement, restatementOf } from "../restate/restate.js";
import { withVerifier } from "../verify/open-verifier.js";
import { commandWithSettings, configOf } from "./options.js";
import { notify, print } from "./output.js";

export const restateCommand = commandWithSettings(
  "restate",
  "write proved-equivalent variants of statements",
  ["header", "split", "variants", "seed", "workers", "timeout"],
)
  .argument("<file>", "JSON, JSON Lines, CSV, Parquet, .lean, a folder or a dataset list")
  .action(async (file: string) => {
    const config = await configOf(restateCommand);
    const statements = await readDataset({ ...config.dataset, files: [file] }, notify);
    const options = { count: config.restate.variants, seed: config.run.seed };
    const totals = { variants: 0, restated: 0, skipped: 0, faults: 0 };
    await withVerifier(config, notify, async (verifier) => {
      assertRestates(verifier);
      const restateRow = async (row: DatasetStatement): Promise<DatasetStatement & Restatement> => ({
        ...row,
        ...(await restatementOf(verifier, row, options)),
      });
      const rows = pMapIterable(await new OwnFiles(verifier).confirmAll(statements, notify), restateRow, {
        concurrency: 4 * verifier.concurrency,
      });
      for await (const { id, header, verdict, message, variants } of rows) {
        for (const { statement: variant, equivalence, families } of variants)
          print(JSON.stringify({ id, header, variant, ...equivalence, families }));
        totals.variants += variants.length;
        if (variants.length > 0) totals.restated++;
        if (verdict === "ok") continue;
        totals[verdict === "error" ? "faults" : "skipped"]++;
        notify(`Warning: ${id}: ${verdict}: ${message.split("\n")[0]}`);
      }
    });
    const { variants, restated, skipped, faults } = totals;
    notify(
      `Restated ${restated} of ${statements.length} statements in ${variants} variants; ${skipped} skipped.`,
    );
    if (faults > 0) throw new RunError(`the verifier failed on ${faults} of the statements`);
  });
