/** `stp report`: the dashboard's page as one file that needs no server. */
import { mkdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { InputError } from "../core/errors.js";
import { pageHtml } from "../report/html.js";
import { nameRuns } from "../report/named-runs.js";
import { takeSnapshot } from "../report/snapshot.js";
import { collect, commandWithSettings, configOf } from "./options.js";
import { print } from "./output.js";

/** A slip such as `--out run.db` must not cost a run. */
function assertReplaceable(path: string): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing && !(existing.isFile() && /\.html?$/i.test(path)))
    throw new InputError(`--out ${path}: exists and is not an .html file, so it is not replaced`);
}

export const reportCommand = commandWithSettings("report", "write one self-contained HTML page")
  .requiredOption("--run <folder>", "a run's folder; may be repeated", collect)
  .option("--out <file>", "the file to write", "stp-report.html")
  .action(async ({ run, out }: { run: string[]; out: string }) => {
    await configOf(reportCommand);
    assertReplaceable(out);
    const html = pageHtml(await takeSnapshot(nameRuns(run)));
    mkdirSync(dirname(out), { recursive: true });
    await writeFileAtomic(out, html);
    print(out);
  });
