/** What a theorem's text shows of Mathlib. The policy has no Lean to ask what a module imports in turn. */
import type { Theorem } from "../../core/theorem.js";
import { splitImports } from "../../lean/header.js";

const BEYOND_CORE = /import\s+(?:all\s+)?(?!(?:Init|Std|Lean)(?:\.|$))\S+$/m;

/** Core Lean has no real numbers, so they tell of Mathlib behind a project's own modules. */
export function usesMathlib({ header, statement }: Theorem): boolean {
  const { imports } = splitImports(header);
  return /\sMathlib(\.|$)/m.test(imports) || (statement.includes("ℝ") && BEYOND_CORE.test(imports));
}

/** Any other module of Mathlib may lack `linarith`. */
export function importsAllTactics(header: string): boolean {
  return /\sMathlib(\.Tactic)?$/m.test(splitImports(header).imports);
}
