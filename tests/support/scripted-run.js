// `node scripted-run.js RUN WORKERS` starts or resumes a run on stp.toml, with no Lean and no model.
// Every answer depends on the question alone, but for the times, which show whether a proof was checked again.
import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { parse } from "smol-toml";
import { selfPlay } from "../../dist/index.js";

const [run, workers] = process.argv.slice(2);
const numberOf = (text) => Number(/P (\d+)/.exec(text)[1]);
const hashOf = (...parts) => createHash("sha256").update(parts.join()).digest().readUInt32BE();
let weights;

function draw({ samples, randomSeed }, sample) {
  appendFileSync("draws.log", `${randomSeed}\n`);
  return Array.from({ length: samples }, (_, index) => sample(hashOf(weights, randomSeed, index)));
}

/** The share of correct samples, by the statement's number: always, hard, seldom and never. */
const PASS_RATES = [1, 0.3, 0.1, 0];
const conjecture = async (_, options) => draw(options, (hash) => `theorem guess : P ${hash} := by`);

const policy = {
  async load(checkpoint) {
    weights = checkpoint && readFileSync(join(checkpoint, "weights"), "utf8");
  },
  prove: async ({ statement }, options) =>
    draw(options, (hash) => {
      const isRight = (hash % 100) / 100 < PASS_RATES[numberOf(statement) % 4];
      return { proof: `\n  ${isRight ? "right" : "wrong"} ${hash % 1000}` };
    }),
  repair: async (_, failures, options) =>
    draw(options, (hash) => ({
      proof: `\n  ${hash % 8 === 0 ? "right" : "wrong"} ${hash % 10}`,
      reply: `After ${failures.at(-1).errors[0].text}`,
    })),
  conjecture,
  ease: conjecture,
};

function verdictOn({ statement }, { proof }) {
  const ms = Math.random();
  if (proof.includes("right")) return { verdict: "proved", message: "", premises: [], ms };
  const message = `line 2: unsolved goals\n⊢ P ${hashOf(statement, proof)}`;
  return { verdict: "failed", message, premises: [], ms };
}

const verifier = {
  lean: { version: "none", fingerprint: "scripted", givesTypes: true },
  concurrency: Number(workers),
  verify: async (theorem, proofs) => proofs.map((proof) => verdictOn(theorem, proof)),
  async checkStatement({ statement }) {
    const key = `P ${numberOf(statement)}`;
    const keys = statement.includes("¬") ? { typeKey: `¬ ${key}`, negatedKey: key } : { typeKey: key };
    return { verdict: "ok", message: "", ...keys };
  },
  describeLemmas: async () => [],
};

const trainer = {
  train: ({ shards, out }) =>
    writeFile(join(out, "weights"), String(hashOf(...shards.map((shard) => readFileSync(shard, "utf8"))))),
};

await selfPlay({ run, settings: parse(readFileSync("stp.toml", "utf8")), policy, verifier, trainer });
