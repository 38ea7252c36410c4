/** The order of the search's moves and prompts, on a task whose solutions are numbers that score themselves. */
import { expect, it, onTestFinished } from "vitest";
import { openSearchModels } from "../../../src/evolve/models.js";
import { frugal, search, weakOnly } from "../../../src/evolve/search.js";
import type { Task } from "../../../src/evolve/task.js";
import { Ledger } from "../../../src/llm/ledger/ledger.js";
import { blocksOf } from "../../../src/llm/markdown.js";
import { configWith, quiet } from "../../support/config.js";
import { block, startModels } from "../../support/evolve.js";
import { temporaryFolder } from "../../support/files.js";
import { status } from "../../support/stand-in-openai.js";

const PLANS = "Strategy 1: alpha\nStrategy 2: beta\nStrategy 3: gamma\n";
const n = (value: number | string) => `Try ${value}.\n${block(String(value))}`;

async function launch(
  script: string[],
  { method = frugal, maxCalls = script.length, overflows = false } = {},
) {
  const evaluated: string[] = [];
  const task: Task<string> = {
    ...{
      digest: "",
      instructions: "Name a large number.",
      analysisRequest: "Analyse.",
      language: "js",
      initial: "1",
    },
    read: ({ text }) => blocksOf(text)[0]?.code.trim(),
    show: String,
    normalise: String,
    async evaluate(code) {
      evaluated.push(code);
      return isNaN(Number(code))
        ? { score: null, feedback: `${code} is no number` }
        : { score: Number(code), feedback: "" };
    },
    files: () => ({}),
  };
  const { server, settings, prompts } = await startModels((_, index) => script[index] ?? "junk");
  if (overflows) server.fault = () => status(400, "the request exceeds the context size");
  const config = configWith({ evolve: settings });
  const models = await openSearchModels(config);
  const ledger = Ledger.open(temporaryFolder(), {}, quiet);
  onTestFinished(() => models.close().then(() => ledger.close()));
  const account = ledger.account("search", { maxCalls });
  const outcome = await search(
    { config, task, models, account, signal: new AbortController().signal },
    method,
  );
  const moves = account.entries().map(({ purpose, model }, index) => {
    const [, parent] = /# Current solution\n```js\n(.*)/.exec(prompts()[index]!) ?? [];
    const [, strategy] = /Follow this strategy:\n(.*)/.exec(prompts()[index]!) ?? [];
    return [model, purpose, strategy, parent && `from ${parent}`].filter(Boolean).join(" ");
  });
  return { outcome, moves, evaluated, prompts: prompts(), seeds: server.calls.map(({ body }) => body.seed) };
}

const SCRIPT: [move: string, reply: string][] = [
  ["weak cold start from 1", n(2)],
  ["weak cold start from 1", "junk"],
  ["weak cold start from 1", n(3)],
  ["weak weak only from 3", n(4)],
  // Two useless replies in a row end a round.
  ["weak weak only from 4", n(4)],
  ["weak weak only from 4", n("four")],
  ["strong analysis", "Larger is better."],
  ["strong explore from 4", PLANS + block("5")],
  ["weak trial alpha from 5", n("five")],
  ["weak trial beta from 5", n(0)],
  ["weak trial gamma from 5", n(6)],
  ["weak refine gamma from 6", n(-1)],
  ["weak refine gamma from 6", n(7)],
  // Too little for a gain.
  ["weak refine gamma from 7", n(7.00000005)],
  ["weak refine gamma from 7", n(-2)],
  ["weak refine gamma from 7", n(-3)],
  ["weak refine beta from 7", "junk"],
  ["weak refine beta from 7", n(-4)],
  ["weak refine beta from 7", "junk"],
  ["weak refine alpha from 7", "junk"],
  ["weak refine alpha from 7", "junk"],
  ["strong explore from 7", ""],
  ["weak weak only from 7", n(8)],
  ["strong explore from 8", PLANS],
];
const REPLIES = SCRIPT.map(([, reply]) => reply);

it("starts cold, explores, tries, ranks, refines and re-anchors", async () => {
  const { moves, outcome, evaluated } = await launch(REPLIES);
  expect(moves).toEqual(SCRIPT.map(([move]) => move));
  expect(outcome).toMatchObject({ bestScore: 8, ending: "caps" });
  const points = outcome.curve.map(({ cost, score }) => `${score} at ${cost / 13}`);
  expect(points).toEqual([
    "1 at 0",
    "2 at 1",
    "3 at 3",
    "4 at 4",
    "5 at 10",
    "6 at 13",
    "7 at 15",
    "8 at 26",
  ]);
  expect(evaluated.filter((code) => code === "4")).toHaveLength(1);
});

it("orders prompts so that a round's calls share all that comes before their differences", async () => {
  const { prompts, seeds } = await launch(REPLIES);
  const before = (mark: string, ...calls: number[]) =>
    new Set(calls.map((call) => prompts[call]!.split(mark)[0]));
  expect(new Set(prompts.slice(0, 3)).size).toBe(1);
  expect(new Set(seeds).size).toBe(seeds.length);
  expect(prompts.every((prompt) => prompt.startsWith("# Task\nName a large number.\n\n# "))).toBe(true);
  expect(before("Follow this strategy", 8, 9, 10).size).toBe(1);
  expect(before("\n\n# Your last attempts", 13, 14, 15).size).toBe(1);
  expect(prompts[15]!.startsWith(prompts[14]!)).toBe(true);
  const titles = prompts.map((prompt) => prompt.match(/(?<=^# )\w+/gm)!);
  const order = ["Task", "Analysis", "Current", "Earlier", "Other", "Instruction", "Already", "Your"];
  expect(titles).toContainEqual(order);
  for (const own of titles) expect(own).toEqual(order.filter((title) => own.includes(title)));
});

it("feeds back the last two misses, and credits no strategy with the strong model's solution", async () => {
  const { prompts } = await launch(REPLIES);
  const feedback = (call: number) => prompts[call]!.split("# Your last attempts")[1];
  expect(feedback(5)).toContain("repeats an earlier solution");
  expect(feedback(13)).toBeUndefined();
  expect(feedback(18)!.match(/Result: .*/g)).toEqual([
    "Result: invalid. The reply held no code block.",
    "Result: score -4.",
  ]);
  expect(feedback(19)).toContain("five is no number");
  expect(prompts[21]).toContain("- alpha (invalid)\n- beta (score 0)\n- gamma (score 7.00000005)");
});

it("keeps the order of strategies whose trials tie, and escalates once the search has long stalled", async () => {
  const { moves, prompts } = await launch(["", "", "", "", PLANS], { maxCalls: 90 });
  expect(moves.slice(8, 14).map((move) => move.split(" ")[2])).toEqual([
    "alpha",
    "alpha",
    "beta",
    "beta",
    "gamma",
    "gamma",
  ]);
  // The cold start, the first request's four rounds and two for each later one make 33 after 15 requests.
  const requests = prompts.filter((prompt) => prompt.includes("Propose strategies"));
  const escalated = requests.flatMap((prompt, index) =>
    prompt.includes("long been stalled") ? [index] : [],
  );
  expect(escalated).toEqual([15]);
});

it("never asks the strong model in the control", async () => {
  const { moves, outcome } = await launch(REPLIES, { method: weakOnly });
  expect(moves.filter((move) => !/^weak (cold start|weak only) from/.test(move))).toEqual([]);
  expect(outcome.bestScore).toBe(8);
});

it("ends when no prompt fits the context, though that costs nothing", async () => {
  const { outcome, moves } = await launch([], { maxCalls: 100, overflows: true });
  expect(outcome.ending).toBe("context");
  expect(moves).toHaveLength(12);
});
