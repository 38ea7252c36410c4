/** What Lean can show, at little cost, that makes a conjecture worthless. */
import { equivalenceOf } from "../../lean/signature.js";
import { isProof } from "../../sampling/judge.js";
import { inSlices } from "../context.js";
import type { Addition } from "../hooks.js";

/** A statement whose conclusion is `False` is meant to have contradictory hypotheses. */
const FROM_CONTRADICTION = `
  intros
  fail_if_success guard_target = False
  exfalso
  first | omega | contradiction | grind`;

const BY_REARRANGING = `
  constructor <;> (intro other; intros; with_reducible (apply other <;> assumption))`;

export const screen: Addition = {
  order: 20,
  isDefault: true,
  summary:
    "Drop conjectures that repeat an elaborated type, have contradictory hypotheses or only rearrange their seed.",

  /** Those with the type of an earlier one, or of any statement that the run has tried. */
  async dropDuplicates(context, conjectures) {
    const { store } = context.run;
    const seen = new Map<string, Set<string>>();
    await inSlices(context, conjectures, (conjecture) => {
      const { header, typeKey } = conjecture;
      if (typeKey === null) return;
      const keys = seen.get(header) ?? new Set<string>();
      const twins = store.statements.where("id IN (SELECT statement_id FROM types WHERE key = ?)", typeKey);
      if (keys.has(typeKey) || twins.some((twin) => twin.header === header))
        store.conjectures.decide(conjecture, "duplicate");
      seen.set(header, keys.add(typeKey));
    });
  },

  async reasonToDrop({ verifier }, { header, statement, seedStatement }) {
    const equivalence = equivalenceOf(statement, seedStatement);
    if (equivalence && (await isProof(verifier, header, equivalence, BY_REARRANGING))) return "same-as-seed";
    return (await isProof(verifier, header, statement, FROM_CONTRADICTION)) ? "vacuous" : undefined;
  },
};
