/** `stp status`: a run's progress, also while it runs. */
import { statusText, statusWithCauses } from "../report/status.js";
import { withRun } from "../store/run-folder.js";
import { commandWithSettings, configOf } from "./options.js";
import { print } from "./output.js";

export const statusCommand = commandWithSettings("status", "show a run's progress and cumulative pass rate")
  .requiredOption("--run <folder>", "the run's folder")
  .option("--json", "print one JSON object")
  .action(async (options: { run: string; json?: boolean }) => {
    await configOf(statusCommand);
    const status = await withRun(options.run, ({ store }) => statusWithCauses(store));
    print(options.json ? JSON.stringify(status) : statusText(status));
  });
