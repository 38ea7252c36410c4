/** `stp eval` on classes, with real Lean and two scripted provers that like different wordings. */
import { join } from "node:path";
import { expect, it } from "vitest";
import { jsonLines, readJsonLines, stp, temporaryFolder } from "../../support/files.js";
import { startOpenAi } from "../../support/stand-in-openai.js";

const row = (id: string, claim: string) => ({
  id,
  class: id[0],
  statement: `theorem ${id} : ${claim} := by`,
});
const ROWS = [
  row("a_broken", "nonsense"),
  row("a_north", "1 < 2"),
  row("a_south", "2 > 1"),
  row("a_plain", "¬ 2 ≤ 1"),
  row("b_plain", "3 > 2"),
  row("b_north_south", "2 < 3"),
];

it("gives each prover's coverage, the matrix, and the representatives", async () => {
  const server = await startOpenAi();
  server.sample = ({ body }) => (body.prompt.includes(`_${body.model}`) ? "\n  decide" : "\n  skip");
  const prover = (model: string) => `policy = { kind = "openai", model = "${model}", url = "${server.url}" }
    prove.samples = 99`;
  const folder = temporaryFolder({
    "set.jsonl": jsonLines(ROWS),
    "north.toml": prover("north"),
    "south.toml": prover("south"),
  });
  const command = "eval --dataset set.jsonl --samples 4 --workers 1 --prover north.toml --prover south.toml";
  const { stdout, stderr } = await stp(folder, `${command} --json --out best`);
  expect(stderr).toContain("set aside a_broken");
  expect(stderr).toContain("1 set aside, by cause:");
  const { provers, transfer } = JSON.parse(stdout);
  expect(provers[0].results[0]).toMatchObject({ statements: 5, classes: { classes: 2, covered: 2 } });
  expect(provers[0].results[0].passAtK.at(-1)).toMatchObject({ k: 4, passRate: 2 / 5 });
  expect(transfer).toEqual({
    k: 1,
    classes: 2,
    chosenBy: [
      [1, 0.5],
      [0.5, 1],
    ],
    uniform: Array(2).fill(expect.closeTo((1 / 3 + 1 / 2) / 2, 12)),
  });
  // Over both provers a_north has 4 of 8 and a_south 3 of 6, which is fewer failures.
  expect(readJsonLines(join(folder, "best", "part-00000.jsonl")).map(({ id }) => id)).toEqual([
    "a_south",
    "b_north_south",
  ]);

  const asked = (id: string) =>
    server.calls
      .map(({ body }) => body)
      .filter(({ model, prompt }) => model === "north" && prompt.includes(id));
  // Four in turn to choose, then two for every member to score, under another seed.
  expect(["a_north", "a_south", "a_plain"].map((id) => asked(id).map(({ n }) => n))).toEqual([
    [2, 2],
    [1, 2],
    [1, 2],
  ]);
  expect(new Set(asked("a_north").map(({ seed }) => seed)).size).toBe(2);
  expect((await stp(folder, `${command} --representatives 2`)).stdout).toMatch(
    /north.toml +100.0% +75.0%\n +south.toml +75.0% +100.0%\n +uniform +83.3% +83.3%/,
  );
});

it.each([
  ["--prover nowhere", "--prover nowhere: expected a checkpoint's folder or a TOML file"],
  ["--prover slip.toml", "slip.toml: there is no setting polcy.model"],
  ["--out best", "no row has a class"],
])("refuses %s", async (flags, message) => {
  const folder = temporaryFolder({ "slip.toml": 'polcy.model = "m"' });
  expect(await stp(folder, `eval ${flags}`)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(message),
  });
});
