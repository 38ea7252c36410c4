/** `npm run bench:self-play`: the headline table and plot, from a statement file. The same command resumes. */
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { InvalidArgumentError, program } from "commander";
import { execa } from "execa";
import { collect } from "../src/cli/options.js";
import { notify, print } from "../src/cli/output.js";
import type { Comparison } from "../src/compare/comparison.js";
import { assignmentsOf, parseAssignment } from "../src/config/load.js";
import { InputError } from "../src/core/errors.js";
import { count } from "../src/core/format.js";
import { packagePath } from "../src/core/paths.js";
import { assertUnused } from "../src/data/folders.js";
import { type DatasetStatement, readDataset } from "../src/data/statements.js";
import { resolveConfig } from "../src/selfplay/settings.js";
import { additionTable } from "./addition-table.js";
import { conjectureTable, headlineTable } from "./self-play-tables.js";

/** Those that go to `stp compare` as they are. */
const PASSED = ["header", "seeds", "iterations", "budget", "samples", "timeout", "workers", "hours"] as const;

interface Options extends Partial<Record<(typeof PASSED)[number], string>> {
  out: string;
  skip: number;
  heldOut: number;
  rows?: number;
  arm?: string[];
  set?: string[];
}

function wholeNumber(given: string): number {
  if (/^\d+$/.test(given)) return Number(given);
  throw new InvalidArgumentError("Expected a whole number.");
}

function jsonLines(rows: readonly DatasetStatement[]): string {
  return rows.map((row) => `${JSON.stringify({ ...row, origin: undefined })}\n`).join("");
}

/** Returns the flags that name the files. */
async function writeSets(
  file: string,
  { header, out, skip, heldOut, rows, set = [] }: Options,
): Promise<string[]> {
  const own = assignmentsOf({ dataset: { files: [file], header } }, "bench");
  const all = await readDataset(resolveConfig([...set.map(parseAssignment), ...own]).dataset, notify);
  const firstHeld = all.length - heldOut;
  const end = rows === undefined ? firstHeld : skip + rows;
  if (end <= skip || end > firstHeld) {
    const wanted = `--skip ${skip}, ${rows === undefined ? "a row to train on" : `--rows ${rows}`} and --held-out ${heldOut}`;
    throw new InputError(`${file}: its ${count(all.length)} statements do not make ${wanted}`);
  }
  const [training, held] = [resolve(out, "training.jsonl"), resolve(out, "held-out.jsonl")];
  if (!existsSync(training)) assertUnused(out);
  await mkdir(out, { recursive: true });
  await writeFile(training, jsonLines(all.slice(skip, end)));
  notify(`Training on rows ${skip + 1} to ${end} of ${file}, with its last ${heldOut} held out.`);
  if (heldOut === 0) return ["--dataset", training];
  await writeFile(held, jsonLines(all.slice(firstHeld)));
  return ["--dataset", training, "--set", `eval.files=${JSON.stringify(held)}`];
}

function compareFlags({ arm = ["default", "no-conjectures"], set = [], ...options }: Options): string[] {
  const project = process.env.MATHLIB_PROJECT;
  // The sets are written with the usual columns.
  const settings = set.filter((setting) => !setting.startsWith("dataset.columns."));
  return [
    ...PASSED.flatMap((name) => (options[name] === undefined ? [] : [`--${name}`, options[name]])),
    ...arm.flatMap((spec) => ["--arm", spec]),
    ...(project ? ["--set", `lean.project=${JSON.stringify(resolve(project))}`] : []),
    ...settings.flatMap((setting) => ["--set", setting]),
  ];
}

/** Nothing if it failed or was stopped, which it has then said. */
async function compare(flags: readonly string[]): Promise<Comparison | undefined> {
  const command = execa(process.execPath, [packagePath("bin", "stp.js"), "compare", "--json", ...flags], {
    stderr: "inherit",
    reject: false,
  });
  // A terminal sends SIGINT to the command too, which then stops in order.
  process.on("SIGINT", () => {}).on("SIGTERM", () => command.kill("SIGTERM"));
  const { exitCode = 1, stdout } = await command;
  process.exitCode = exitCode;
  return exitCode === 0 ? (JSON.parse(stdout) as Comparison) : undefined;
}

async function main(file: string, options: Options): Promise<void> {
  if (!process.env.MATHLIB_PROJECT) notify("MATHLIB_PROJECT is not set, so this runs on core Lean.");
  const runs = join(options.out, "runs");
  const comparison = await compare([
    "--out",
    runs,
    ...(await writeSets(file, options)),
    ...compareFlags(options),
  ]);
  if (!comparison) return;
  if (comparison.seeds.length === 0) return notify("No seed has finished.");
  const tables = [
    headlineTable(comparison),
    ...(await conjectureTable(comparison, runs)),
    ...(await additionTable(comparison, runs)),
  ].join("\n\n");
  const path = join(options.out, "table.md");
  await writeFile(path, `${tables}\n`);
  print(tables);
  notify(`The tables are in ${path}, and the plot is ${join(runs, "comparison.svg")}.`);
}

// npm runs a script in the package's folder, but the user's paths start where they typed the command.
process.chdir(process.env.INIT_CWD ?? ".");

await program
  .argument("<file>", "a statement set")
  .requiredOption("--out <folder>", "the folder of the runs, the tables and the plot")
  .option("--header <file>", "the header of statements that have none")
  .option("--skip <n>", "the first rows to leave out, since they were tuned on", wholeNumber, 400)
  .option("--held-out <n>", "the last rows, kept for pass@8", wholeNumber, 200)
  .option("--rows <n>", "the rows to train on (default: all between those)", wholeNumber)
  .option("--seeds <n>", "how many seeds", "3")
  .option("--iterations <n>", "of the first arm, whose samples are then the budget")
  .option("--budget <samples>", "the budget, in place of --iterations")
  .option("--samples <k>", "proofs to sample for each statement")
  .option("--timeout <seconds>", "the time limit of one proof", "4")
  .option("--workers <n>", "Lean processes")
  .option("--hours <h>", "stop after this long, ready to resume")
  .option("--arm <spec>", "as in stp compare (default: default and no-conjectures)", collect)
  .option("--set <key=value>", "one setting; may be repeated", collect)
  .action(main)
  .parseAsync()
  .catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    program.error(`error: ${error.message}`, { exitCode: 2 });
  });
