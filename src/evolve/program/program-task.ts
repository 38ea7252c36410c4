/** A program as a task. It runs in the sandbox, and the task's checker scores what it printed. */
import { pathToFileURL } from "node:url";
import { digestOf } from "../../core/digest.js";
import { InputError, messageOf } from "../../core/errors.js";
import { readText, withLineFeeds } from "../../core/text-file.js";
import { MAX_TEXT_LENGTH } from "../../data/rows.js";
import { blocksOf, clipped, fenced } from "../../llm/markdown.js";
import { type Reply, withoutReasoning } from "../../llm/replies.js";
import type { Evaluation, Task } from "../task.js";
import { type Limits, ProgramSandbox } from "./sandbox.js";

export interface ProgramFiles {
  description: string;
  initial: string;
  checker: string;
}

/** Returns the score of a program's output, or throws the reason why it has none. */
type Checker = (output: string) => unknown;

const JAVASCRIPT = /^(javascript|[cm]?js|node(js)?)$/;
const SHOWN_LENGTH = { checker: 12_000, reason: 2000 };

async function loadChecker(path: string): Promise<Checker> {
  const module = (await import(pathToFileURL(path).href).catch((error: unknown) => {
    throw new InputError(`${path}: ${messageOf(error)}`);
  })) as { default?: unknown };
  if (typeof module.default !== "function")
    throw new InputError(`${path}: its default export must be a function from a program's output to a score`);
  return module.default as Checker;
}

/** The last whole block of JavaScript. One with no language may be sample output, so it comes second. */
export function readProgram({ text }: Reply): string | undefined {
  const blocks = blocksOf(withLineFeeds(withoutReasoning(text))).filter(
    ({ isClosed, code }) => isClosed && code.trim(),
  );
  const block =
    blocks.findLast(({ language }) => JAVASCRIPT.test(language)) ??
    blocks.findLast(({ language }) => language === "");
  return block?.code;
}

async function check(checker: Checker, output: string): Promise<Evaluation> {
  try {
    const score = await checker(output);
    if (typeof score !== "number" || !Number.isFinite(score)) throw new Error("it gave no finite score");
    return { score, feedback: "", output };
  } catch (error) {
    return {
      score: null,
      feedback: `The checker refused its output: ${clipped(messageOf(error), SHOWN_LENGTH.reason)}`,
    };
  }
}

function rules({ timeout }: Limits): string {
  return (
    "A solution is one whole JavaScript program for Node.js, in one javascript code block. It prints its answer with console.log. " +
    `It has ${timeout} seconds, and no input, packages, files, network or other processes.`
  );
}

export async function programTask(files: ProgramFiles, limits: Limits): Promise<Task<string>> {
  const initial = await readText(files.initial, MAX_TEXT_LENGTH);
  const source = await readText(files.checker, MAX_TEXT_LENGTH);
  const sandbox = await ProgramSandbox.open();
  const checker = await loadChecker(files.checker);
  return {
    digest: digestOf(initial, source, limits),
    instructions: `${files.description.trim()}\n\n${rules(limits)}`,
    analysisRequest: [
      "This checker scores what a program prints.",
      fenced("javascript", clipped(source, SHOWN_LENGTH.checker)),
      "Analyse it: what it refuses, what raises the score, and which methods suit plain JavaScript within the limits.",
    ].join("\n\n"),
    language: "javascript",
    initial,
    read: readProgram,
    show: (code) => code,
    // A line's end can close a comment or a statement, so it stays one.
    normalise: (code) => code.trim().replace(/\s+/g, (space) => (space.includes("\n") ? "\n" : " ")),
    async evaluate(code, signal) {
      const execution = await sandbox.run(code, limits, signal);
      return "fault" in execution
        ? { score: null, feedback: execution.fault }
        : check(checker, execution.output);
    },
    files: ({ code, output }) => ({ "best.js": code, "best.txt": output ?? "" }),
  };
}
