/** A server that refuses one statement, `n`, or everything. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { openAiEmbedder } from "../../../src/policy/openai-embedder.js";
import { signal } from "../../support/builtin.js";
import { jsonLines } from "../../support/files.js";
import { claim, scriptedRun } from "../../support/scripted.js";
import { startOpenAi, status } from "../../support/stand-in-openai.js";

async function smallRun() {
  const server = await startOpenAi();
  server.sample = ({ body }, seed) => (seed === body.seed ? " right" : ` simp [h${seed}]`);
  const { folder, rows, launch, ...rest } = scriptedRun();
  writeFileSync(join(folder, "set.jsonl"), jsonLines(rows.slice(0, 10)));
  const policy = { kind: "openai" as const, model: "m", url: [server.url], concurrency: 1 };
  const start = (settings = {}) =>
    launch({ policy: undefined, settings: { policy, trainer: { kind: "none" }, ...settings } });
  return { server, folder, start, ...rest };
}

it.each([400, 413, 422])(
  "passes over a statement that gets HTTP %i, and keeps n for the others",
  async (code) => {
    const { server, start, query, warnings } = await smallRun();
    server.fault = ({ body }) => (body.prompt.includes(" s0 ") ? status(code, "bad bytes") : undefined);
    expect((await start())[0]).toMatchObject({ samples: 72, proved: 9 });
    expect(warnings).toEqual([
      expect.stringMatching(/^s0 is passed over, and counts as no failure.*bad bytes/),
    ]);
    expect(query("SELECT samples FROM attempts WHERE statement_id = 1")).toEqual([{ samples: 0 }]);
    expect(server.calls.filter(({ body }) => / s[1-9] /.test(body.prompt))).toHaveLength(9);
  },
);

it("leaves a refused held-out statement out of the pass rate", async () => {
  const { server, folder, start } = await smallRun();
  const files = [join(folder, "held.jsonl")];
  writeFileSync(files[0]!, jsonLines([200, 201, 202].map((n) => ({ statement: claim(`h${n}`, n) }))));
  server.fault = ({ body }) => (body.prompt.includes("h201") ? status(400) : undefined);
  const [all] = (await start({ eval: { files } }))[0]!.heldOut!;
  expect([all!.statements, all!.passAtK.at(-1)!.passRate]).toEqual([2, 1]);
});

it.each([
  ["keeps n after one refusal", 1, 10],
  ["gives up n on a server that always refuses it", Infinity, 0],
])("%s", async (_, refusals, later) => {
  const { server, folder, start } = await smallRun();
  const files = [join(folder, "held.jsonl")];
  writeFileSync(
    files[0]!,
    jsonLines(Array.from({ length: 10 }, (_, n) => ({ statement: claim(`h${n}`, 200 + n) }))),
  );
  server.fault = ({ body }) => (body.n > 1 && refusals-- > 0 ? status(400) : undefined);
  expect((await start({ eval: { files } }))[0]).toMatchObject({ samples: 80, proved: 10 });
  expect(server.calls.filter(({ body }) => body.n > 1 && /theorem h/.test(body.prompt))).toHaveLength(later);
});

it("stops, with the server's message and a statement, where everything is refused", async () => {
  const { server, start } = await smallRun();
  server.fault = () => status(400, "top_k is not known");
  await expect(start()).rejects.toThrow(/top_k is not known[^]*trivial prompt[^]*the work on s\d/);
  server.fault = () => undefined;
  expect((await start())[0]!.samples).toBe(80);
});

it("embeds the start of a statement that the embedder's server refuses", async () => {
  const server = await startOpenAi();
  server.fault = ({ body }) =>
    body.input.some((text: string) => text.length > 30) ? status(413) : undefined;
  const lines: string[] = [];
  const embedder = openAiEmbedder(
    server.url,
    "e",
    { keyVariable: "STP_TEST_KEY", timeout: 60, startTimeout: 0 },
    (line) => lines.push(line),
  );
  onTestFinished(() => embedder.close());
  await embedder.embed(["a"], signal);
  const vectors = await embedder.embed(["a", "theorem wide : True".padEnd(100), "abc"], signal);
  expect(vectors.map(([length]) => length)).toEqual([1, 25, 3]);
  expect(lines).toEqual([expect.stringMatching(/^Warning: wide: .*HTTP 413/)]);
});
