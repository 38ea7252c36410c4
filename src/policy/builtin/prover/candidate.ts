/** What can fill a slot of a step template. */

/** Where one text fits several kinds, the earliest wins. */
export const SLOT_KINDS = [
  "introduction",
  "enumeration",
  "witness",
  "term",
  "call",
  "value",
  "definitions",
  "lemma",
  "variable",
  "list",
  "function",
  "hypothesis",
  "numeral",
  "count",
] as const;

export type SlotKind = (typeof SLOT_KINDS)[number];

export interface Candidate {
  text: string;
  /** Why it is on offer. The model learns which reasons suit which slot. */
  tags: string[];
  /** The names that it concerns. */
  about: string[];
}

/** Text that a sampled proof never holds: it is refused, or it searches for minutes. */
export const BANNED =
  /sorry|admit|native_decide|\+native|(exact|apply|rw|simp|simp_all|grind|try)\?|polyrith/;

/** The most cases that one step may split into. */
export const LARGEST_COUNT = 32;

const MOST_CANDIDATES = 80;

/** Collects candidates, merging those of one text. */
export class CandidateList {
  private readonly byText = new Map<string, Candidate>();

  add(text: string, tags: readonly string[], about: readonly string[] = []): void {
    const known = this.byText.get(text);
    if (known === undefined && this.byText.size >= MOST_CANDIDATES) return;
    if (BANNED.test(text) || /[\n⟪⟫]/.test(text)) return;
    this.byText.set(text, {
      text,
      tags: [...new Set([...(known?.tags ?? []), ...tags])],
      about: [...(known?.about ?? []), ...about],
    });
  }

  all(): Candidate[] {
    return [...this.byText.values()];
  }
}
