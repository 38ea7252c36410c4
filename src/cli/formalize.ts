/** `stp formalize`: from informal problems to a repertoire of Lean statements for each. The same command resumes. */
import { join } from "node:path";
import { plural } from "../core/format.js";
import { accepted, figuresOf } from "../formalize/figures.js";
import { formalize, type ProblemResult } from "../formalize/formalize.js";
import { STATEMENTS_FILE, writeOutput } from "../formalize/output.js";
import { type Problem, readProblems } from "../formalize/problems.js";
import { figuresText } from "../report/formalize-text.js";
import { commandWithSettings, configOf, defaultHeader } from "./options.js";
import { notify, print } from "./output.js";
import { runResumably } from "./resumable.js";

interface Options {
  out: string;
  json?: boolean;
}

export const formalizeCommand = commandWithSettings(
  "formalize",
  "turn informal problems into Lean statements; the same command resumes",
  ["formalize:max-calls", "header", "seed", "workers", "timeout", "hours"],
)
  .argument("<file>", "the problems: JSON, JSON Lines, CSV or Parquet")
  .requiredOption("--out <folder>", "the folder of the ledger, the statements and the figures")
  .option("--json", "print one JSON object")
  .action(async (file: string, { out: folder, json }: Options) => {
    const config = await configOf(formalizeCommand);
    const problems = await readProblems(file, await defaultHeader(config), notify);

    const finished = new Map<Problem, ProblemResult>();
    const finish = (result: ProblemResult): void => {
      const { problem, search } = result;
      finished.set(problem, result);
      const found = `${search.candidates.length} compiled, ${accepted(search).length} accepted`;
      notify(`${finished.size}/${problems.length} ${problem.id}: ${found}`);
    };
    const hasResults = await runResumably(folder, config.run.hours, (caller) =>
      formalize(config, folder, problems, caller, finish),
    );
    if (!hasResults || finished.size === 0) return;

    const results = problems.flatMap((problem) => finished.get(problem) ?? []);
    const figures = figuresOf(results, config.formalize.maxCalls);
    await writeOutput(folder, results, figures);
    notify(`Wrote ${plural(figures.search.accepted, "statement")} to ${join(folder, STATEMENTS_FILE)}`);
    print(json ? JSON.stringify(figures) : figuresText(figures));
  });
