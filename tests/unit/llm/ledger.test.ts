import { describe, expect, it, onTestFinished } from "vitest";
import { openChatModels } from "../../../src/llm/chat-model.js";
import { BudgetSpent } from "../../../src/llm/ledger/account.js";
import { bucketsOf, costOf, ratesOf } from "../../../src/llm/ledger/cost.js";
import { Ledger } from "../../../src/llm/ledger/ledger.js";
import { readUsage } from "../../../src/llm/server/client.js";
import { resolveConfig } from "../../../src/selfplay/settings.js";
import { temporaryFolder } from "../../support/files.js";
import { startOpenAi, status } from "../../support/stand-in-openai.js";

const { signal } = new AbortController();
const question = (step: string) => ({ step, purpose: "test", system: "", prompt: "abcd", seed: 1, signal });
/** 4 bytes, 256 tokens for the template, and 1,000 of reply. */
const RESERVED = 1260;

async function setUp(folder = temporaryFolder(), modelList = status(404)) {
  const server = Object.assign(await startOpenAi(), { modelList });
  const settings = { ...resolveConfig([]).evolve.weak, url: server.url, model: "m", maxTokens: 1000 };
  const { model, close } = await openChatModels("evolve", { model: settings }, "tokens");
  const ledger = Ledger.open(folder, { seed: 0 }, () => {});
  onTestFinished(() => close().then(() => ledger.close()));
  return { server, model, ledger, folder };
}

describe("cost", () => {
  const usage = bucketsOf(
    readUsage({
      usage: {
        prompt_tokens: 1000,
        completion_tokens: 200,
        prompt_tokens_details: { cached_tokens: 600, cache_write_tokens: 100 },
      },
    }),
  )!;

  it("prices each bucket once", () => {
    const prices = { inputPrice: 2, cachedPrice: 0.5, outputPrice: 10 };
    // 300 × 2 + 600 × 0.5 + 100 × 2 + 200 × 10 = 3,100 millionths.
    expect(costOf(usage, ratesOf("m", prices, "money"))).toBeCloseTo(0.0031, 12);
    expect(costOf(usage, ratesOf("m", { weight: 2 }, "tokens"))).toBe(2400);
  });

  it("charges reasoning that only the total counts", () => {
    const counts = { prompt_tokens: 10, completion_tokens: 5, total_tokens: 115 };
    expect(bucketsOf(readUsage({ usage: counts }))).toMatchObject({ input: 10, output: 105 });
  });

  it("never takes a missing price for zero", () => {
    expect(() => ratesOf("evolve.weak", { inputPrice: 1 }, "money")).toThrow("evolve.weak.outputPrice");
  });
});

describe("an account", () => {
  it("keeps calls at once within the budget, when each costs all that it may", async () => {
    const { server, model, ledger } = await setUp();
    server.fault = ({ body }) =>
      status(200, {
        choices: [{ message: { content: "x" } }],
        usage: { prompt_tokens: 260, completion_tokens: body.max_tokens },
      });
    const account = ledger.account("a", { budget: 3200 });
    const outcomes = await Promise.allSettled([..."abcde"].map((step) => account.ask(model, question(step))));
    expect(outcomes.filter(({ status }) => status === "fulfilled")).toHaveLength(3);
    expect(server.calls.map(({ body }) => body.max_tokens)).toEqual([1000, 1000, 420]);
    expect(account.totals()).toEqual({ cost: 3200, calls: 3 });
  });

  it("sends a call once those in flight have given back their reserve", async () => {
    const { server, model, ledger } = await setUp();
    const account = ledger.account("a", { budget: 1400, maxCalls: 3 });
    const answers = await Promise.all([..."abc"].map((step) => account.ask(model, question(step))));
    expect(answers.map(({ costSoFar }) => costSoFar)).toEqual([13, 26, 39]);
    await expect(account.ask(model, question("d"))).rejects.toBeInstanceOf(BudgetSpent);
    expect(server.calls).toHaveLength(3);
  });

  it("charges junk and lost replies in full, and a refusal nothing", async () => {
    const { server, model, ledger } = await setUp();
    const faults = [status(503), (response) => response.destroy(), status(200, "<html>")];
    server.fault = () => faults.shift();
    const account = ledger.account("a");
    expect((await account.ask(model, question("a"))).text).toBe("");
    expect(account.entries().map(({ state, cost }) => [state, cost])).toEqual([
      ["lost", RESERVED],
      ["answered", RESERVED],
    ]);
  });

  it("charges a reply with no choices what its usage says", async () => {
    const { server, model, ledger } = await setUp();
    server.fault = () => status(200, { choices: [], usage: { prompt_tokens: 7, completion_tokens: 2 } });
    expect(await ledger.account("a").ask(model, question("a"))).toMatchObject({ text: "", costSoFar: 9 });
    expect(server.calls).toHaveLength(1);
  });

  it("counts a request on which the server broke down or a gateway gave up", async () => {
    const { server, model, ledger } = await setUp();
    const faults = [status(500), status(504)];
    server.fault = () => faults.shift();
    const account = ledger.account("a", { maxCalls: 2 });
    await expect(account.ask(model, question("a"))).rejects.toBeInstanceOf(BudgetSpent);
    expect(account.totals()).toEqual({ cost: 2 * RESERVED, calls: 2 });
  });

  it("does not pass a budget in money by rounding", async () => {
    const { server, model, ledger } = await setUp();
    server.fault = () => status(200, "<html>");
    const settings = { ...model.settings, inputPrice: 1, outputPrice: 1 };
    const { priced, close } = await openChatModels("evolve", { priced: settings }, "money");
    onTestFinished(close);
    const account = ledger.account("a", { budget: 0.000765 });
    await account.ask(priced, question("a"));
    expect(account.totals().cost).toBe(0.000765);
  });

  it("limits replies by max_tokens until the server refuses that field, at no cost", async () => {
    const { server, model, ledger } = await setUp();
    const account = ledger.account("a");
    await account.ask(model, question("a"));
    const refusal = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
    server.fault = ({ body }) => (body.max_tokens ? status(400, refusal) : undefined);
    for (const step of "bc") await account.ask(model, question(step));
    expect(server.calls.map(({ body }) => body.max_tokens)).toEqual([1000, 1000, undefined, undefined]);
    expect(server.calls.at(-1)!.body.max_completion_tokens).toBe(1000);
    expect(account.totals()).toEqual({ cost: 39, calls: 3 });
  });

  it("uses a server whose list of models is junk", async () => {
    const { model, ledger } = await setUp(temporaryFolder(), status(200, "ok"));
    expect((await ledger.account("a").ask(model, question("a"))).text).toBe(" seed 1");
  });

  it("lets another search take a folder where nothing was paid for, without its results", async () => {
    const { ledger, folder } = await setUp();
    await ledger.account("a").remember("score", async () => 1);
    ledger.close();
    const other = Ledger.open(folder, { seed: 1 }, () => {});
    onTestFinished(() => other.close());
    expect(await other.account("a").remember("score", async () => 2)).toBe(2);
  });

  it("replays calls and results from its folder, and refuses another search there", async () => {
    const first = await setUp();
    const { text } = await first.ledger.account("a").ask(first.model, question("a"));
    await first.ledger.account("a").remember("score", async () => 1);
    expect(() => Ledger.open(first.folder, { seed: 0 }, () => {})).toThrow("another stp is running");
    first.ledger.close();
    expect(() => Ledger.open(first.folder, { seed: 1 }, () => {})).toThrow("seed was 0 and is now 1");

    const { server, model, ledger } = await setUp(first.folder);
    const account = ledger.account("a", { maxCalls: 1 });
    expect((await account.ask(model, question("a"))).text).toBe(text);
    expect(await account.remember("score", async () => 2)).toBe(1);
    expect(server.calls).toEqual([]);
  });
});

it("takes the settings of a table inside a table, and names the one at fault", () => {
  const set = (key: string, value: unknown) => resolveConfig([{ key, value, origin: "--set" }]);
  expect(set("evolve.strong.model", "big").evolve.strong).toMatchObject({ model: "big", weight: 2 });
  expect(() => set("evolve.weak.maxTokens", 0)).toThrow("--set: evolve.weak.maxTokens = 0");
  expect(() => set("evolve.weak", "small")).toThrow("evolve.weak.model");
});
