/** Classes in a run, with the scripted policy: the first sample of an even-numbered statement is right. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { digestOf } from "../../../src/core/digest.js";
import { readStatements } from "../../../src/data/statements.js";
import { withRun } from "../../../src/store/run-folder.js";
import { jsonLines, readJsonLines, stp, temporaryFile } from "../../support/files.js";
import { claim, scriptedRun, scriptedVerifier } from "../../support/scripted.js";

const members = (name: string | undefined, numbers: number[]) =>
  numbers.map((number) => ({ statement: claim(`s${number}`, number), class: name, label: "model-labelled" }));

function runOn(rows: object[]) {
  const run = scriptedRun();
  const write = (some: object[], name = "set.jsonl") =>
    writeFileSync(join(run.folder, name), jsonLines(some));
  write(rows);
  const drawn = (iteration: number) =>
    Object.fromEntries(
      run
        .query(
          `SELECT name, samples FROM attempts JOIN statements s ON s.id = statement_id WHERE iteration = ${iteration}`,
        )
        .map(({ name, samples }) => [name as string, samples]),
    );
  return { ...run, write, drawn };
}

const MIXED = [...members("a", [1, 2, 3]), ...members("b", [5, 7]), ...members(undefined, [9])];

it("spreads K over a class, and counts only the member that is proved", async () => {
  const { launch, drawn, folder } = runOn(MIXED);
  const summaries = await launch({ settings: { run: { iterations: 2 } } });
  expect(drawn(0)).toEqual({ s1: 3, s2: 3, s3: 2, s5: 4, s7: 4, s9: 8 });
  expect(drawn(1)).toMatchObject({ s1: 3, s2: 2, s3: 3 });
  // Three budgets went to unproved statements, so three conjectures match them.
  expect(summaries[1]!.conjectures).toBe(3);
  const status = JSON.parse((await stp(folder, "status --run run --json")).stdout);
  expect(status).toMatchObject({
    statements: 6,
    proved: 1,
    classes: { classes: 2, covered: 1, coverage: 0.5 },
  });
  expect(status.classes).toEqual(readJsonLines(folder, "run", "metrics.jsonl")[1].classes);
  expect((await stp(folder, "status --run run")).stdout).toContain(
    "1 of 2 classes have a proved member (50.0%); best-of-1 16.7%, best-of-2 33.3%, best-of-3 50.0%.",
  );

  await stp(folder, "export --run run --representatives 1 --out best");
  const best = await readStatements([join(folder, "best")], "");
  expect(best.map((row) => [row.id, row.class, row.label])).toEqual([
    ["s2", "a", "model-labelled"],
    ["s5", "b", "model-labelled"],
    ["s9", undefined, undefined],
  ]);
});

it("goes on with the cycle where a class is larger than K, and rewards a hard class's one success", async () => {
  const { launch, drawn, path } = runOn(members("a", [1, 3, 5, 6, 7]));
  await launch({
    settings: { prove: { samples: 3, revisitRate: 0 }, run: { iterations: 2, method: "sampling" } },
  });
  expect([drawn(0), drawn(1)]).toEqual([
    { s1: 1, s3: 1, s5: 1 },
    { s6: 1, s7: 1, s1: 1 },
  ]);
  expect(readJsonLines(path, "shards/iteration-0001/part-00000.jsonl").map(({ id }) => id)).toEqual(["s6"]);
});

it("gives a class's samples to its representatives, or K to every member", async () => {
  const [few, all] = [runOn(members("a", [1, 3, 4, 5])), runOn(MIXED)];
  await few.launch({
    settings: { classes: { representatives: 2 }, run: { iterations: 3, method: "sampling" } },
  });
  expect([0, 1, 2].map(few.drawn)).toEqual([
    { s1: 4, s3: 4 },
    { s4: 4, s5: 4 },
    { s4: 4, s1: 4 },
  ]);
  await all.launch({ settings: { classes: { shareSamples: false } } });
  expect(Object.values(all.drawn(0))).toEqual(Array(6).fill(8));
});

it("leaves out the whole class of a held-out statement, and measures held-out classes", async () => {
  const { launch, drawn, write, folder, path, warnings } = runOn(MIXED);
  write([...members("held", [3, 10]), ...members("b", [11])], "held.jsonl");
  const [summary] = await launch({ settings: { eval: { files: [join(folder, "held.jsonl")] } } });
  expect(Object.keys(drawn(0)).sort()).toEqual(["s9"]);
  expect(summary!.heldOut![0]!.classes).toMatchObject({ classes: 2, covered: 1 });
  expect(warnings).toContainEqual(
    expect.stringMatching(/^Left out 1 statement .* with 2 more of their classes/),
  );
  expect(await withRun(path, ({ store }) => store.statements.setAside())).toEqual(
    ["s5", "s7"].map((name) => ({ name, reason: "it has the class of a statement of eval.files" })),
  );
});

it("sets aside the whole class of a statement that is held out under other words", async () => {
  const { launch, drawn, write, folder, path } = runOn(MIXED);
  write([{ statement: "theorem held : (P 3) := by" }], "held.jsonl");
  const verifier: typeof scriptedVerifier = {
    ...scriptedVerifier,
    lean: { ...scriptedVerifier.lean, givesTypes: true },
    checkStatement: async ({ statement }) => ({
      verdict: "ok",
      message: "",
      typeKey: /P \d+/.exec(statement)![0],
    }),
  };
  await launch({ verifier, settings: { eval: { files: [join(folder, "held.jsonl")] } } });
  expect(Object.keys(drawn(0)).sort()).toEqual(["s5", "s7", "s9"]);
  expect(await withRun(path, ({ store }) => store.statements.setAside())).toContainEqual({
    name: "s2",
    reason: expect.stringContaining("a member of its class"),
  });
});

/** As the migration leaves a run of a format before 4. */
function ignoreClasses(path: string) {
  const change =
    "UPDATE facts SET json = json_set(json, '$.dataset.classes', json('false')) WHERE name = 'config'";
  return withRun(path, ({ store }) => store.sql.run(change), "write");
}

it("ignores the column in both sets of a run that began so, where they overlap", async () => {
  const { launch, write, path, drawn, folder, warnings } = runOn(members(undefined, [1, 3, 5]));
  const held = { eval: { files: [join(folder, "held.jsonl")] } };
  write(members(undefined, [5, 6]), "held.jsonl");
  await launch({ settings: held });
  await ignoreClasses(path);
  write(members("algebra", [1, 3, 5]));
  write(members("algebra", [5, 6]), "held.jsonl");
  const [first, second] = await launch({ settings: { ...held, run: { iterations: 2 } } });
  expect(drawn(1)).toEqual({ s1: 8, s3: 8 });
  expect(second!.heldOut).toEqual(first!.heldOut);
  expect(warnings.filter((message) => message.includes("class"))).toEqual([]);
});

it("refuses to resume with a statement in another class", async () => {
  const { launch, write } = runOn(MIXED);
  await launch();
  write(MIXED.with(0, { ...MIXED[0]!, class: "b" }));
  await expect(launch()).rejects.toThrow("in another class: s1");
});

it("keeps the digest of rows without a class, and resumes a run that ignored the column", async () => {
  const { launch, write, path, drawn, folder } = runOn(members(undefined, [1, 3]));
  const [summary] = await launch();
  expect(summary).not.toHaveProperty("classes");
  const rows = [1, 3].map((n) => ({ id: `s${n}`, header: "", statement: claim(`s${n}`, n), weight: 1 }));
  expect(await withRun(path, ({ store }) => store.fact("datasetDigest"))).toBe(digestOf(rows));

  await ignoreClasses(path);
  write(members("algebra", [1, 3]));
  await launch({ settings: { run: { iterations: 2 } } });
  expect(drawn(1)).toEqual({ s1: 8, s3: 8 });
  expect(await stp(folder, "export --run run --representatives 1 --out best")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("no statement has a class"),
  });
});

it("reads a class from a spreadsheet", async () => {
  const text = `\uFEFFStatement;Class\r\n${claim("a", 1)}; 7 \r\n${claim("b", 2)};7\r\n${claim("c", 3)};\r\n`;
  const rows = await readStatements([temporaryFile("set.csv", text)], "");
  expect(rows.map((row) => row.class)).toEqual(["7", "7", undefined]);
});

it("takes a list or a flag for no class", async () => {
  const rows = [["algebra"], true].map((value, n) => ({ statement: claim(`s${n}`, n), class: value }));
  const read = await readStatements([temporaryFile("set.jsonl", jsonLines(rows))], "");
  expect(read.map((row) => row.class)).toEqual([undefined, undefined]);
});
