/** A scripted run whose policy is a model on a stand-in server. */
import { join } from "node:path";
import type { Settings } from "../../src/config/schema.js";
import { readJsonLines } from "./files.js";
import { scriptedRun } from "./scripted.js";
import { startOpenAi, status } from "./stand-in-openai.js";

/** A choice's content, or its fields. */
export type Choice = string | { content?: string; reasoning_content?: string; isCutOff?: boolean };

export const block = (code: string) => `\`\`\`lean4\n${code}\n\`\`\``;

/** `answer` gets the prompt's last statement, the choice's index, the prompt, and all the turns but the system's. */
export async function servedRun(
  answer: (statement: string, index: number, prompt: string, turns: string[]) => Choice,
) {
  const server = await startOpenAi();
  const script = { answer };
  server.fault = ({ body }) => {
    if (!body.messages) return undefined;
    const prompt: string = body.messages.at(-1).content;
    const statement = prompt.match(/theorem [^\n]* := by/g)?.at(-1) ?? "";
    const messages: { role: string; content: string }[] = body.messages;
    const turns = messages.filter(({ role }) => role !== "system").map(({ content }) => content);
    const choices = Array.from({ length: body.n }, (_, index) => {
      const choice = script.answer(statement, index, prompt, turns);
      const { isCutOff, ...message } =
        typeof choice === "string" ? { content: choice, isCutOff: false } : choice;
      return { message, finish_reason: isCutOff ? "length" : "stop" };
    });
    return status(200, { choices });
  };
  const run = scriptedRun();
  const served = {
    policy: { kind: "openai", url: [server.url], model: "prover", template: "kimina" },
    trainer: { kind: "none" },
  } satisfies Settings;
  return {
    ...run,
    script,
    server,
    served,
    launch: (settings: Settings = {}, parts = {}) =>
      run.launch({ policy: undefined, ...parts, settings: { ...served, ...settings } }),
    shard: (iteration = 0) =>
      readJsonLines(join(run.path, `shards/iteration-000${iteration}/part-00000.jsonl`)),
  };
}
