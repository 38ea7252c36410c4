/** These tests need a built Mathlib project, which `MATHLIB_PROJECT` names. */
import { resolve } from "node:path";
import { openTestVerifier } from "../support/lean.js";

if (!process.env.MATHLIB_PROJECT)
  throw new Error("Set MATHLIB_PROJECT to a built Lake project with Mathlib; see docs/mathlib.md.");

export const PROJECT = resolve(process.env.MATHLIB_PROJECT);

export const MATHLIB_HEADER =
  "import Mathlib\nimport Aesop\nset_option maxHeartbeats 400000\nopen Real Nat Rat\n";

export function openMathlibVerifier(verify = {}) {
  return openTestVerifier(verify, { project: PROJECT });
}
