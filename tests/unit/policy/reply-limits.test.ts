/** Samples and replies past the size limits. */
import { Readable } from "node:stream";
import { expect, it, onTestFinished } from "vitest";
import { readConjecture } from "../../../src/llm/replies.js";
import { openPolicy } from "../../../src/policy/open-policy.js";
import { openAiEmbedder } from "../../../src/policy/openai-embedder.js";
import { draw, signal } from "../../support/builtin.js";
import { configWith } from "../../support/config.js";
import { type Fault, startOpenAi } from "../../support/stand-in-openai.js";

const endless: Fault = (response) => {
  const block = Buffer.alloc(1 << 20, "x");
  new Readable({
    read() {
      this.push(block);
    },
  }).pipe(response);
};

async function proveFour(url: string) {
  const warnings: string[] = [];
  const config = configWith({ policy: { kind: "openai", model: "prover", url } });
  const policy = await openPolicy(config, (line) => warnings.push(line));
  onTestFinished(() => policy.close!());
  await policy.load(undefined);
  const samples = await policy.prove({ header: "", statement: "theorem t : 1 = 1 := by" }, draw(4, 1));
  return { samples: samples.toSorted((a, b) => a.proof.length - b.proof.length), warnings };
}

const ONE_FAILED = [{ proof: "", reply: "", unread: "cut-off" }, ...Array(3).fill({ proof: " rfl" })];

it("counts an overlong sample as failed, and keeps the others", async () => {
  const server = await startOpenAi();
  server.sample = ({ body }, seed) => (seed === body.seed ? " rfl".padEnd(1_000_001) : " rfl");
  expect(await proveFour(server.url)).toMatchObject({
    samples: ONE_FAILED,
    warnings: [expect.stringContaining("limit of 1000000 characters")],
  });
  expect(readConjecture({ text: "theorem t : True := by".padEnd(1_000_001), isCutOff: false })).toBe(
    " := by",
  );
});

it("drops a reply that never ends, and asks for its samples singly", async () => {
  const server = await startOpenAi();
  server.sample = () => " rfl";
  server.fault = () => (server.calls.length <= 2 ? endless : undefined);
  expect(await proveFour(server.url)).toMatchObject({
    samples: ONE_FAILED,
    warnings: [expect.stringContaining("limit of 32 MB; such a sample counts as failed")],
  });
  expect(server.calls.map(({ body }) => body.n)).toEqual([4, 1, 1, 1, 1]);
});

it("refuses endless embeddings without asking again", async () => {
  const server = await startOpenAi();
  server.fault = () => endless;
  const embedder = openAiEmbedder(server.url, "model", {
    keyVariable: "STP_TEST_KEY",
    timeout: 60,
    startTimeout: 0,
  });
  onTestFinished(() => embedder.close());
  await expect(embedder.embed(["a"], signal)).rejects.toThrow("larger than the limit of 32 MB");
  expect(server.calls).toHaveLength(1);
});
