/** What each addition did in the runs of `default`. Such counts vary far less than a pass rate without the addition does. */
import type { Comparison } from "../src/compare/comparison.js";
import { sum } from "../src/core/format.js";
import { storedConfig } from "../src/selfplay/settings.js";
import type { RunFolder } from "../src/store/run-folder.js";
import { meanCell, readDefaultRuns } from "./default-runs.js";
import { markdownTable } from "./markdown-table.js";

/** The query gives a number for one iteration. */
type Effect = [addition: string, title: string, query: string];

const ATTEMPTS = "attempts JOIN statements ON statements.id = statement_id WHERE iteration = ?";

function dropped(condition: string): string {
  return `SELECT count(*) FROM conjectures LEFT JOIN conjecture_notes USING (seed_id, position)
    JOIN seeds ON seeds.id = seed_id
    WHERE iteration = ? AND ${condition}`;
}

/** The dataset statements whose first proofs all meet the condition. */
function provedOnlyBy(condition: string): string {
  return `SELECT count(*) FROM ${ATTEMPTS} AND kind = 'dataset' AND proved_in = iteration
    AND (SELECT min(${condition}) FROM proofs WHERE attempt_id = attempts.id AND verdict = 'proved')`;
}

const IS_GIVEN = "position IN (SELECT position FROM given_proofs WHERE attempt_id = attempts.id)";
const HARVESTED = "SELECT statement_id FROM conjectures JOIN aims USING (seed_id) WHERE aim = 'harvested'";

const EFFECTS: Effect[] = [
  [
    "stopEarly",
    "Samples saved",
    `SELECT total(planned - samples) FROM early_stops JOIN attempts ON id = attempt_id WHERE iteration = ?`,
  ],
  [
    "refute",
    "Statements refuted",
    `SELECT count(*) FROM statements WHERE kind = 'negation' AND proved_in = ?`,
  ],
  ["refute", "Conjectures dropped as false", dropped("outcome = 'false'")],
  ["refute", "Samples of negations", `SELECT total(samples) FROM ${ATTEMPTS} AND kind = 'negation'`],
  [
    "screen",
    "Conjectures dropped",
    dropped("(outcome IN ('vacuous', 'same-as-seed') OR outcome = 'duplicate' AND type_key NOT NULL)"),
  ],
  ["harvest", "Statements first proved with a harvested goal", provedOnlyBy(IS_GIVEN)],
  [
    "harvest",
    "Samples of harvested goals",
    `SELECT total(samples) FROM ${ATTEMPTS} AND statement_id IN (${HARVESTED})`,
  ],
  [
    "reuseLemmas",
    "Statements first proved with an offered lemma",
    provedOnlyBy(`lemmas NOT NULL AND NOT ${IS_GIVEN}`),
  ],
];

/** Within the budget, as the curve counts it. Nothing for an addition that is off. */
function effectsOf(run: RunFolder, shares: number[]): (number | undefined)[] {
  const { additions } = storedConfig(run);
  return EFFECTS.map(([addition, , query]) =>
    additions[addition]
      ? sum(shares.map((share, iteration) => share * run.store.sql.column<number>(query, iteration)[0]!))
      : undefined,
  );
}

export async function additionTable(comparison: Comparison, folder: string): Promise<string[]> {
  const runs = await readDefaultRuns(comparison, folder, effectsOf);
  if (runs.length === 0) return [];
  const rows = EFFECTS.flatMap(([addition, title], index) => {
    const values = runs.flatMap((effects) => effects[index] ?? []);
    return values.length > 0 ? [[`\`${addition}\``, title, meanCell(sum(values), values.length)]] : [];
  });
  return ["The additions of `default`:", markdownTable(["Addition", "Figure", "Mean over the seeds"], rows)];
}
