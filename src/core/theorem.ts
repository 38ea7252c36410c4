/** The pieces of Lean text that every stage passes around. */

export interface Theorem {
  /** The user's imports, options and definitions. Trusted: model text never goes here. */
  header: string;
  /** One declaration up to its `:=` or `:= by`. A proof is appended to it as it is. */
  statement: string;
  /** The problem in words, for prompts. */
  informal?: string;
}

export interface Proof {
  proof: string;
  /** Untrusted commands that stand, in order, before the statement: helper theorems, definitions, `open` and the like. */
  lemmas?: string[];
}

export interface PromptText {
  /** With `chat`, `system` and `prompt` are messages for the model's chat template. */
  api: "completion" | "chat";
  system: string;
  /** The turns before `prompt`: the user's and the model's, in alternation. */
  history?: string[];
  prompt: string;
}

export interface Sample extends Proof {
  /** All that the model said, where that is more than the proof. It is the training target. */
  reply?: string;
  /** Why no proof could be read: the reply reached its token limit before its answer ended, or it holds none. */
  unread?: "cut-off" | "no-proof";
  /** What a language model was asked, and what it wrote, to the letter. */
  asSampled?: { prompt: PromptText; text: string };
  /** It counts as a sample, but no policy drew it. */
  isGiven?: boolean;
}

/** A library lemma that a proof uses. */
export interface Lemma {
  name: string;
  /** As Lean prints it: `theorem Nat.add_comm (n m : Nat) : n + m = m + n`. */
  statement: string;
}

/** A proved conjecture that a proof may name. */
export interface Helper {
  name: string;
  /** Whole, with its proof. */
  theorem: string;
}

/** Stands in for a seed's lemma where there is none. */
export const TRIVIAL_LEMMA: Lemma = { name: "trivial", statement: "theorem trivial : True" };

/** Equal for two samples only if they are the same text. */
export function proofKey({ proof, lemmas = [] }: Proof): string {
  return JSON.stringify([proof, ...lemmas]);
}

/** What follows the header in a Lean file. */
export function declarationsOf(statement: string, { proof, lemmas = [] }: Proof): string {
  return [...lemmas, statement + proof].join("\n\n");
}

/** What plain `lean` must accept of a proof that we accept. */
export function fileOf({ header, statement }: Theorem, proof: Proof): string {
  return `${header}\n\n${declarationsOf(statement, proof)}`;
}

/** In characters, helper lemmas included. */
export function proofLength({ proof, lemmas = [] }: Proof): number {
  return [...[proof, ...lemmas].join("")].length;
}
