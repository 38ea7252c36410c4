/** Tells Lean 3 from Lean 4, for a proof that has failed. */
import { maskSource } from "./source.js";

const SIGNS = [
  /(?:^|:=|\()[ \t]*begin\b(?:(?!\bbegin\b)[^])*\bend\b/m,
  /^import (?:data|tactic|algebra|analysis)\b/m,
  /λ[^λ,\n=↦]*,/,
  /(?<![\w.])(?:nat|int|real|finset)\.[a-z]/,
  // A tactic that ends its line with a comma.
  /^[ \t]*(?:intros?|simp|rw|exact|apply|cases|norm_num|n?linarith|ring)\b(?:[^\n[\]⟨⟩(),]|\[[^\]\n]*\]|\([^()\n]*\))*,[ \t]*$/m,
];

export function looksLikeLean3(text: string): boolean {
  const masked = maskSource(text);
  return SIGNS.some((sign) => sign.test(masked));
}
