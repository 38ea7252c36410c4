/** Tells Lean 3 from Lean 4, for a proof that has failed. */
import { maskSource } from "./source.js";

const SIGNS = [
  /(?:^|:=|\()\s*begin\b[^]*\bend\b/m,
  /^import (?:data|tactic|algebra|analysis)\b/m,
  /λ[^,\n=↦]*,/,
  /(?<![\w.])(?:nat|int|real|finset)\.[a-z]/,
  // A tactic that ends its line with a comma.
  /^\s*(?:intros?|simp|rw|exact|apply|cases|norm_num|n?linarith|ring)\b(?:[^\n[\]⟨⟩(),]|\[[^\]\n]*\]|\([^()\n]*\))*,[ \t]*$/m,
];

export function looksLikeLean3(text: string): boolean {
  const masked = maskSource(text);
  return SIGNS.some((sign) => sign.test(masked));
}
