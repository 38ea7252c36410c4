/** A resumed run whose dataset has gained statements. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import type { Policy, Verifier } from "../../../src/index.js";
import { curveOf } from "../../../src/report/pass-rate-curve.js";
import { statusOf, statusText } from "../../../src/report/status.js";
import { withRun } from "../../../src/store/run-folder.js";
import { jsonLines, readJsonLines } from "../../support/files.js";
import { claim, scriptedPolicy, scriptedRun, scriptedVerifier } from "../../support/scripted.js";

const numbered = (...numbers: number[]) =>
  numbers.map((number) => ({ statement: claim(`s${number}`, number) }));

/** A statement's type is its number, and one without a number does not elaborate. */
const verifier: Verifier = {
  ...scriptedVerifier,
  lean: { ...scriptedVerifier.lean, givesTypes: true },
  async checkStatement({ statement }) {
    const typeKey = /P (\d+)/.exec(statement)?.[1];
    return typeKey ? { verdict: "ok", message: "", typeKey } : { verdict: "bad-statement", message: "what?" };
  },
};

function growing(first: object[] = numbered(0, 1, 2, 3)) {
  const run = scriptedRun();
  const write = (rows: object[], name = "set.jsonl") => {
    writeFileSync(join(run.folder, name), jsonLines(rows));
    return join(run.folder, name);
  };
  write(first);
  const launch = (iterations: number, { run: more = {}, ...settings } = {}, policy = scriptedPolicy) =>
    run.launch({ verifier, policy, settings: { ...settings, run: { iterations, ...more } } });
  const names = () =>
    run
      .query("SELECT name FROM statements WHERE kind = 'dataset' AND status = 'ok' ORDER BY id")
      .map(({ name }) => name);
  const status = () => withRun(run.path, ({ store }) => statusOf(store));
  return { ...run, first, write, launch, names, status };
}

it("tries them from the next iteration on, and leaves earlier rates as they were", async () => {
  const { first, write, launch, status } = growing();
  const [before] = await launch(1);
  write([...numbered(5, 7), ...first, ...numbered(9, 10), { statement: "theorem odd : Q := by" }]);
  const iterations = await launch(3);
  expect(iterations[0]).toEqual(before);
  expect(
    iterations.map(({ proved, statements, added, cumulativePassRate }) => [
      proved,
      statements,
      added,
      cumulativePassRate,
    ]),
  ).toEqual([
    [2, 4, undefined, 0.5],
    [3, 8, 4, 0.375],
    [3, 8, undefined, 0.375],
  ]);
  expect(await status()).toMatchObject({ setAside: 1, added: [{ iteration: 1, statements: 4 }] });
  expect(curveOf(await status())).toMatchObject([
    { kind: "start", rate: 0 },
    { kind: "finished", rate: 0.5, proofs: 32 },
    { kind: "grown", rate: 0.25, proofs: 32, added: 4 },
    { kind: "finished", rate: 0.375 },
    { kind: "finished", rate: 0.375 },
  ]);
  expect(statusText(await status())).toMatch(/50\.0% *\n.*37\.5% +\+4\n[^]*added: 4 in iteration 1/);
});

it("takes new rows of a test split only from a command that asks for them", async () => {
  const { first, write, launch, names, folder } = growing();
  const all = { dataset: { files: [join(folder, "set.jsonl")], split: "all" } };
  await launch(1, all);
  write([...first, ...numbered(4), { ...numbered(6)[0], split: "test" }]);
  await launch(2);
  expect(names().slice(4)).toEqual(["s4"]);
  await launch(3, all);
  expect(names().slice(4)).toEqual(["s4", "s6"]);
});

it("keeps them waiting in a run that is over, which then needs no file", async () => {
  const { first, write, launch, status, warnings } = growing();
  await launch(1);
  write([...first, ...numbered(4)]);
  await launch(1);
  expect(warnings.at(-1)).toContain("1 new statement; raise --iterations");
  expect(await status()).toMatchObject({ statements: 4, waiting: 1 });
  write([]);
  expect((await launch(2, { dataset: {} })).at(-1)).toMatchObject({ proved: 3, statements: 5 });
});

it("forgets those that leave the files before they have joined", async () => {
  const { first, write, launch, names } = growing();
  await launch(1);
  write([...first, ...numbered(4, 5)]);
  await launch(1);
  write([...first, ...numbered(5)]);
  await launch(2);
  expect(names()).toEqual(["s0", "s1", "s2", "s3", "s5"]);
});

it("ends an iteration that has begun as if they had not come", async () => {
  const [stopped, calm] = [growing(), growing()];
  const failing: Policy = { ...scriptedPolicy, prove: () => Promise.reject(new Error("stop")) };
  const settings = { reward: { timePenalty: 0 } };
  await stopped.launch(1, settings);
  await expect(stopped.launch(2, settings, failing)).rejects.toThrow("stop");
  await calm.launch(2, settings);
  for (const { first, write, launch } of [stopped, calm]) {
    write([...first, ...numbered(4, 5)]);
    expect((await launch(3, settings)).map(({ statements }) => statements)).toEqual([4, 4, 6]);
  }
  expect(stopped.warnings).toContain("Adding 2 statements at the start of iteration 2.");
  for (const shard of ["shards/iteration-0001/part-00000.jsonl", "shards/iteration-0002/part-00000.jsonl"])
    expect(readJsonLines(stopped.path, shard)).toEqual(readJsonLines(calm.path, shard));
});

it("goes on with a budget that is left, though all was proved", async () => {
  const { first, write, launch } = growing(numbered(0, 2));
  expect(await launch(5, { run: { budget: 1000 } })).toHaveLength(1);
  write([...first, ...numbered(4)]);
  expect((await launch(5)).map(({ proved }) => proved)).toEqual([2, 3]);
});

it("knows its rows under the ids that a second file gives them, and takes no row twice", async () => {
  const { first, write, launch, names, warnings } = growing();
  await launch(1);
  const more = [
    ...numbered(1),
    { statement: claim("again", 2) },
    { statement: claim("s3", 30) },
    ...numbered(4, 4),
  ];
  await launch(2, { dataset: { files: [write(more, "more.jsonl"), write(first)] } });
  expect(names()).toEqual(["s0", "s1", "s2", "s3", "more.jsonl:s3", "s4"]);
  expect(warnings).toContainEqual(expect.stringContaining("Leaving out 3 new rows"));
});

it("gives a new row a free id where its own is taken", async () => {
  const example = (number: number) => ({ statement: `example : P ${number} := by` });
  const { write, launch, names } = growing([example(0)]);
  await launch(1);
  write([example(1), example(0)]);
  await launch(2);
  expect(names()).toEqual(["set.jsonl:1", "set.jsonl:1#2"]);
});

it("takes a mended row in place of one that was set aside", async () => {
  const { write, launch, names, status } = growing([
    ...numbered(0),
    { statement: "theorem s2 : P two := by", split: "a" },
  ]);
  await launch(1);
  write(numbered(0, 2));
  await launch(2);
  expect(names()).toEqual(["s0", "s2"]);
  expect(await status()).toMatchObject({ proved: 2, setAside: 0 });
});

it("takes none from a set that has also lost or changed a statement", async () => {
  const { first, write, launch, status } = growing();
  await launch(1);
  await expect(launch(2, { dataset: { files: [write(numbered(4), "more.jsonl")] } })).rejects.toThrow(
    "name its earlier files too",
  );
  write([{ ...first[0], informal: "Show it." }, ...first.slice(1), ...numbered(4)]);
  await expect(launch(2)).rejects.toThrow("(added: s4; with other informal text: s0)");
  expect((await status()).waiting).toBeUndefined();
});

it("says so when the files have grown and the command names none", async () => {
  const { first, write, launch, warnings } = growing();
  await launch(1);
  await launch(1, { dataset: {} });
  expect(warnings).toEqual([]);
  write([...first, ...numbered(4)]);
  await launch(1, { dataset: {} });
  expect(warnings).toEqual([expect.stringContaining("to add new ones, name the dataset")]);
});

it("keeps out a test row, and a copy of a held-out statement with its class, tried or not", async () => {
  const { first, write, launch, names, path, warnings } = growing([
    { ...numbered(0)[0], class: "c" },
    ...numbered(2),
  ]);
  const settings = { eval: { files: [write(numbered(50, 52), "held.jsonl")] } };
  await launch(1, settings);
  const copy = { statement: "theorem copy : (P 52) := by", class: "c" };
  write([
    ...first,
    ...numbered(4, 50),
    copy,
    { ...numbered(6)[0], class: "c" },
    { ...numbered(8)[0], split: "test" },
  ]);
  await launch(2, settings);
  expect(names()).toEqual(["s2", "s4"]);
  const rows = readJsonLines(path, "shards/iteration-0001/part-00000.jsonl");
  expect(rows.filter(({ id }) => /^(s\d|copy)/.test(id)).map(({ id }) => id)).toEqual(["s2", "s4"]);
  expect(warnings).toContainEqual(expect.stringContaining("is in the class of s0"));
});
