/** `stp doctor`, which also tries the sandbox for programs. */
import { expect, it } from "vitest";
import { jsonLines, stp, temporaryFolder } from "../../support/files.js";
import { requireProgram } from "../../support/programs.js";
import { startOpenAi } from "../../support/stand-in-openai.js";

requireProgram("bwrap", "bubblewrap");

const FILES = {
  "set.jsonl": jsonLines([{ statement: "theorem a : size = 1" }, { statement: "theorem b : absent" }]),
};

it("tries each part, and says which does not work", async () => {
  const folder = temporaryFolder(FILES);
  const { url } = await startOpenAi();
  const models = ["formalize.seeder", "evolve.strong", "evolve.weak"]
    .map((table) => `--set ${table}.url=${url} --set ${table}.model=m`)
    .join(" ");
  expect(await stp(folder, `doctor ${models}`)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(
      /^verifier +native, Lean 4.33.0.*got the right verdict\nsandbox +(bubblewrap|none).*\ndataset +\d+ statements.*\npolicy +builtin[^]*\nformalize its servers answer.*\nevolve .*sandbox for programs works/,
    ),
  });
  expect(
    await stp(folder, `doctor --dataset set.jsonl --set verify.sandbox=false --set evolve.weak.url=${url}`),
  ).toMatchObject({
    exitCode: 1,
    stdout: expect.stringMatching(/sandbox +none \(verify.sandbox is off\).*\ndataset +FAILED/),
    stderr: "stp: not working: dataset, evolve",
  });
});
