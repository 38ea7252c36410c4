/** A Lean statement as a task. A proof scores 1 if the verifier accepts it, and nothing else scores more than 0. */
import type { Config } from "../config/schema.js";
import { untilAborted } from "../core/abort.js";
import { digestOf } from "../core/digest.js";
import { RunError } from "../core/errors.js";
import { declarationsOf, type Proof, proofKey, type Theorem } from "../core/theorem.js";
import type { Verdict, Verifier } from "../core/verifier.js";
import { withoutOpenAnswers } from "../data/open-answers.js";
import { theoremName } from "../lean/statement-text.js";
import { fenced } from "../llm/markdown.js";
import { headerForPrompts } from "../llm/renderer.js";
import { readProof } from "../llm/replies.js";
import type { Template } from "../llm/templates.js";
import type { Evaluation, Task } from "./task.js";

const IN_A_CODE_BLOCK: Template = { api: "chat", answer: "code-block", system: "", prompt: "", closing: "" };

const RULES =
  "A solution is the theorem, exactly as stated, with its whole proof, in one lean4 code block. " +
  "Helper theorems may come before it. Do not repeat the imports or definitions, and do not use `sorry`.";

const ANALYSIS_REQUEST =
  "Analyse the statement: why it is true, where the difficulty lies, and which tactics and lemmas its imports offer.";

/** An honest try that fails is valid, so that it is repaired and ranks above junk. */
function evaluationOf({ verdict, message }: Verdict): Evaluation {
  if (verdict === "error") throw new RunError(`The verifier failed: ${message}`);
  if (verdict === "proved") return { score: 1, feedback: "" };
  const isHonest = verdict === "failed" || verdict === "timeout" || verdict === "memory";
  return { score: isHonest ? 0 : null, feedback: `Lean's verdict is ${verdict}:\n${message}` };
}

export function leanTask(config: Config, verifier: Verifier, posed: Theorem, description = ""): Task<Proof> {
  const theorem = { header: posed.header, statement: posed.statement };
  const { header, statement } = theorem;
  const underHeader = (code: string, shown = header): string => `${shown.trimEnd()}\n\n${code}\n`.trimStart();
  const show = (proof: Proof): string => declarationsOf(statement, proof);
  return {
    digest: digestOf(theorem, verifier.lean.fingerprint, config.verify.axioms),
    instructions: [
      "Prove this theorem in Lean 4.",
      fenced("lean4", underHeader(statement, headerForPrompts(header))),
      description.trim(),
      RULES,
    ]
      .filter(Boolean)
      .join("\n\n"),
    analysisRequest: ANALYSIS_REQUEST,
    language: "lean4",
    perfectScore: 1,
    read(reply) {
      const { proof, lemmas } = readProof(IN_A_CODE_BLOCK, theorem, reply);
      return proof.trim() === "" ? undefined : { proof, ...(lemmas && { lemmas }) };
    },
    show,
    // Spacing has meaning in Lean, and a repair may change nothing else.
    normalise: proofKey,
    async evaluate(proof, signal) {
      const verdicts = await untilAborted(verifier.verify(theorem, [proof]), signal);
      return evaluationOf(withoutOpenAnswers(theorem, verdicts)[0]!);
    },
    files: ({ solution }) => ({
      "best.lean": underHeader(show(solution)),
      "best.jsonl": `${JSON.stringify({ id: theoremName(statement) ?? "best", ...theorem, ...solution })}\n`,
    }),
  };
}
