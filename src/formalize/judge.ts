/** A model's opinion on whether a statement says what its problem does. */
import { z } from "zod";
import { digestOf } from "../core/digest.js";
import { deriveSeed } from "../core/random.js";
import type { Account } from "../llm/ledger/account.js";
import { type Reply, withoutReasoning } from "../llm/replies.js";
import type { Context } from "./context.js";
import type { Problem } from "./problems.js";
import { judgeMessages } from "./prompts.js";

export interface Opinion {
  label: "accepted" | "rejected" | "unreadable";
  /** Why it was rejected. */
  objection?: string;
}

const ATTEMPTS = 2;
const MAX_OBJECTION_LENGTH = 4000;
const UNREADABLE: Opinion = { label: "unreadable" };

const word = z.string().trim().toLowerCase();
/** The second name of each pair is CriticLean's, which keeps to it whatever it is asked. */
const opinion = z.object({
  verdict: word.pipe(z.enum(["faithful", "unfaithful"])).optional(),
  is_assistant_correct: word.pipe(z.enum(["correct", "incorrect"])).optional(),
  reason: z.string().optional().catch(undefined),
  reasons: z.string().optional().catch(undefined),
});

/** The one JSON object with which the answer ends. */
function closingObject(answer: string): unknown {
  const text = answer.trimEnd().replace(/```$/, "");
  // Reasons quote LaTeX, and leave its backslashes unescaped.
  const json = text
    .slice(Math.max(0, text.search(/\{\s*"/)))
    .replace(/\\(["\\/n]|u[\da-fA-F]{4})?/g, (escape, known) => (known ? escape : "\\\\"));
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

export function readOpinion({ text, isCutOff }: Reply): Opinion {
  const fields = isCutOff ? undefined : opinion.safeParse(closingObject(withoutReasoning(text))).data;
  const words = [fields?.verdict, fields?.is_assistant_correct].filter((word) => word !== undefined);
  if (!fields || words.length === 0) return UNREADABLE;
  if (words.every((word) => word === "faithful" || word === "correct")) return { label: "accepted" };
  const objection = (fields.reason ?? fields.reasons)?.trim() || "It does not state the problem.";
  return { label: "rejected", objection: objection.slice(0, MAX_OBJECTION_LENGTH) };
}

/** A call goes by its statement, so the search and the control get one opinion on the same text. */
export async function askJudge(
  { models, seed, signal }: Context,
  account: Account,
  problem: Problem,
  statement: string,
): Promise<Opinion> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const step = `${digestOf(statement)} ${attempt}`;
    const reply = await account.ask(models.judge, {
      ...judgeMessages(problem, statement, attempt > 0),
      step,
      purpose: "judge",
      seed: deriveSeed(seed, problem.id, step),
      signal,
    });
    const opinion = readOpinion(reply);
    if (opinion.label !== "unreadable") return opinion;
  }
  return UNREADABLE;
}
