/** A new run that starts from another. */
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { refusal } from "../../../src/core/verifier.js";
import { evaluate, type Policy, selfPlay, type Trainer, type Verifier } from "../../../src/index.js";
import { Renderer } from "../../../src/llm/renderer.js";
import { curveOf } from "../../../src/report/pass-rate-curve.js";
import { statusOf, statusText } from "../../../src/report/status.js";
import { finalRows, provedRows } from "../../../src/selfplay/rows.js";
import { storedConfig } from "../../../src/selfplay/settings.js";
import { withRun } from "../../../src/store/run-folder.js";
import { jsonLines, readJsonLines, temporaryFolder } from "../../support/files.js";
import { claim, scriptedPolicy, scriptedVerifier } from "../../support/scripted.js";
import { block, servedRun } from "../../support/served.js";

const numbered = (...numbers: number[]) =>
  numbers.map((number) => ({ statement: claim(`s${number}`, number) }));
const numberIn = (text: string) => /P (\d+)/.exec(text)![1]!;

/** A statement's type is its number. Nothing holds under the header `strict`. */
const verifier: Verifier = {
  ...scriptedVerifier,
  lean: { ...scriptedVerifier.lean, givesTypes: true },
  checkStatement: async ({ statement }) => ({ verdict: "ok", message: "", typeKey: numberIn(statement) }),
  verify: async (theorem, proofs) =>
    theorem.header.includes("strict")
      ? proofs.map(() => refusal("failed", "not here"))
      : (await scriptedVerifier.verify(theorem, proofs)).map((verdict, index) => ({
          ...verdict,
          helperKeys: proofs[index]!.lemmas?.map(numberIn),
        })),
};

const weightsOf = (checkpoint?: string) =>
  checkpoint ? readFileSync(join(checkpoint, "weights"), "utf8") : "base";
const trainer: Trainer = {
  train: async ({ checkpoint, out }) => writeFileSync(join(out, "weights"), `${weightsOf(checkpoint)}+`),
};

/** The run `a` has proved s0, s2, s4 and s6, the last with a helper about 200, and has trained twice. */
async function afterRun() {
  const folder = temporaryFolder();
  const write = (name: string, rows: object[]) => {
    writeFileSync(join(folder, name), jsonLines(rows));
    return { files: [join(folder, name)] };
  };
  const [asked, loaded, notes]: string[][] = [[], [], []];
  const policy: Policy = {
    ...scriptedPolicy,
    load: async (checkpoint) => void loaded.push(weightsOf(checkpoint)),
    async prove(theorem, draw) {
      asked.push(draw.name!);
      const lemmas = draw.name === "s6" ? [`${claim("step", 200)} right`] : undefined;
      return (await scriptedPolicy.prove(theorem, draw)).map((sample) => ({ ...sample, lemmas }));
    },
  };
  const parts = { policy, verifier, onEvent: (event) => "message" in event && notes.push(event.message) };
  const [a, b] = [join(folder, "a"), join(folder, "b")];
  const dataset = write("a.jsonl", numbered(0, 1, 2, 3, 4, 6));
  const run = { iterations: 2, preset: "paper" as const };
  const keep = { checkpoints: 1, failedSamples: 0 };
  await selfPlay({ run: a, ...parts, trainer, settings: { dataset, run, keep, prove: { samples: 8 } } });
  for (const list of [asked, loaded, notes]) list.length = 0;
  const launch = (settings = {}, options = {}) =>
    selfPlay({
      run: b,
      from: a,
      ...parts,
      trainer,
      settings: { run: { iterations: 1 }, ...settings },
      ...options,
    });
  const sampled = () => [...new Set(asked.filter((name) => /^(s\d|re)/.test(name)))].sort();
  const proved = () => withRun(b, ({ store }) => [...provedRows(store)].map(({ id }) => id));
  return { folder, a, b, write, parts, launch, sampled, proved, loaded, notes };
}

it("starts with its settings, checkpoint and proofs, and samples only what it left open", async () => {
  const { a, b, launch, sampled, proved, loaded } = await afterRun();
  const before = readFileSync(join(a, "run.db"));
  const [first] = await launch();
  expect(readFileSync(join(a, "run.db")).equals(before)).toBe(true);
  expect(new Set(loaded)).toEqual(new Set(["base++"]));
  expect(weightsOf(join(b, "checkpoints/iteration-0000"))).toBe("base+++");
  expect(sampled()).toEqual(["s1", "s3"]);
  expect(first).toMatchObject({ proved: 4, inherited: 4, proofs: 8 * (2 + first!.conjectures) });
  expect(first!.funnel.seeds).toBe(4);
  expect(await proved()).toEqual(["s0", "s2", "s4", "s6"]);

  const inherited = (rows) => [...rows].filter(({ iteration }) => iteration === -1).map(({ id }) => id);
  expect(inherited(readJsonLines(b, "shards/iteration-0000/part-00000.jsonl"))).toEqual(await proved());
  await withRun(b, async (run) => {
    const config = storedConfig(run);
    expect(inherited(finalRows(run.store, await Renderer.open(config), config, []))).toHaveLength(4);
    expect(statusText(statusOf(run.store))).toContain("inherited 4 of those, and proved 0 itself");
  });
});

it("matches statements by text or type and not by id, and counts only the proofs that hold here", async () => {
  const { write, launch, sampled, proved, notes } = await afterRun();
  const dataset = write("b.jsonl", [
    { statement: claim("renamed", 0), header: "open Nat" },
    { statement: "theorem retyped : (P 2) := by" },
    { statement: claim("s2", 8) },
    { statement: claim("s4", 4), header: "strict" },
  ]);
  expect(await launch({ dataset })).toMatchObject([{ statements: 4, proved: 3, inherited: 2 }]);
  expect(sampled()).toEqual(["s2", "s4"]);
  expect(await proved()).toEqual(["renamed", "retyped", "s2"]);
  expect(notes).toContainEqual(expect.stringMatching(/holds here for 1 statement \(s4\).*not here/));
});

it("resumes, grows and is started from after the other is gone", async () => {
  const { folder, a, b, write, launch, sampled, loaded } = await afterRun();
  await launch({ dataset: write("b.jsonl", numbered(0, 1)) });
  rmSync(a, { recursive: true });
  const iterations = await launch({
    dataset: write("b.jsonl", numbered(0, 1, 2, 8)),
    run: { iterations: 2 },
  });
  expect(iterations.map(({ proved, inherited }) => [proved, inherited])).toEqual([
    [1, 1],
    [3, 2],
  ]);
  const curve = await withRun(b, ({ store }) => curveOf(statusOf(store)));
  expect(curve.map(({ rate }) => rate)).toEqual([1 / 2, 1 / 2, 2 / 4, 3 / 4]);
  expect(await launch({}, { run: join(folder, "c"), from: b })).toMatchObject([{ proved: 3, inherited: 3 }]);
  expect(sampled()).toEqual(["s1", "s8"]);
  expect(loaded.at(-1)).toBe("base++++");
  await expect(launch({}, { from: join(folder, "c") })).rejects.toThrow(`the run began from ${a}`);
});

it("takes the stored statements of one that was moved away from its files", async () => {
  const { folder, a, launch } = await afterRun();
  const moved = join(temporaryFolder(), "moved");
  renameSync(a, moved);
  rmSync(join(folder, "a.jsonl"));
  expect(await launch({}, { from: moved })).toMatchObject([{ statements: 6, inherited: 4 }]);
});

it("trains on nothing that it holds out, and says that the checkpoint may have", async () => {
  const { b, write, launch, proved, notes } = await afterRun();
  const held = write("held.jsonl", [...numbered(0, 200), { statement: "theorem copy : (P 2) := by" }]);
  expect(await launch({ eval: held })).toMatchObject([{ statements: 4, inherited: 2 }]);
  expect(await proved()).toEqual(["s4"]);
  const shard = readFileSync(join(b, "shards/iteration-0000/part-00000.jsonl"), "utf8");
  expect(shard).toMatch(/P 4 /);
  expect(shard).not.toMatch(/P (0|2|200) /);
  expect(notes).toContainEqual(expect.stringContaining("proved 2 statements of eval.files (s0, s2)"));
});

it("refuses a checkpoint that is gone or may not fit, unless only the proofs are asked for", async () => {
  const { a, b, launch, loaded } = await afterRun();
  await expect(launch({ trainer: { model: "other" } })).rejects.toThrow(
    'the base model was unset and is now "other"',
  );
  rmSync(join(a, "checkpoints"), { recursive: true });
  await expect(launch()).rejects.toThrow("iteration-0001, is gone. To take only its proofs");
  expect(existsSync(b)).toBe(false);
  expect(await launch({ policy: { checkpoint: undefined } })).toMatchObject([{ inherited: 4 }]);
  expect(new Set(loaded)).toEqual(new Set(["base"]));
});

it("trains on an evaluation's proofs, but not on those of its test split", async () => {
  const { folder, write, parts, launch, proved } = await afterRun();
  const dataset = write("e.jsonl", [...numbered(0, 1), { ...numbered(2)[0], split: "test" }]);
  const from = join(folder, "e");
  await evaluate({ run: from, ...parts, settings: { dataset: { ...dataset, split: "all" } } });
  rmSync(dataset.files[0]!);
  expect(await launch({ run: { iterations: 1, preset: "paper" } }, { from })).toMatchObject([
    { inherited: 1, trained: true },
  ]);
  expect(await proved()).toEqual(["s0"]);
});

it("passes scheduling on to a published method only where the user chose it for one", async () => {
  const { folder, write, parts, launch } = await afterRun();
  const dataset = write("s.jsonl", numbered(0, 1));
  const run = { iterations: 1, method: "expert-iteration" as const };
  const additionsAfter = async (method: "stp" | "expert-iteration") => {
    const [from, next] = [join(folder, method), join(folder, `after-${method}`)];
    const settings = { dataset, run: { ...run, method }, additions: { stopEarly: true } };
    await selfPlay({ run: from, ...parts, settings });
    await launch({ run }, { from, run: next });
    const { additions } = await withRun(next, storedConfig);
    return Object.keys(additions).filter((name) => additions[name]);
  };
  expect(await additionsAfter("stp")).toEqual([]);
  expect(await additionsAfter("expert-iteration")).toEqual(["stopEarly"]);
});

it("keeps a named split for the same files, and never takes over `all`", async () => {
  const { folder, write, parts, launch, notes } = await afterRun();
  const splits = ["train", "valid", "test"];
  const dataset = write(
    "s.jsonl",
    numbered(0, 2, 4).map((row, index) => ({ ...row, split: splits[index] })),
  );
  const more = { files: [...dataset.files, ...write("more.jsonl", numbered(6)).files] };
  const run = { iterations: 1, preset: "paper" as const };
  for (const split of ["train", "all"])
    await selfPlay({ run: join(folder, split), ...parts, settings: { dataset: { ...dataset, split }, run } });
  const taken = async (from: string, name: string, settings = {}) =>
    (await launch({ run, ...settings }, { from: join(folder, from), run: join(folder, name) }))[0]!
      .statements;

  expect(await taken("train", "same", { dataset })).toBe(1);
  expect(await taken("all", "whole")).toBe(2);
  expect(notes.join()).not.toContain("other splits");
  expect(await taken("train", "more", { dataset: more })).toBe(3);
  expect(notes.join()).toContain('only the split "train", and this run takes 1 row of other splits');
});

it("passes on the proofs that the run between had no statement for, and counts none twice", async () => {
  const { folder, b, write, launch, sampled } = await afterRun();
  await launch({ dataset: write("b.jsonl", numbered(0, 1)) });
  const run = join(folder, "c");
  await launch({ dataset: write("c.jsonl", numbered(0, 1, 2)), run: { iterations: 1 } }, { run, from: b });
  expect(sampled()).toEqual(["s1"]);
  const tallies = "SELECT samples FROM attempts WHERE iteration = -1";
  expect(await withRun(run, ({ store }) => store.sql.column(tallies))).toEqual([16, 16]);
});

it("has a server sample from the checkpoint, as does an evaluation of that", async () => {
  const { folder, path, server, served, launch } = await servedRun((statement, index) =>
    block(`${statement} ${index === 0 && !statement.includes("s1 ") ? "right" : "wrong"}`),
  );
  const policy = { ...served.policy, reload: "lora" as const };
  const run = { iterations: 1, method: "expert-iteration" as const };
  /** The adapter that each request for samples named, since this was last called. */
  const askedOf = () => {
    const calls = server.calls.splice(0).map(({ body }) => body);
    const paths = new Map(
      calls.filter((body) => body.lora_path).map((body) => [body.lora_name, body.lora_path]),
    );
    return [...new Set(calls.filter((body) => body.messages).map((body) => paths.get(body.model)))];
  };
  writeFileSync(join(folder, "set.jsonl"), jsonLines(numbered(0, 1)));
  await launch({ policy, run }, { trainer });
  askedOf();

  const next = join(folder, "next");
  await selfPlay({ run: next, from: path, verifier: scriptedVerifier, trainer, settings: { run } });
  const checkpoint = join(next, "checkpoints", "initial");
  expect([askedOf(), weightsOf(checkpoint)]).toEqual([[checkpoint], "base+"]);

  const settings = { policy: { ...policy, checkpoint }, dataset: { files: [join(folder, "set.jsonl")] } };
  const kept = { run: join(folder, "eval"), verifier: scriptedVerifier };
  const results = await evaluate({ ...kept, settings });
  expect(askedOf()).toEqual([checkpoint]);
  server.stop();
  expect(await evaluate(kept)).toEqual(results);
});

it.each([1, 2, 3, 4])("reads a run of format %i, and leaves it as it is", async (format) => {
  const [from, run] = [temporaryFolder(), temporaryFolder()];
  const archive = packagePath("tests", "fixtures", `format-${format}.tar.gz`);
  await execa("tar", ["-xzf", archive, "--strip-components=1"], { cwd: from });
  const before = readFileSync(join(from, "run.db"));
  const { proved } = readJsonLines(from, "metrics.jsonl").at(-1);
  const lenient: Verifier = {
    ...scriptedVerifier,
    verify: async (_, proofs) => proofs.map(() => ({ verdict: "proved", message: "", premises: [], ms: 1 })),
  };
  const settings = {
    run: { iterations: 1, method: "sampling" as const },
    dataset: { perIteration: 1 },
    eval: { files: [] },
  };
  expect(await selfPlay({ run, from, settings, verifier: lenient })).toMatchObject([{ inherited: proved }]);
  expect(readFileSync(join(from, "run.db")).equals(before)).toBe(true);
});

it("keeps a reply's reasoning for its own template only, and ends it in the text that was checked here", async () => {
  const { folder, write, parts, launch } = await afterRun();
  const reply = (name: string) => `It is even.\n\n\`\`\`lean4\n${claim(name, 0)} right\n\`\`\``;
  const policy = { ...parts.policy, prove: async () => [{ proof: " right", reply: reply("s0") }] };
  const from = join(folder, "e");
  const settings = { dataset: write("e.jsonl", numbered(0)), prove: { samples: 1 } };
  await evaluate({
    run: from,
    ...parts,
    policy,
    settings: { ...settings, policy: { template: "goedel-v2" } },
  });
  const dataset = write("b.jsonl", [{ statement: claim("renamed", 0) }]);
  const replies = async (template: string) => {
    const run = join(folder, template);
    await launch({ dataset, policy: { template }, run: { iterations: 1, preset: "paper" } }, { run, from });
    return withRun(run, ({ store }) => store.sql.column("SELECT reply FROM proofs"));
  };
  expect(await replies("goedel-v2")).toEqual([reply("renamed")]);
  expect(await replies("kimina")).toEqual([null]);
});
