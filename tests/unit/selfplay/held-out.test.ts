/** What keeps held-out statements and test splits out of a run's shards, without Lean. */
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { parseArms } from "../../../src/compare/arms.js";
import { plannedRun } from "../../../src/compare/plan.js";
import type { Policy, Verifier } from "../../../src/index.js";
import { wordingKey } from "../../../src/lean/wording-key.js";
import { provedRows } from "../../../src/selfplay/rows.js";
import { withRun } from "../../../src/store/run-folder.js";
import { jsonLines, readJsonLines } from "../../support/files.js";
import { claim, scriptedPolicy, scriptedRun, scriptedVerifier } from "../../support/scripted.js";

const numberIn = (text: string) => /P (\d+)/.exec(text)![1]!;

/** A statement's type is its number, however it is written. */
function typedVerifier(checked: string[] = []): Verifier {
  return {
    ...scriptedVerifier,
    lean: { ...scriptedVerifier.lean, fingerprint: "typed", givesTypes: true },
    async checkStatement({ statement }) {
      checked.push(statement);
      return { verdict: "ok", message: "", canonicalKey: numberIn(statement) };
    },
    verify: async (theorem, proofs) =>
      (await scriptedVerifier.verify(theorem, proofs)).map((verdict, index) => ({
        ...verdict,
        helperKeys: proofs[index]!.lemmas?.map(numberIn),
      })),
  };
}

function heldRun() {
  const run = scriptedRun();
  const files = [join(run.folder, "held.jsonl")];
  const hold = (...numbers: (number | string)[]) =>
    writeFileSync(
      files[0]!,
      jsonLines(numbers.map((one) => ({ statement: `theorem held : (P ${one}) := by` }))),
    );
  const launch = (iterations: number, options = {}) =>
    run.launch({ verifier: typedVerifier(), settings: { eval: { files }, run: { iterations } }, ...options });
  const shard = (iteration: number) =>
    readJsonLines(run.path, `shards/iteration-000${iteration}/part-00000.jsonl`);
  const change = (sql: string) => withRun(run.path, ({ store }) => store.sql.run(sql), "write");
  return { ...run, hold, launch, shard, change };
}

/** The proof of `s2` has a helper about 200, and that of `s4` one about 300. */
const withHelpers: Policy = {
  ...scriptedPolicy,
  prove: async (theorem, draw) => {
    const helper = { "2": 200, "4": 300 }[numberIn(theorem.statement)];
    const lemmas = helper ? [`${claim("step", helper)} right`] : undefined;
    return (await scriptedPolicy.prove(theorem, draw)).map((sample) => ({ ...sample, lemmas }));
  },
};

describe("without types", () => {
  const key = (signature: string) => wordingKey(`theorem t ${signature} := by`);

  it("text shows the order of binders and the direction of a plain relation", () => {
    expect(key("(m n : Nat) (h : m ≤ n) (k : n ≠ 4) : f (m + 1) < 2 * n")).toBe(
      key("{n : Nat} (_ : 4 ≠ n) (m : Nat) (h' : n >= m) : 2 * n > f (m + 1)"),
    );
  });

  it.each([
    ["(m n : Nat) : m < n", "(m n : Nat) : n < m"],
    ["(m : Nat) (n : Int) : P m n", "(n : Nat) (m : Int) : P m n"],
    ["(h : 0 < c) (c : Int) : P c", "(c : Int) (h : 0 < c) : P c"],
    ["(c : Nat) (c : Int) : P c", "(c : Int) (c : Nat) : P c"],
    [": ¬ a > b", ": b < ¬ a"],
    [": p → a = b", ": b = p → a"],
  ])("%s is not %s", (left, right) => expect(key(left)).not.toBe(key(right)));

  it("a run says so, and sets aside what the text shows", async () => {
    const { folder, launch, query, warnings } = scriptedRun();
    const held = "theorem held (a : T) (h : a > 0) (k : Q a) : P 2 := by";
    const rows = [
      { statement: "theorem copy (a : T) (k : Q a) (h : 0 < a) : P 2 := by" },
      { statement: claim("after", 4), header: `${held} right\n` },
      { statement: claim("other", 2) },
    ];
    writeFileSync(join(folder, "set.jsonl"), jsonLines(rows));
    writeFileSync(join(folder, "held.lean"), `${held} sorry`);
    await launch({ settings: { eval: { files: [join(folder, "held.lean")] } } });
    expect(query("SELECT name FROM statements WHERE status = 'ok'")).toEqual([{ name: "other" }]);
    expect(warnings).toContainEqual(expect.stringContaining("by their text alone"));
  });
});

it("counts a proof with a held-out helper, and neither trains on it nor exports it", async () => {
  const { hold, launch, shard, query, path, warnings } = heldRun();
  hold(200);
  await launch(2, { policy: withHelpers });
  expect(query("SELECT proved_in FROM statements WHERE name = 's2'")).toEqual([{ proved_in: 0 }]);
  const exported = await withRun(path, ({ store }) => [...provedRows(store)]);
  for (const rows of [shard(0), shard(1), exported]) {
    expect(JSON.stringify(rows)).not.toContain("P 200 ");
    expect(JSON.stringify(rows)).toContain("P 300 ");
  }
  expect(warnings).toContainEqual(expect.stringMatching(/^s2: not training on 1 proof,/));
});

it("makes no seed of a lemma that is held out", async () => {
  const { hold, launch, query } = heldRun();
  hold(200);
  const typed = typedVerifier();
  const verifier: Verifier = {
    ...typed,
    verify: async (theorem, proofs) =>
      (await typed.verify(theorem, proofs)).map((verdict) => ({ ...verdict, premises: ["l200", "l300"] })),
    describeLemmas: async (_, names) =>
      names.map((name) => ({ name, statement: `theorem ${name} : P ${name.slice(1)}` })),
  };
  await launch(2, { verifier });
  expect(query("SELECT DISTINCT lemma FROM seeds ORDER BY 1")).toEqual([
    { lemma: "l300" },
    { lemma: "trivial" },
  ]);
});

it("refuses a dataset of nothing but copies", async () => {
  const { hold, launch, folder } = heldRun();
  hold(2);
  writeFileSync(join(folder, "set.jsonl"), jsonLines([{ statement: claim("copy", 2) }]));
  await expect(launch(1)).rejects.toThrow("is held out by eval.files");
});

describe("a resumed run", () => {
  it("asks Lean about its statements only if it has never compared them", async () => {
    const { hold, launch, change } = heldRun();
    const checksOnResuming = async () => {
      const checked: string[] = [];
      await launch(1, { verifier: typedVerifier(checked) });
      return checked.length;
    };
    hold(200);
    await launch(1);
    expect(await checksOnResuming()).toBe(1);
    await change("DELETE FROM facts WHERE name = 'heldOut'");
    expect([await checksOnResuming(), await checksOnResuming()]).toEqual([101, 1]);
  });

  it("may hold out more, but not a copy of what it has trained on", async () => {
    const { hold, launch } = heldRun();
    hold(200);
    await launch(1);
    hold(200, 2);
    await expect(launch(2)).rejects.toThrow("eval.files now hold statements that the run trains on (s2)");
    hold(200, 201);
    expect((await launch(2))[1]!.heldOut![0]!.statements).toBe(2);
  });

  it("finds a copy among its conjectures", async () => {
    const { hold, launch, query, warnings } = heldRun();
    const policy = { ...scriptedPolicy, conjecture: async () => [claim("guess", 200), claim("guess", 300)] };
    hold(200);
    await launch(2, { policy, verifier: scriptedVerifier });
    await launch(2, { policy });
    const [copy] = query("SELECT id, name FROM statements WHERE text LIKE '%P 200 %'");
    expect(query("SELECT statement_id AS id FROM withheld_statements")).toEqual([{ id: copy!.id }]);
    expect(warnings).toContainEqual(expect.stringContaining(`eval.files (${copy!.name})`));
  });

  it("leaves out the copies that it took in before it could tell them, and says so", async () => {
    const { hold, launch, shard, change, query, path, warnings } = heldRun();
    hold(6, 200);
    await launch(2, { policy: withHelpers, verifier: scriptedVerifier });
    const copies = /P (6|200) /;
    expect(JSON.stringify(shard(1))).toMatch(copies);
    // As an older release leaves it, if stopped just before it trains.
    await change("DELETE FROM facts WHERE name = 'heldOut'");
    await change("DELETE FROM iterations WHERE iteration = 1");
    expect(existsSync(join(path, "checkpoints", "iteration-0001"))).toBe(false);
    await launch(3, { policy: withHelpers });
    expect(warnings).toContainEqual(expect.stringMatching(/\(s6, a helper of s2\).* left out from now on/));
    expect(JSON.stringify([shard(1), shard(2)])).not.toMatch(copies);
    expect(query("SELECT name FROM statements WHERE status <> 'ok'")).toEqual([{ name: "s6" }]);
  });
});

describe("a test split", () => {
  async function taken(
    splits: (string | undefined)[],
    { dataset = {}, ...settings } = {} as Record<string, object>,
  ) {
    const { folder, launch, query, warnings } = scriptedRun();
    const files = [join(folder, "set.jsonl")];
    writeFileSync(
      files[0]!,
      jsonLines(splits.map((split, index) => ({ statement: claim(`s${index}`, index), split }))),
    );
    await launch({ settings: { ...settings, dataset: { files, ...dataset } } });
    return {
      names: query("SELECT name FROM statements")
        .map(({ name }) => name)
        .join(" "),
      warnings,
    };
  }
  const SPLITS = ["valid", "Some Test", undefined, "test_hard", "latest"];

  it("is left out of a run, which says so", async () => {
    const { names, warnings } = await taken(SPLITS);
    expect(names).toBe("s0 s2 s4");
    expect(warnings).toContainEqual(expect.stringMatching(/^2 statements are in a test split.*--split all/));
  });

  it.each([
    [{ dataset: { split: "test" } }, "s1"],
    [{ dataset: { split: "all" } }, "s0 s1 s2 s3 s4"],
    [{ run: { method: "sampling" } }, "s0 s1 s2 s3 s4"],
    [{ run: { method: "sampling" }, dataset: { split: "all-but-test" } }, "s0 s2 s4"],
    [{ trainer: { kind: "none" } }, "s0 s2 s4"],
  ])("with %j leaves %s", async (settings, names) => {
    expect((await taken(SPLITS, settings)).names).toBe(names);
  });

  it("alone is refused, with the remedy", () => expect(taken(["test"])).rejects.toThrow("--split test"));

  it("is left out of a comparison's sampling arm too", () => {
    const arms = parseArms(["sampling"]);
    const { config } = plannedRun({ folder: "nowhere", arms, seeds: [0], shared: [] }, arms[0]!, 0);
    expect(config.dataset.split).toBe("all-but-test");
  });
});
