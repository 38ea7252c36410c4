/** The lint rule for the layout of src/, on real files with one import added. */
import { readFileSync } from "node:fs";
import { Linter } from "eslint";
import typescript from "typescript-eslint";
import { expect, it } from "vitest";
import config from "../../eslint.config.js";
import { packagePath } from "../../src/core/paths.js";

function complaints(file: string, added: string) {
  const { files, plugins, rules } = config.find(({ rules }) => rules?.["stp/layers"])!;
  const path = packagePath("src", file);
  const only = { files, plugins, rules, languageOptions: { parser: typescript.parser } };
  return new Linter({ cwd: packagePath() })
    .verify(`${added}\n${readFileSync(path, "utf8")}`, only, path)
    .map(({ message }) => message);
}

it.each([
  ["eval/evaluate.ts", 'import "../selfplay/budget.js";', "eval comes before selfplay"],
  ["config/load.ts", 'import type {} from "../data/rows.js";', "config comes before data"],
  ["core/errors.ts", 'await import("../cli/output.js");', "core comes before cli"],
  ["store/schema.ts", 'import type {} from "./store.js";', "a cycle of imports"],
  ["selfplay/loop.ts", 'import "./additions/harvest.js";', "may name an addition"],
  ["selfplay/loop.ts", 'import "./additions/index.js";', "may name an addition"],
  ["selfplay/additions/screen.ts", 'import "./refute/counterexample.js";', "may name an addition"],
])("refuses in %s: %s", (file, added, reason) => {
  expect(complaints(file, "")).toEqual([]);
  expect(complaints(file, added)).toEqual([expect.stringContaining(reason)]);
});
