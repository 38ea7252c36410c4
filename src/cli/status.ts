/** `stp status`: a run's progress, also while it runs. */
import { printable } from "../report/printable.js";
import { stateText } from "../report/state-text.js";
import { stateOf } from "../report/state.js";
import { statusText, statusWithCauses } from "../report/status.js";
import { withRun } from "../store/run-folder.js";
import { commandWithSettings, configOf } from "./options.js";
import { print } from "./output.js";

export const statusCommand = commandWithSettings(
  "status",
  "show a run's state, progress and cumulative pass rate",
)
  .requiredOption("--run <folder>", "the run's folder")
  .option("--json", "print one JSON object")
  .action(async (options: { run: string; json?: boolean }) => {
    await configOf(statusCommand);
    const status = await withRun(options.run, (run) => ({ ...stateOf(run), ...statusWithCauses(run.store) }));
    if (options.json) print(JSON.stringify(status));
    else print(`${statusText(status)}\n\n${printable(stateText(status, Date.now()))}`);
  });
