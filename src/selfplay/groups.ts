/** An iteration's first tries, a group for each statement, for trainers that learn from failures too. */
import type { Config } from "../config/schema.js";
import { InputError, listed } from "../core/errors.js";
import { plural } from "../core/format.js";
import { groupBy } from "../core/group-by.js";
import type { Notify } from "../core/notify.js";
import type { PromptText } from "../core/theorem.js";
import type { VerdictKind } from "../core/verifier.js";
import type { GroupRow, PairRow, PromptRow } from "../data/group-row.js";
import type { Renderer } from "../llm/renderer.js";
import { proofTarget } from "../llm/targets.js";
import { type FirstTry, firstTries } from "../store/first-tries.js";
import type { StoredStatement } from "../store/statement-table.js";
import type { Store } from "../store/store.js";

export interface Group extends PromptText {
  statement: StoredStatement;
  tries: FirstTry[];
}

/** Whether this would give a held-out statement away: a whole group, or one of its samples. */
export interface Leaks {
  inGroup(group: Group): boolean;
  inSample(sample: FirstTry): boolean;
}

/** These say nothing of the proof. */
const FAULTS: readonly (VerdictKind | undefined)[] = ["error", "bad-statement", "bad-header", undefined];

const NO_TRACE = { id: "", iteration: 0, weight: 1 };

/** One, unless its prompts differ. A continuation's lemmas are in its prompt, and the built-in policy's were on offer to all. */
function groupsOf(
  statement: StoredStatement,
  tries: FirstTry[],
  renderer: Renderer,
  isBuiltin: boolean,
): Group[] {
  const offered = isBuiltin ? [...new Set(tries.flatMap(({ lemmas = [] }) => lemmas))] : undefined;
  const promptOf = ({ prompt, lemmas, proof }: FirstTry): PromptText =>
    prompt ?? renderer.proverRow(statement, { proof, lemmas: offered ?? lemmas }, NO_TRACE);
  return [...groupBy(tries, (sample) => promptOf(sample).prompt).values()].map((alike) => {
    const { api, system, prompt } = promptOf(alike[0]!);
    return { api, system, prompt, statement, tries: alike };
  });
}

/** Says what it has left out, and why. */
export function* iterationGroups(
  store: Store,
  iteration: number,
  { policy, renderer, leaks }: { policy: Config["policy"]["kind"] | "own"; renderer: Renderer; leaks: Leaks },
  notify: Notify,
): Generator<Group> {
  if (iteration < (store.fact("prunedBefore") ?? 0))
    throw new InputError(`--iteration ${iteration}: keep.failedSamples has let its failed samples go`);
  const attempts = store.attempts.of(iteration).sort((left, right) => left.statementId - right.statementId);
  const lost: string[] = [];
  let [faults, held, kept] = [0, 0, 0];
  for (const attempt of attempts) {
    const statement = store.statements.get(attempt.statementId);
    const all = firstTries(store, attempt.id, policy === "builtin" || policy === "own");
    if (all === undefined) lost.push(statement.name);
    const judged = (all ?? []).filter(({ verdict }) => !FAULTS.includes(verdict));
    const clean = judged.filter((sample) => !leaks.inSample(sample));
    const groups = groupsOf(statement, clean, renderer, policy === "builtin").filter(
      (one) => !leaks.inGroup(one),
    );
    faults += (all?.length ?? 0) - judged.length;
    held += judged.length - groups.flatMap(({ tries }) => tries).length;
    kept += groups.length;
    yield* groups;
  }
  const cause = "an earlier stp drew them, which kept one reply for each distinct proof, or they were pruned";
  if (lost.length > 0 && kept === 0)
    throw new InputError(`--iteration ${iteration}: the run lacks its samples' own replies, since ${cause}`);
  if (lost.length > 0)
    notify(
      `Left out ${plural(lost.length, "statement")} without the samples' own replies (${listed(lost, 3)}): ${cause}.`,
    );
  if (faults > 0)
    notify(`Left out ${plural(faults, "sample")} that a fault of the verifier left without a verdict.`);
  if (held > 0) notify(`Left out ${plural(held, "sample")} that would give a statement of eval.files away.`);
}

function completionOf({ statement }: Group, sample: FirstTry, renderer: Renderer): string {
  return sample.reply ?? renderer.proverRow(statement, sample, NO_TRACE).target;
}

function columnsOf({ statement: { name, kind, header, statement }, api, system, prompt }: Group): PromptRow {
  return { id: name, prompt, api, system, kind, header, statement };
}

export function* groupRows(groups: Iterable<Group>, renderer: Renderer): Generator<GroupRow> {
  for (const group of groups)
    yield {
      ...columnsOf(group),
      completions: group.tries.map((sample) => completionOf(group, sample, renderer)),
      rewards: group.tries.map(({ verdict }) => Number(verdict === "proved")),
      verdicts: group.tries.map(({ verdict }) => verdict!),
    };
}

/** The nth right sample against the nth wrong one, with no text twice. One that was cut off might have been right. */
export function* pairRows(groups: Iterable<Group>, renderer: Renderer): Generator<PairRow> {
  const { answer, closing } = renderer.template;
  for (const group of groups) {
    const { statement, tries } = group;
    const targetOf = (sample: FirstTry): string => {
      const reply = sample.reply && proofTarget(sample.reply, statement, sample);
      return renderer.proverRow(statement, { ...sample, reply }, NO_TRACE).target;
    };
    // A server trims the closing fence, which a target has.
    const refusedOf = (sample: FirstTry): string =>
      completionOf(group, sample, renderer) + (sample.prompt && answer === "continuation" ? closing : "");
    const right = new Set(tries.filter(({ verdict }) => verdict === "proved").map(targetOf));
    const failed = tries.filter(({ verdict }) => verdict !== "proved" && verdict !== "cut-off");
    const wrong = [...new Set(failed.map(refusedOf))].filter((text) => !right.has(text));
    for (const [index, chosen] of [...right].slice(0, wrong.length).entries())
      yield { ...columnsOf(group), chosen, rejected: wrong[index]! };
  }
}
