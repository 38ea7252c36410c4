/** From a model's reply to one statement. Its imports, definitions and other commands are left behind. */
import { withName } from "../lean/signature.js";
import { withoutComments, withPlainSpaces } from "../lean/source.js";
import { readConjecture, type Reply } from "../llm/replies.js";
import type { Problem } from "./problems.js";

/** A plain theorem, named after its problem. A comment or a name could tell the judge what the type does not say. */
export function plainStatement({ id }: Pick<Problem, "id">, declaration: string): string | undefined {
  const text = withoutComments(withPlainSpaces(declaration));
  return withName(text, `problem_${id.replace(/\W+/g, "_").slice(0, 80)}`);
}

/** The reply's last theorem, ending in `:= by`. */
export function readDraft(problem: Pick<Problem, "id">, reply: Reply): string | undefined {
  return plainStatement(problem, readConjecture(reply));
}
