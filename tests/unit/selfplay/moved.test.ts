/** A project that was moved or copied. */
import { cpSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { selfPlay } from "../../../src/index.js";
import { withRun } from "../../../src/store/run-folder.js";
import { jsonLines, temporaryFolder } from "../../support/files.js";
import { claim, scriptedPolicy, scriptedVerifier } from "../../support/scripted.js";

const TEMPLATE = 'api = "completion"\nanswer = "continuation"\nprompt = "{header}{statement}"\n';
const FILES = {
  "stp.toml": `[dataset]\nfiles = ["set.jsonl"]\nheader = "header.lean"\n[eval]\nfiles = ["held.jsonl"]
    [policy]\ntemplate = "own.toml"\nheader = "shown.lean"\ncheckpoint = "first"\n[run]\npreset = "paper"`,
  "set.jsonl": jsonLines([1, 2].map((number) => ({ statement: claim(`s${number}`, number) }))),
  "held.jsonl": jsonLines([{ statement: claim("held", 200) }]),
  "header.lean": "open Nat",
  "shown.lean": "import Mathlib",
  "own.toml": TEMPLATE,
  "first/weights": "1 2 3",
  "base/config.json": "{}",
};

async function project({ hasDigests = true } = {}) {
  const root = temporaryFolder(
    Object.fromEntries(Object.entries(FILES).map(([name, text]) => [`old/${name}`, text])),
  );
  const [old, now] = [join(root, "old"), join(root, "new")];
  const seen = { lines: [] as string[], checkpoint: "" };
  const launch = (folder: string, iterations: number, isAlone = false) =>
    selfPlay({
      run: join(folder, "runs", "r"),
      config: isAlone ? undefined : join(folder, "stp.toml"),
      settings: { run: { iterations }, ...(!isAlone && { trainer: { model: join(folder, "base") } }) },
      policy: { ...scriptedPolicy, load: async (checkpoint) => void (seen.checkpoint = checkpoint!) },
      verifier: scriptedVerifier,
      onEvent: (event) => "message" in event && seen.lines.push(event.message),
    });
  await launch(old, 1);
  const forget = "DELETE FROM facts WHERE name IN ('folder', 'inputs')";
  if (!hasDigests) await withRun(join(old, "runs", "r"), ({ store }) => store.sql.run(forget), "write");
  return { old, now, launch, seen };
}

const copy = (from: string, to: string) => cpSync(from, to, { recursive: true });

it.each([
  ["moved", renameSync, false],
  ["moved", renameSync, true],
  ["copied", copy, true],
])("resumes from the files of its new place when %s (%#)", async (_, move, isAlone) => {
  const { old, now, launch, seen } = await project();
  move(old, now);
  writeFileSync(join(now, "own.toml"), `# More room.\r\nmaxTokens = 9000\r\n${TEMPLATE}`);
  expect((await launch(now, 2, isAlone))[1]!.heldOut).toHaveLength(1);
  expect(seen.checkpoint).toBe(join(now, "first"));
  expect(seen.lines).toContain("Resuming; run.iterations was 1 and is now 2.");
});

it.each([
  ["own.toml", TEMPLATE.replace("{header}", "Prove: "), /policy.template, .*own.toml, has other content/],
  ["shown.lean", "import Aesop", /policy.header, .*shown.lean, has other content/],
  ["first/weights", "1 2 4", /policy.checkpoint, .* has other content .*\(weights\)/],
  ["base/config.json", "{ }", /trainer.model, .* has other content .*\(config.json\)/],
])("refuses a changed %s, moved or not", async (file, text, cause) => {
  const { old, now, launch } = await project();
  writeFileSync(join(old, file), text);
  await expect(launch(old, 2)).rejects.toThrow(cause);
  renameSync(old, now);
  await expect(launch(now, 2)).rejects.toThrow(cause);
});

it("names a file that did not come along", async () => {
  const { old, now, launch } = await project();
  renameSync(old, now);
  rmSync(join(now, "held.jsonl"));
  await expect(launch(now, 2, true)).rejects.toThrow("held.jsonl: no such file");
});

it("refuses other held-out statements in another place", async () => {
  const { old, now, launch } = await project();
  renameSync(old, now);
  writeFileSync(join(now, "held.jsonl"), jsonLines([{ statement: claim("held", 201) }]));
  await expect(launch(now, 2)).rejects.toThrow(/eval.files, .*held.jsonl, has other statements/);
});

it("compares a run that has no digests with its old files, and warns where they are gone", async () => {
  const { old, now, launch, seen } = await project({ hasDigests: false });
  copy(old, now);
  writeFileSync(join(now, "shown.lean"), "import Aesop");
  await expect(launch(now, 2)).rejects.toThrow(/since policy.header, .* has other content/);
  rmSync(old, { recursive: true });
  expect(await launch(now, 2)).toHaveLength(2);
  expect(seen.lines).toContainEqual(expect.stringContaining("no digest of eval.files"));
});
