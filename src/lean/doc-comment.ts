/** Prose as a theorem's doc comment. */
import { docCommentsIn, maskSource } from "./source.js";
import { THEOREM_OPENING } from "./statement-text.js";

/** Spaced as in the provers' benchmarks. A statement that has a doc comment keeps it, since Lean takes only one. */
export function withDocComment(statement: string, prose: string): string {
  const masked = maskSource(statement);
  const [afterScopes] = THEOREM_OPENING.exec(masked)?.indices?.groups?.modifiers ?? [0];
  const start = masked.length - masked.slice(afterScopes).trimStart().length;
  if ([...docCommentsIn(statement)].some((at) => at < start)) return statement;
  const harmless = prose.replace(/\/(?=-|$)|-(?=\/)/g, "$& ");
  return `${statement.slice(0, start)}/-- ${harmless}-/\n${statement.slice(start)}`;
}
