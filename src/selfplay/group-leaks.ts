/** What of an iteration's groups would give a held-out statement away. */
import type { Config } from "../config/schema.js";
import type { Notify } from "../core/notify.js";
import { HeldOut } from "../eval/held-out.js";
import type { Renderer } from "../llm/renderer.js";
import type { StoredStatement } from "../store/statement-table.js";
import type { Store } from "../store/store.js";
import { withVerifier } from "../verify/open-verifier.js";
import type { Leaks } from "./groups.js";
import { leaksIn } from "./steps/final-retraining.js";

/** The iteration's statements that are copies, or that have a proof with one as its helper, as Lean sees them. */
async function copiesIn(
  store: Store,
  iteration: number,
  { config, renderer, heldOut }: { config: Config; renderer: Renderer; heldOut: HeldOut },
  notify: Notify,
): Promise<StoredStatement[]> {
  const all = store.attempts.of(iteration).flatMap(({ id, statementId }) => {
    const statement = store.statements.get(statementId);
    return [{ proof: "" }, ...store.attempts.proofsOf(id)].map((proof) => ({ statement, proof }));
  });
  const rows = all.map(({ statement, proof }) =>
    renderer.proverRow(statement, proof, { id: "", iteration, weight: 1 }),
  );
  const leaks = await withVerifier(config, notify, (verifier) => leaksIn(rows, heldOut, verifier, notify));
  return all.filter((_, index) => leaks[index]).map(({ statement }) => statement);
}

/** Lean is asked only if the run has not been compared with this held-out set. Prompts and refused helpers go by their text. */
export async function groupLeaks(
  store: Store,
  iteration: number,
  config: Config,
  renderer: Renderer,
  notify: Notify,
): Promise<Leaks> {
  const heldOut = await HeldOut.read(config);
  const isCompared = heldOut.isEmpty || store.fact("heldOut")?.digest === heldOut.digest;
  const copies = [
    ...store.statements.where("id IN withheld_statements"),
    ...(isCompared ? [] : await copiesIn(store, iteration, { config, renderer, heldOut }, notify)),
  ];
  const texts = new HeldOut([...heldOut.statements, ...copies.map((copy) => ({ ...copy, id: copy.name }))]);
  const members = store.classes.members();
  const ids = new Set(copies.map(({ id }) => id));
  const classes = new Set<string | undefined>(copies.flatMap(({ id }) => members.get(id)?.class ?? []));
  return {
    inGroup({ statement, prompt }) {
      const own = members.get(statement.id)?.class;
      return ids.has(statement.id) || classes.has(own) || heldOut.hasClass(own) || texts.isInText(prompt);
    },
    inSample: (sample) =>
      store.withheld.hasProof(sample) || (sample.lemmas ?? []).some((text) => texts.isInText(text)),
  };
}
