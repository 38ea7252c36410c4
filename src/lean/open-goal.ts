/** The goal that a failed proof left open, read from Lean's message and stated as a theorem. */

export interface OpenGoal {
  statement: string;
  /** The start of the proof, which leaves this goal and no other. */
  opening: string;
}

/** The native checker's words for a step that failed, and Lean's own for a proof that ended too soon. */
const AT_STEP = /^line (\d+):.*\n\ngoals before this step:\n(.*)$/s;
const AT_END = /^[^\n]*unsolved goals\n(.*)$/s;

/** A hidden part, an unfilled hole or a cut message cannot be read back. */
const UNREADABLE = /⋯|\?[\p{L}_]|…$/u;
const HIDDEN_NAME = /✝([⁰¹²³⁴⁵⁶⁷⁸⁹]*)/g;

function asStatement(goal: string): string | undefined {
  if (UNREADABLE.test(goal)) return undefined;
  const lines = goal
    .replace(/^case .*\n/, "")
    .replace(HIDDEN_NAME, (_, index: string) => `_hidden${index.normalize("NFKC")}`)
    .replace(/\n +/g, " ")
    .split("\n");
  const target = lines.pop()!;
  const isVariable = (line: string): boolean => /^[^⊢:]+ : /.test(line) && !line.includes(" := ");
  if (!target.startsWith("⊢ ") || !lines.every(isVariable)) return undefined;
  const binders = lines.map((line) => (line.startsWith("inst_hidden") ? ` [${line}]` : ` (${line})`));
  return `theorem open_goal${binders.join("")} : ${target.slice(2)} := by`;
}

/** Nothing unless exactly one goal is left, after at least one step. */
export function openGoalOf(statement: string, proof: string, message: string): OpenGoal | undefined {
  const [, line, goalsAtStep] = AT_STEP.exec(message) ?? [];
  const statementLines = statement.split("\n").length;
  const opening =
    line === undefined ? proof : proof.split("\n", Math.max(0, Number(line) - statementLines)).join("\n");
  const goals = goalsAtStep ?? AT_END.exec(message)?.[1];
  const goal = goals === undefined || opening.trim() === "" ? undefined : asStatement(goals.trim());
  return goal === undefined ? undefined : { statement: goal, opening: opening.trimEnd() };
}

/** The opening, finished by a theorem of its goal. */
export function finishedWith(opening: string, lemma: string): string {
  const margin = /\n( *)\S/.exec(opening)?.[1];
  const step = `(apply ${lemma} <;> assumption)`;
  return /^\s*?\n/.test(opening) ? `${opening}\n${margin}${step}` : `${opening}; ${step}`;
}
