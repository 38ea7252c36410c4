import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";
import { layers } from "./scripts/eslint-layers.js";

/** A folder of src/ imports only from those before it. docs/contributing.md says what each is for. */
const LAYERS = [
  ["core"],
  ["lean"],
  ["config", "data", "reward"],
  ["llm"],
  ["verify", "store"],
  ["policy", "train"],
  ["sampling"],
  ["classes", "eval", "restate", "formalize", "evolve", "prove", "serve"],
  ["selfplay"],
  ["report", "compare", "cli", "index.ts"],
].flat();

/** So that an addition can be deleted with its line in the list, and no step can test for one. */
const ADDITIONS = {
  folder: "selfplay/additions",
  list: "index.ts",
  common: "shared",
  readBy: "selfplay/settings.ts",
};

export default defineConfig(
  { ignores: ["dist", "runs"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { globals: { process: "readonly", console: "readonly" } } },
  { files: ["tests/**/*.ts", "*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["src/**/*.{ts,tsx}", "bench/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  {
    files: ["src/**/*.{ts,tsx}"],
    plugins: { stp: { rules: { layers: layers("src", LAYERS, ADDITIONS) } } },
    rules: { "stp/layers": "error" },
  },
);
