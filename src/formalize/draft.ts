/** From a model's reply to one statement. Its imports, definitions and other commands are left behind. */
import { signatureOf } from "../lean/signature.js";
import { maskSource, opaqueSpans, withPlainSpaces } from "../lean/source.js";
import { NAME } from "../lean/statement-text.js";
import { readConjecture, type Reply } from "../llm/replies.js";
import type { Problem } from "./problems.js";

function withoutComments(text: string): string {
  let kept = "";
  let from = 0;
  for (const { opener, start, end } of opaqueSpans(text)) {
    if (opener !== "--" && opener !== "/-") continue;
    kept += text.slice(from, start).replace(/(?<![ \t])[ \t]+$/, "") + (opener === "--" ? "\n" : " ");
    from = end;
  }
  return kept + text.slice(from);
}

/** A plain theorem, named after its problem. A comment or a name could tell the judge what the type does not say. */
export function plainStatement({ id }: Pick<Problem, "id">, declaration: string): string | undefined {
  const text = withoutComments(withPlainSpaces(declaration));
  const preamble = signatureOf(text)?.preamble;
  if (preamble === undefined) return undefined;
  const [, nameEnd] = NAME.exec(maskSource(text))!.indices![0]!;
  return `${preamble}theorem problem_${id.replace(/\W+/g, "_").slice(0, 80)}${text.slice(nameEnd)}`;
}

/** The reply's last theorem, ending in `:= by`. */
export function readDraft(problem: Pick<Problem, "id">, reply: Reply): string | undefined {
  return plainStatement(problem, readConjecture(reply));
}
