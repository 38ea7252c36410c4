/** Stuck statements, restated and handed to the search, with one real Lean process for the whole file. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it, vi } from "vitest";
import type { Settings } from "../../../../src/config/schema.js";
import { Sql } from "../../../../src/core/sqlite.js";
import type { Proof, Theorem } from "../../../../src/core/theorem.js";
import { type Policy, selfPlay, type Verifier } from "../../../../src/index.js";
import { statusOf, statusText } from "../../../../src/report/status.js";
import { provedRows } from "../../../../src/selfplay/rows.js";
import { NO_ADDITIONS } from "../../../../src/selfplay/settings.js";
import { withRun } from "../../../../src/store/run-folder.js";
import { openVerifier } from "../../../../src/verify/open-verifier.js";
import { configWith, quiet } from "../../../support/config.js";
import { jsonLines, readJsonLines, temporaryFolder } from "../../../support/files.js";
import { scriptedVerifier } from "../../../support/scripted.js";
import { startOpenAi, status } from "../../../support/stand-in-openai.js";
import { theorem } from "./support.js";

const lean = await openVerifier(configWith({ verify: { workers: 1, timeout: 600 } }), quiet);
afterAll(() => lean.close());

const rowsOf = (signatures: Record<string, string>) =>
  jsonLines(Object.entries(signatures).map(([id, text]) => ({ id, statement: theorem(id, text) })));

async function verdictsOn(rows: (Theorem & Proof)[]) {
  const verdicts = await Promise.all(rows.map((row) => lean.verify(row, [row])));
  return new Set(verdicts.flat().map(({ verdict }) => verdict));
}

/** The policy answers `exact h` to everything. */
function runOn(dataset: Record<string, string>, settings: Settings, heldOut?: Record<string, string>) {
  const folder = temporaryFolder({ "set.jsonl": rowsOf(dataset), "held.jsonl": rowsOf(heldOut ?? {}) });
  const path = join(folder, "run");
  const warnings: string[] = [];
  let drawn = 0;
  const policy: Policy = {
    load: async () => {},
    prove: async (_, { samples }) => ((drawn += samples), Array(samples).fill({ proof: " exact h" })),
    conjecture: async (_, { samples }) => Array(samples).fill("nonsense"),
  };
  const launch = (more: Settings = {}, verifier: Verifier = lean) =>
    selfPlay({
      run: path,
      policy,
      verifier,
      onEvent: (event) => "message" in event && warnings.push(event.message),
      settings: {
        dataset: { files: [join(folder, "set.jsonl")] },
        eval: { files: heldOut ? [join(folder, "held.jsonl")] : [] },
        prove: { samples: 8 },
        run: { iterations: 2 },
        ...settings,
        ...more,
        additions: { ...NO_ADDITIONS, ...settings.additions },
      },
    });
  return {
    path,
    launch,
    warnings,
    drawn: () => drawn,
    shard: (iteration: number) => readJsonLines(path, `shards/iteration-000${iteration}/part-00000.jsonl`),
    proofs: () => withRun(path, ({ store }) => [...provedRows(store)]),
    text: () => withRun(path, ({ store }) => statusText(statusOf(store))),
    tallies: (name: string) =>
      withRun(path, ({ store: { attempts, statements } }) =>
        attempts
          .tallies(statements.where("name = ?", name)[0]!.id, 0, 9)
          .map(({ correct, samples }) => [correct, samples]),
      ),
  };
}

/** Ends the process's work just before its next write to this table, as a kill would. */
function dieAt(table: string) {
  const { run } = Sql.prototype;
  const spy = vi.spyOn(Sql.prototype, "run").mockImplementation(function (this: Sql, query, ...values) {
    if (!query.startsWith(`INSERT INTO ${table} `)) return run.call(this, query, ...values);
    spy.mockRestore();
    throw new Error("killed");
  });
}

describe("restating", () => {
  // `exact h` proves the first once one of its equations is turned round. The second is false.
  const dataset = { turned: "(a b : Nat) (h : a = b) : b = a", wrong: "(a b : Nat) (h : a = b) : a < b" };
  const settings = { additions: { restate: true } };

  it("proves the original by a variant's proof, however often it is stopped", async () => {
    const run = runOn(dataset, settings);
    for (const write of ["restatements", "variants", "rescues"]) {
      dieAt(write);
      await expect(run.launch()).rejects.toThrow("killed");
    }
    const [first, second, third] = await run.launch({ run: { iterations: 3 } });
    expect([first!.proved, second!.proved, second!.cumulativePassRate]).toEqual([0, 1, 1 / 2]);
    expect(second!.restated).toMatchObject({ statements: 2, unlocked: 1 });
    expect([first!.proofs, second!.proofs, third!.proofs, run.drawn()]).toEqual([16, 16, 16, 48]);
    // The variants have drawn least, so they go first. Once it is proved, the original has its K again.
    const [before, shared, after] = await run.tallies("turned");
    expect([before, shared![0], after]).toEqual([[0, 8], 0, [0, 8]]);
    expect(shared![1]).toBeLessThanOrEqual(4);

    const proofs = await run.proofs();
    expect(proofs.map(({ id, statement }) => [id, statement])).toEqual([
      ["turned", theorem("turned", dataset.turned)],
    ]);
    expect(run.shard(1).map(({ id }) => id)).toContain("turned");
    expect(await verdictsOn([...proofs, ...run.shard(1)])).toEqual(new Set(["proved"]));
    expect(await run.text()).toContain("Restating unlocked 1 of 2 stuck statements");
  });

  it("counts nothing where Lean refuses the carried proof", async () => {
    const run = runOn(dataset, settings);
    const spoiling = Object.create(lean) as Verifier;
    spoiling.verify = (posed, proofs) =>
      lean.verify(
        posed,
        proofs.map((proof) => (proof.lemmas ? { ...proof, proof: " sorry" } : proof)),
      );
    expect((await run.launch({}, spoiling))[1]).toMatchObject({ proved: 0, restated: { unlocked: 0 } });
    expect(run.warnings).toContainEqual(expect.stringContaining("turned stays unproved"));
    expect(run.shard(1).map(({ id }) => id)).not.toContain("turned");
  });

  it("tries no variant that is held out under other names", async () => {
    const heldOut = { one: "(x y : Nat) (k : x = y) : x = y", other: "(x y : Nat) (k : y = x) : y = x" };
    const run = runOn(dataset, settings, heldOut);
    expect((await run.launch())[1]!.proved).toBe(0);
    expect(run.shard(1)).toEqual([]);
  });

  it("is refused by a verifier that cannot, and is off under the paper's preset", async () => {
    const run = runOn(dataset, settings);
    await expect(run.launch({}, scriptedVerifier)).rejects.toThrow("cannot restate");
    const [summary] = await run.launch({ run: { iterations: 1, preset: "paper" } }, scriptedVerifier);
    expect(summary).not.toHaveProperty("restated");
  });
});

describe("the search", () => {
  const dataset = { easy: "(h : 1 = 2) : 1 = 2", sum: "(a : Nat) : a < a + 1", wrong: "(a : Nat) : a < a" };

  /** Junk, a `sorry`, and from then on `omega`. Each call is billed 13 tokens. */
  async function searchSettings() {
    const server = await startOpenAi();
    const asked = (call: (typeof server.calls)[number]) =>
      /theorem (sum|wrong) .*:= by/.exec(JSON.stringify(call.body.messages))![0];
    server.sample = (call) => {
      const turn = server.calls.filter((other) => asked(other) === asked(call)).length;
      return turn === 1 ? "no idea" : `\`\`\`lean4\n${asked(call)} ${turn === 2 ? "sorry" : "omega"}\n\`\`\``;
    };
    const model = { url: server.url, model: "m", maxTokens: 256, weight: 1 };
    return { server, settings: { additions: { search: true }, evolve: { strong: model, weak: model } } };
  }

  it("files what it finds beside the policy's samples, and pays for no call twice", async () => {
    const { server, settings } = await searchSettings();
    const run = runOn(dataset, { ...settings, stuck: { budget: 100_000, maxCalls: 5 } });
    server.fault = () => (server.calls.length === 2 ? (server.calls.pop(), status(401)) : undefined);
    await expect(run.launch()).rejects.toThrow("the key is refused");
    server.fault = () => undefined;
    dieAt("rescues");
    await expect(run.launch()).rejects.toThrow("killed");
    const summaries = await run.launch({ run: { iterations: 3 } });

    expect(summaries.map(({ proved }) => proved)).toEqual([1, 2, 2]);
    expect(server.calls).toHaveLength(3 + 5);
    expect(summaries[2]!.searched).toMatchObject({ statements: 2, proved: 1, calls: 8, cost: 8 * 13 });
    expect(await run.tallies("sum")).toEqual(Array(3).fill([0, 8]));
    expect(summaries[1]!.verdicts).toEqual({ failed: 16 });
    expect(run.shard(1).map(({ id, proof }) => [id, proof.trim()])).toEqual([["sum", "omega"]]);
    expect(await verdictsOn([...(await run.proofs()), ...run.shard(1)])).toEqual(new Set(["proved"]));
    expect(await run.text()).toContain("proved 1 of 2 stuck statements, in 8 calls, for 104 of 100000");
  });

  it("holds one budget over all statements and iterations, and goes on under a larger one", async () => {
    const { server, settings } = await searchSettings();
    const usage = { prompt_tokens: 500, completion_tokens: 100 };
    server.fault = () => status(200, { choices: [{ message: { content: "no idea" } }], usage });
    const run = runOn(dataset, settings);
    const stuck = { after: 0, maxCalls: 3 };
    const [first, second] = await run.launch({ stuck: { ...stuck, budget: 3600 } });
    expect(first!.searched!.calls).toBeGreaterThanOrEqual(3);
    expect(second!.searched).toEqual(first!.searched);
    expect(second!.searched!.cost).toBe(600 * server.calls.length);
    expect(server.calls.length).toBeLessThan(6);
    expect(run.warnings).toContainEqual(expect.stringContaining("stuck.budget pays for no more"));
    const [, , third] = await run.launch({ run: { iterations: 3 }, stuck: { ...stuck, budget: 100_000 } });
    expect([third!.searched!.cost, server.calls.length]).toEqual([3600, 6]);
  });

  it("goes on under a larger budget where the weak model is free", async () => {
    const { server, settings } = await searchSettings();
    const usage = { prompt_tokens: 500, completion_tokens: 100 };
    server.fault = () => status(200, { choices: [{ message: { content: "no idea" } }], usage });
    const priced = (price: number) => ({ ...settings.evolve.weak, inputPrice: price, outputPrice: price });
    const evolve = { unit: "money" as const, strong: priced(1), weak: priced(0) };
    const run = runOn({ wrong: dataset.wrong }, { ...settings, evolve });
    const launch = (iterations: number, budget: number) =>
      run.launch({ run: { iterations }, stuck: { after: 0, maxCalls: 8, budget } }, scriptedVerifier);
    const [first] = await launch(1, 1e-9);
    expect(first!.searched).toMatchObject({ statements: 1, cost: 0 });
    expect(first!.searched!.calls).toBeLessThan(8);
    expect((await launch(2, 1))[1]!.searched!.calls).toBe(8);
  });

  it("is refused at start-up without a budget or a model", async () => {
    const run = runOn(dataset, { additions: { search: true } });
    await expect(run.launch()).rejects.toThrow("additions.search needs stuck.budget");
    await expect(run.launch({ stuck: { budget: 1 } })).rejects.toThrow(
      "set evolve.strong.url and evolve.strong.model",
    );
    expect(existsSync(run.path)).toBe(false);
  });
});
