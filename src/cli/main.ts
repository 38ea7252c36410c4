/** The `stp` command. Exit status: 0 done, 1 failed while running, 2 bad usage or input. */
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { InputError, RunError } from "../core/errors.js";
import { packagePath } from "../core/paths.js";
import { notify } from "./output.js";

/** Only the one that is named is loaded, so that `stp status` does not wait for the libraries of the others. */
const COMMANDS = new Map<string, () => Promise<Command>>([
  ["setup", async () => (await import("./setup.js")).setupCommand],
  ["doctor", async () => (await import("./doctor.js")).doctorCommand],
  ["init", async () => (await import("./init.js")).initCommand],
  ["run", async () => (await import("./run.js")).runCommand],
  ["status", async () => (await import("./status.js")).statusCommand],
  ["dashboard", async () => (await import("./dashboard.js")).dashboardCommand],
  ["report", async () => (await import("./report.js")).reportCommand],
  ["worker", async () => (await import("./worker.js")).workerCommand],
  ["export", async () => (await import("./export.js")).exportCommand],
  ["statements", async () => (await import("./statements.js")).statementsCommand],
  ["verify", async () => (await import("./verify.js")).verifyCommand],
  ["serve", async () => (await import("./serve.js")).serveCommand],
  ["prove", async () => (await import("./prove.js")).proveCommand],
  ["restate", async () => (await import("./restate.js")).restateCommand],
  ["extract", async () => (await import("./extract.js")).extractCommand],
  ["train", async () => (await import("./train.js")).trainCommand],
  ["eval", async () => (await import("./eval.js")).evalCommand],
  ["compare", async () => (await import("./compare.js")).compareCommand],
  ["evolve", async () => (await import("./evolve.js")).evolveCommand],
  ["formalize", async () => (await import("./formalize.js")).formalizeCommand],
]);

const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string };
const program = new Command("stp")
  .description("Trains Lean 4 provers by self-play")
  .version(version)
  .exitOverride();
const named = COMMANDS.get(process.argv[2] ?? "");
for (const load of named ? [named] : COMMANDS.values()) program.addCommand((await load()).exitOverride());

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
