/** The `stp` command. Exit status: 0 done, 1 failed while running, 2 bad usage or input. */
import { Command, CommanderError } from "commander";
import { InputError, RunError } from "../errors.js";
import { dashboardCommand } from "./dashboard.js";
import { doctorCommand } from "./doctor.js";
import { evalCommand } from "./eval.js";
import { exportCommand } from "./export.js";
import { extractCommand } from "./extract.js";
import { initCommand } from "./init.js";
import { notify } from "./output.js";
import { reportCommand } from "./report.js";
import { runCommand } from "./run.js";
import { setupCommand } from "./setup.js";
import { statementsCommand } from "./statements.js";
import { statusCommand } from "./status.js";
import { trainCommand } from "./train.js";
import { verifyCommand } from "./verify.js";
import { workerCommand } from "./worker.js";

const program = new Command("stp").description("Trains Lean 4 provers by self-play").exitOverride();
for (const command of [
  setupCommand,
  doctorCommand,
  initCommand,
  runCommand,
  statusCommand,
  dashboardCommand,
  reportCommand,
  workerCommand,
  exportCommand,
  statementsCommand,
  verifyCommand,
  extractCommand,
  trainCommand,
  evalCommand,
]) {
  program.addCommand(command.exitOverride());
}

// A reader such as `head` may close the pipe once it has enough.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit(0);
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  } else if (
    error instanceof InputError ||
    error instanceof RunError ||
    (error instanceof Error && "code" in error)
  ) {
    // An error with a code comes from the system or from SQLite, such as a full disk.
    notify(`stp: ${error.message}`);
    process.exitCode = error instanceof InputError ? 2 : 1;
  } else {
    throw error;
  }
}
