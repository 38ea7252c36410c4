/** Samples that say nothing of how hard a statement is: cut off, empty or no Lean 4. Most have one cause, in the set-up. */
import { count, sum } from "../core/format.js";
import { groupBy } from "../core/group-by.js";
import { isSyntaxError } from "../lean/error-messages.js";
import { looksLikeLean3 } from "../lean/lean3.js";
import type { LoggedSample } from "../store/sample-table.js";

const CAUSES = {
  tokenizer: {
    cause: "the replies have Ġ and Ċ for spaces and line breaks, from a broken tokenizer",
    remedy: "Serve the model with its own tokenizer.json, and a version of transformers that reads it.",
  },
  cutOff: {
    cause: "the replies are cut off at the token limit",
    remedy:
      "Raise policy.maxTokens, and the server's context length with it; check that policy.template is the model's.",
  },
  reasoning: {
    cause: "the whole reply is reasoning, as when the server puts the answer in reasoning_content",
    remedy: "Start the server without a reasoning parser, or with the one that fits this model.",
  },
  empty: {
    cause: "the replies are empty",
    remedy: "Check that policy.template is the model's, and the server's chat template and stop strings.",
  },
  lean3: { cause: "the replies are Lean 3", remedy: "Use a model that was trained on Lean 4." },
  prose: { cause: "the replies hold no Lean code", remedy: "Check that policy.template is the model's." },
  syntax: {
    cause: "Lean cannot parse the proofs",
    remedy:
      "Check that policy.template is the model's, and that the header imports its tactics (lean.project).",
  },
};

const SHOWN_CHARACTERS = 600;

function causeOf({
  verdict,
  message = "",
  proof,
  reply = proof,
}: LoggedSample): keyof typeof CAUSES | undefined {
  if (verdict !== "cut-off" && verdict !== "no-proof" && verdict !== "failed") return undefined;
  if (/[ĠĊ]/.test(reply)) return "tokenizer";
  if (verdict === "cut-off") return "cutOff";
  if (verdict === "failed")
    return looksLikeLean3(proof) ? "lean3" : isSyntaxError(message) ? "syntax" : undefined;
  if (reply.trim() === "") return "empty";
  return /<\/think>\s*$|^\s*<think>(?![^]*<\/think>)/.test(reply)
    ? "reasoning"
    : looksLikeLean3(reply)
      ? "lean3"
      : "prose";
}

export function drawsOf(samples: readonly LoggedSample[]): number {
  return sum(samples.map(({ draws }) => draws));
}

/** The largest group, by draws. */
export function commonest<Key>(
  samples: readonly LoggedSample[],
  keyOf: (sample: LoggedSample) => Key,
): [Key, LoggedSample[]] | undefined {
  return [...groupBy(samples, keyOf)].sort(([, left], [, right]) => drawsOf(right) - drawsOf(left))[0];
}

/** As the model wrote it. A long one keeps both ends, since a cause may show at either. */
export function rawReply({ proof, reply = proof }: LoggedSample): string {
  const half = SHOWN_CHARACTERS / 2;
  if (reply.length <= SHOWN_CHARACTERS) return reply.trim() === "" ? JSON.stringify(reply) : reply;
  const gap = `[… ${count(reply.length - SHOWN_CHARACTERS)} characters …]`;
  return `${reply.slice(0, half)}\n${gap}\n${reply.slice(-half)}`.toWellFormed();
}

export interface Diagnosis {
  /** Of all the samples. */
  share: number;
  /** The count, the commonest cause, its remedy and one reply. */
  text: string;
}

export function diagnose(samples: readonly LoggedSample[]): Diagnosis | undefined {
  const unusable = samples.filter(causeOf);
  const [name, alike] = commonest(unusable, causeOf) ?? [];
  if (name === undefined) return undefined;
  const { cause, remedy } = CAUSES[name];
  const [example] = alike!;
  const lines = [
    `${drawsOf(unusable)} of ${drawsOf(samples)} samples are cut off, empty or unparsable. In ${drawsOf(alike!)} of them, ${cause}.`,
    remedy,
    ...(name === "syntax" ? [`Lean says: ${example!.message}`] : []),
    `One reply:\n${rawReply(example!)}`,
  ];
  return { share: drawsOf(unusable) / drawsOf(samples), text: lines.join("\n") };
}
