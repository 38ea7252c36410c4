/** `stp statements`: a statement set as normalised JSON Lines. */
import { once } from "node:events";
import { pMapIterable } from "p-map";
import { openAnswer } from "../data/open-answers.js";
import { checkAsRead, OwnFiles } from "../data/own-file.js";
import { type DatasetStatement, streamDataset } from "../data/statements.js";
import { setAsideText } from "../report/set-aside.js";
import { watchForOlderMathlib } from "../verify/older-mathlib-warning.js";
import { withVerifier } from "../verify/open-verifier.js";
import { SetAsideTally } from "../verify/set-aside-causes.js";
import { commandWithSettings, configOf } from "./options.js";
import { notify, warn } from "./output.js";

/** Lines go out together, which is faster, and a small file with a fault prints nothing but the fault. */
const BATCH_LENGTH = 65_536;

function toRow({ weight, ...row }: DatasetStatement): object {
  return { ...row, origin: undefined, inFile: undefined, weight: weight === 1 ? undefined : weight };
}

/** Waits for a slow reader, so that a large set never piles up in memory. */
async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

async function printAll(statements: AsyncIterable<DatasetStatement>): Promise<void> {
  let batch = "";
  for await (const statement of statements) {
    const reason = openAnswer(statement);
    if (reason) warn(`${statement.id}: ${reason}`);
    batch += `${JSON.stringify(toRow(statement))}\n`;
    if (batch.length < BATCH_LENGTH) continue;
    await write(batch);
    batch = "";
  }
  await write(batch);
}

export const statementsCommand = commandWithSettings("statements", "print a statement set as JSON Lines", [
  "header",
  "split",
  "workers",
])
  .argument("<file>", "JSON, JSON Lines, CSV, Parquet, .lean, a folder or a dataset list")
  .option("--check", "add what Lean makes of each: ok, and its type or the reason")
  .action(async (file: string, { check }: { check?: boolean }) => {
    const config = await configOf(statementsCommand);
    const statements = streamDataset({ ...config.dataset, files: [file] }, notify);
    if (!check) return printAll(statements);
    await withVerifier(config, notify, async (opened) => {
      const verifier = watchForOlderMathlib(opened, warn);
      const setAside = new SetAsideTally();
      const files = new OwnFiles(opened);
      const describe = async (given: DatasetStatement): Promise<object> => {
        const statement = await files.confirm(given);
        const { verdict, message } = await checkAsRead(verifier, statement);
        setAside.add({ verdict, message });
        const ok = verdict === "ok";
        return { ...toRow(statement), ok, ...(ok ? { type: message } : { verdict, message }) };
      };
      for await (const row of pMapIterable(statements, describe, {
        concurrency: 64 * verifier.concurrency,
      })) {
        await write(`${JSON.stringify(row)}\n`);
      }
      const causes = setAside.causes();
      if (causes.length > 0) notify(setAsideText(causes));
    });
  });
