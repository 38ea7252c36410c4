/** What a theorem's text shows of Mathlib. The policy has no Lean to ask what a module imports in turn. */
import type { Theorem } from "../../core/theorem.js";
import { splitImports } from "../../lean/header.js";

/** Core Lean has no real numbers, so they tell of Mathlib behind a project's own modules. */
export function usesMathlib({ header, statement }: Theorem): boolean {
  return /\sMathlib(\.|$)/m.test(splitImports(header).imports) || statement.includes("ℝ");
}

/** Any other module of Mathlib may lack `linarith`. */
export function importsAllTactics(header: string): boolean {
  return /\sMathlib(\.Tactic)?$/m.test(splitImports(header).imports);
}
