/** Lean's errors as a turn of a chat. The wording is what each model was trained on, and must not change. */
import type { Feedback, LeanError } from "../core/verifier.js";

/** `round` counts the repairs so far. `errors` are placed in `code`. */
type RepairPrompt = (code: string, errors: readonly Feedback[], round: number) => string;

const GOEDEL = { errors: 8, linesBefore: 4, linesWithin: 6 };
const KIMINA = { errors: 3, linesAround: 2 };

function inserted(line: string, column: number, tag: string): string {
  return [...line].toSpliced(column, 0, tag).join("");
}

function withTags(lines: readonly string[], { start, end }: LeanError): string {
  const [first, last] = [start.line - 1, (end ?? start).line - 1];
  const marked = lines.slice(first, last + 1);
  marked.push(inserted(marked.pop() ?? "", end?.column ?? Infinity, "</error>"));
  marked[0] = inserted(marked[0]!, start.column, "<error>");
  if (last - first > GOEDEL.linesWithin) {
    const [indent] = /^ */.exec(marked[GOEDEL.linesWithin - 1]!)!;
    marked.splice(GOEDEL.linesWithin, Infinity, "", `${indent}... --[Truncated]-- ...`, marked.at(-1)!);
  }
  const before = lines.slice(Math.max(0, first - GOEDEL.linesBefore), first);
  return [...before, ...marked, ...lines.slice(last + 1, last + 2)].join("\n");
}

const goedel: RepairPrompt = (code, errors, round) => {
  const lines = code.split("\n");
  const parts = errors.slice(0, GOEDEL.errors).map(({ start, ...error }, index) => {
    const place =
      start && `\nCorresponding Code:\n\`\`\`lean4\n${withTags(lines, { ...error, start })}\n\n\`\`\`\n`;
    return `\nError ${index + 1}:\n${place ?? ""}\nError Message: ${error.text}\n`;
  });
  if (errors.length > parts.length)
    parts.push(`\n... [Omitted ${errors.length - parts.length} more errors] ...\n`);
  return (
    `The proof (Round ${round}) is not correct. Following is the compilation error message, where we use <error></error> to signal the position of the error.\n\n` +
    `${parts.join("")}\n\nBefore producing the Lean 4 code to formally prove the given theorem, provide a detailed analysis of the error message.`
  );
};

const kimina: RepairPrompt = (code, errors) => {
  const lines = code.split("\n");
  const parts = errors.slice(0, KIMINA.errors).map(({ start, text }, index) => {
    const message = `Error message: \n${text.trim()}\n\n`;
    if (!start) return `# System Error:\n${message}`;
    const numbered = lines
      .map((line, at) => `${String(at + 1).padStart(3, "0")} ${at + 1 === start.line ? ">" : " "}| ${line}\n`)
      .slice(Math.max(0, start.line - 1 - KIMINA.linesAround), start.line + KIMINA.linesAround);
    return `# Error ${index + 1}:\n${message}Lean 4 code snippet with error:\n\`\`\`lean4\n${numbered.join("")}\`\`\`\n`;
  });
  return parts.join("");
};

export const REPAIR_PROMPTS = { "goedel-v2": goedel, kimina };
