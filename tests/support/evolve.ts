/** A scripted strong and weak model on one server, and packings for them to offer. */
import { join } from "node:path";
import Database from "better-sqlite3";
import { packagePath } from "../../src/core/paths.js";
import { type Call, startOpenAi } from "./stand-in-openai.js";

export const CIRCLES = packagePath("examples", "circle-packing");

export const block = (code: string, language = "javascript") => `\`\`\`${language}\n${code}\n\`\`\``;

export const promptOf = ({ body }: Call): string => body.messages.at(-1).content;

/** A 5 by 5 grid of radius 0.1, and one circle in a gap, which has room for 0.0414. */
export function packing(extra: number): unknown[][] {
  const grid = Array.from({ length: 25 }, (_, cell) => [
    0.1 + 0.2 * (cell % 5),
    0.1 + 0.2 * Math.floor(cell / 5),
    0.1,
  ]);
  return [...grid, [0.2, 0.2, extra]];
}

export const printing = (value: unknown) => block(`console.log(${JSON.stringify(JSON.stringify(value))});`);

/** Each call costs 13 tokens, and so 26 of the strong model. */
export async function startModels(reply: (call: Call, index: number) => string | Promise<string>) {
  const server = await startOpenAi();
  server.sample = (call) => reply(call, server.calls.length - 1);
  const tier = (model: string) => ({ url: server.url, model });
  const settings = { strong: tier("strong"), weak: tier("weak") };
  const flags = Object.keys(settings).flatMap((name) => [
    ...["--set", `evolve.${name}.url=${server.url}`],
    ...["--set", `evolve.${name}.model=${name}`],
  ]);
  return { server, settings, flags, prompts: () => server.calls.map(promptOf) };
}

export function ledgerRows(...folder: string[]) {
  const database = new Database(join(...folder, "ledger.db"));
  const rows = database.prepare("SELECT account, step, purpose, cost, reply FROM calls ORDER BY id").all();
  database.close();
  return rows as { account: string; step: string; purpose: string; cost: number; reply: string | null }[];
}
