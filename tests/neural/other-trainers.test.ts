/** Exports in the real `datasets` and TRL, for one step on a tiny model. */
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { packagePath } from "../../src/core/paths.js";
import { trainerPython } from "../../src/train/python.js";
import { exported } from "../support/export.js";
import { jsonLines, temporaryFile } from "../support/files.js";
import { claim, scriptedRun } from "../support/scripted.js";
import { block, servedRun } from "../support/served.js";

const python = (...words: string[]) => execa(trainerPython(), words);

it("trains with TRL on shards and pairs, as text and as messages, and loads groups", async () => {
  const chat = await servedRun((statement, index) =>
    block(`${statement} ${index === 0 ? "right" : "wrong"}`),
  );
  const plain = scriptedRun();
  const dataset = { files: [temporaryFile("set.jsonl", jsonLines([{ statement: claim("s", 0) }]))] };
  await chat.launch({ dataset, run: { method: "sampling" } });
  await plain.launch({ settings: { dataset, run: { method: "sampling" } } });
  const cases = [
    ["sft", chat, "--rows messages --format parquet"],
    ["dpo", chat, "--pairs --rows messages --format parquet"],
    ["sft", plain, "--format jsonl"],
    ["dpo", plain, "--pairs"],
    ["load", chat, "--groups --format parquet"],
    ["load", chat, "--groups --rows messages"],
  ] as const;
  const exports = [];
  for (const [kind, { path }, flags] of cases)
    exports.push(`${kind}:${(await exported(path, `--iteration 0 --datasets ${flags}`)).out}`);

  const [{ system, prompt, target }] = chat.shard();
  const model = join(chat.folder, "model");
  await python(
    packagePath("trainer", "tests", "tiny_model.py"),
    temporaryFile("text", system + prompt),
    model,
  );
  const { stdout } = await python(packagePath("tests", "neural", "trl_step.py"), model, ...exports);
  const [chatSft, chatDpo, plainSft, plainDpo, groups, chatGroups] = JSON.parse(stdout.split("\n").at(-1)!);

  for (const { text } of [chatSft, chatDpo])
    expect(text).toContain(`[system]${system}<end>[user]${prompt}<end>[assistant]${target}<end>`);
  for (const { text } of [plainSft, plainDpo]) expect(text).toBe(`${plainSft.first.prompt} right<end>`);
  for (const { loss } of [chatSft, plainSft]) expect(loss).toBeGreaterThan(1);
  // Before its first step, the model is its own reference.
  for (const { loss } of [chatDpo, plainDpo]) expect(loss).toBeCloseTo(Math.LN2, 3);
  expect(groups.first).toMatchObject({ prompt, rewards: [1, 0, 0, 0, 0, 0, 0, 0] });
  expect(chatGroups.first.prompt.at(-1)).toEqual({ role: "user", content: prompt });
});
