/** Proved conjectures that were aimed at a statement which is still unproved. */
import { groupBy } from "../../../core/group-by.js";
import type { Helper } from "../../../core/theorem.js";
import { asHelper } from "../../../lean/signature.js";
import { INHERITED } from "../../../store/inheritance-table.js";
import type { StoredStatement } from "../../../store/statement-table.js";
import type { Context } from "../../context.js";

export interface ProvedStep {
  statementId: number;
  targetId: number;
  /** If it is a goal that a proof of the target left open, the steps that lead to it. */
  opening: string | null;
  /** 1 if the target has not been tried since. */
  isFresh: number;
}

/** An open goal that was dropped as a duplicate is proved by the statement that it repeats. */
const PROVED_TWIN = `SELECT min(twin.id) FROM types CROSS JOIN statements AS twin ON twin.id = types.statement_id
  WHERE opening IS NOT NULL AND types.key = type_key AND twin.proved_in <= @last AND twin.header_id = target.header_id`;

/** By target and oldest first, as they stood when this iteration began. */
export function provedSteps({ run }: Context, iteration: number): Map<number, ProvedStep[]> {
  const steps = run.store.sql.all<ProvedStep>(
    `SELECT step.id AS statementId, target.id AS targetId, opening, NOT EXISTS
       (SELECT 1 FROM attempts WHERE statement_id = target.id AND iteration BETWEEN seeds.iteration + 1 AND @last) AS isFresh
     FROM aims CROSS JOIN conjectures USING (seed_id) LEFT JOIN conjecture_notes USING (seed_id, position)
       CROSS JOIN seeds ON seeds.id = seed_id CROSS JOIN attempts AS failed ON failed.id = attempt_id
       CROSS JOIN statements AS target ON target.id = failed.statement_id
       CROSS JOIN statements AS step ON step.id = coalesce(conjectures.statement_id, (${PROVED_TWIN}))
     WHERE seeds.iteration <= @last AND step.proved_in <= @last AND (target.proved_in IS NULL OR target.proved_in > @last)
     ORDER BY seed_id, conjectures.position`,
    { last: iteration - 1 },
  );
  return groupBy(steps, ({ targetId }) => targetId);
}

/** The dataset statements that this iteration tries, and that had no proof when it began. */
export function targetsOf({ run }: Context, iteration: number): StoredStatement[] {
  return run.store.statements.where(
    `id IN (SELECT statement_id FROM attempts WHERE iteration = @iteration)
     AND +kind = 'dataset' AND (proved_in IS NULL OR proved_in >= @iteration)`,
    { iteration },
  );
}

/** With its shortest proof from before this iteration that needs no helper itself. */
export function helperOf({ run: { store } }: Context, id: number, iteration: number): Helper | undefined {
  const name = `lemma_${id}`;
  const statement = asHelper(store.statements.get(id).statement, name);
  const [shortest] = store.attempts
    .outcomes(id, INHERITED, iteration - 1)
    .flatMap(({ proofs }) => proofs.filter(({ lemmas }) => !lemmas))
    .sort((left, right) => left.proof.length - right.proof.length);
  return statement === undefined || !shortest ? undefined : { name, theorem: statement + shortest.proof };
}
