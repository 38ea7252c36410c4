/** An addition is its file and one line: a copy of the source without them compiles and runs. */
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { readJsonLines, temporaryFolder } from "../../support/files.js";

it.each([
  ["refute", "refute"],
  ["harvest", "harvest.ts"],
])("compiles and runs without %s", async (name, file) => {
  const cwd = temporaryFolder({
    "set.lean": "theorem a : 1 = 1 := sorry\ntheorem b (n : Nat) : n < 3 := sorry",
  });
  for (const copied of ["src", "bin", "package.json", "tsconfig.json", "tsconfig.build.json"])
    cpSync(packagePath(copied), join(cwd, copied), { recursive: true });
  for (const linked of ["node_modules", "lean-project", "checkpoints"])
    symlinkSync(packagePath(linked), join(cwd, linked));
  const additions = join(cwd, "src", "selfplay", "additions");
  rmSync(join(additions, file), { recursive: true });
  const lines = readFileSync(join(additions, "index.ts"), "utf8").split("\n");
  const line = lines.findIndex((text) => text.startsWith(`export { ${name} }`));
  writeFileSync(join(additions, "index.ts"), lines.toSpliced(line, 1).join("\n"));

  await execa("tsc", ["-p", "tsconfig.build.json"], { cwd, preferLocal: true });
  await execa("node", "bin/stp.js run --run run --dataset set.lean --iterations 2 --samples 4".split(" "), {
    cwd,
  });
  expect(readFileSync(join(cwd, "run", "config.toml"), "utf8")).not.toContain(name);
  expect(readJsonLines(cwd, "run", "metrics.jsonl")[1]).toMatchObject({
    proved: 1,
    refuted: name === "refute" ? 0 : 1,
  });
});
