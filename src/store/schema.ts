/** The tables of run.db. A change here is a new migration at the end of the list, never an edit. */
import type { Migration } from "../core/sqlite.js";

/** Of formats 1 to 4. */
const NEW_TABLES = [
  `
  CREATE TABLE facts (name TEXT PRIMARY KEY, json TEXT NOT NULL);

  CREATE TABLE headers (id INTEGER PRIMARY KEY, text TEXT NOT NULL UNIQUE);

  -- Dataset statements, and the conjectures that were kept.
  CREATE TABLE statements (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    is_conjecture INTEGER NOT NULL,
    header_id INTEGER NOT NULL REFERENCES headers,
    weight INTEGER NOT NULL,
    status TEXT,        -- ok, bad-statement, bad-header or error; null until Lean has looked
    proved_in INTEGER,  -- the iteration of its first proof
    key TEXT NOT NULL,  -- equal for duplicates
    text TEXT NOT NULL,
    reason TEXT         -- why it was set aside
  );
  CREATE INDEX statements_by_key ON statements (key);
  CREATE INDEX statements_by_progress ON statements (is_conjecture, status, proved_in);

  -- One statement's K samples in one iteration.
  CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    iteration INTEGER NOT NULL,
    statement_id INTEGER NOT NULL REFERENCES statements,
    samples INTEGER,  -- null until they are drawn; once verified, less those lost to a fault
    correct INTEGER,  -- null until they are verified
    UNIQUE (iteration, statement_id)
  );
  CREATE INDEX attempts_by_statement ON attempts (statement_id);

  -- An attempt's distinct samples, in the order in which they were first drawn.
  CREATE TABLE proofs (
    attempt_id INTEGER NOT NULL REFERENCES attempts,
    position INTEGER NOT NULL,
    draws INTEGER NOT NULL,
    verdict TEXT,
    ms REAL,
    text TEXT NOT NULL,
    lemmas TEXT,    -- a JSON list, if it has any
    reply TEXT,     -- the model's whole reply, if it held more than the proof
    premises TEXT,  -- a JSON list, if it is proved
    message TEXT,
    UNIQUE (attempt_id, position)
  );
  CREATE INDEX correct_proofs ON proofs (attempt_id, position) WHERE verdict = 'proved';

  -- A proof of a dataset statement and one lemma: what conjectures are sampled from.
  CREATE TABLE seeds (
    id INTEGER PRIMARY KEY,
    iteration INTEGER NOT NULL,
    attempt_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    lemma TEXT NOT NULL,
    lemma_statement TEXT NOT NULL,
    FOREIGN KEY (attempt_id, position) REFERENCES proofs (attempt_id, position)
  );
  CREATE INDEX seeds_by_iteration ON seeds (iteration);

  -- Every sampled conjecture, with its ancestry.
  CREATE TABLE conjectures (
    seed_id INTEGER NOT NULL REFERENCES seeds,
    position INTEGER NOT NULL,
    fate TEXT,  -- duplicate, ill-formed, error, spare or kept; null until it is known
    statement_id INTEGER REFERENCES statements,  -- if kept
    text TEXT NOT NULL,
    reason TEXT,
    UNIQUE (seed_id, position)
  );

  CREATE TABLE prover_rewards (
    iteration INTEGER NOT NULL,
    attempt_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    weight REAL NOT NULL,
    PRIMARY KEY (iteration, attempt_id, position),
    FOREIGN KEY (attempt_id, position) REFERENCES proofs (attempt_id, position)
  ) WITHOUT ROWID;

  CREATE TABLE conjecturer_rewards (
    iteration INTEGER NOT NULL,
    seed_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    uses_lemma INTEGER NOT NULL,  -- if not, its row names the trivial lemma
    weight REAL NOT NULL,
    PRIMARY KEY (iteration, seed_id, position),
    FOREIGN KEY (seed_id, position) REFERENCES conjectures (seed_id, position)
  ) WITHOUT ROWID;

  -- Statements as float32 vectors, by a digest of their text.
  CREATE TABLE embeddings (key TEXT PRIMARY KEY, vector BLOB NOT NULL);

  -- Finished iterations.
  CREATE TABLE iterations (iteration INTEGER PRIMARY KEY, summary TEXT NOT NULL);
  `,
  `
  -- How each iteration's checkpoint did on a held-out statement, by a digest of it and of the number of samples.
  CREATE TABLE evaluations (
    iteration INTEGER NOT NULL,
    key TEXT NOT NULL,
    samples INTEGER NOT NULL,
    correct INTEGER NOT NULL,
    PRIMARY KEY (iteration, key)
  ) WITHOUT ROWID;

  CREATE INDEX kept_conjectures ON conjectures (statement_id) WHERE statement_id IS NOT NULL;
  `,
  `
  -- The key of a statement's elaborated type, where the verifier gives one.
  CREATE TABLE types (statement_id INTEGER PRIMARY KEY REFERENCES statements, key TEXT NOT NULL);
  CREATE INDEX types_by_key ON types (key);

  -- A negation is a row of statements whose is_conjecture is 2. Null where Lean did not confirm one.
  CREATE TABLE negations (
    statement_id INTEGER PRIMARY KEY REFERENCES statements,
    negation_id INTEGER UNIQUE REFERENCES statements
  );

  -- The seeds that are failed proofs of unproved statements.
  CREATE TABLE aims (seed_id INTEGER PRIMARY KEY REFERENCES seeds, aim TEXT NOT NULL);  -- easier or harvested

  -- What is known of a conjecture besides its fate, which may now also be false, vacuous or restated.
  CREATE TABLE conjecture_notes (
    seed_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    type_key TEXT,
    opening TEXT,  -- if harvested, the steps that lead to it
    score REAL,    -- the guide's
    PRIMARY KEY (seed_id, position),
    FOREIGN KEY (seed_id, position) REFERENCES conjectures (seed_id, position)
  ) WITHOUT ROWID;

  -- The attempts that drew fewer samples than planned, or stopped on their last.
  CREATE TABLE early_stops (
    attempt_id INTEGER PRIMARY KEY REFERENCES attempts,
    planned INTEGER NOT NULL,
    pass_rate REAL NOT NULL  -- an unbiased estimate, which correct / samples is not
  );
  `,
  `
  -- The dataset statements that have a class.
  CREATE TABLE class_members (
    statement_id INTEGER PRIMARY KEY REFERENCES statements,
    class TEXT NOT NULL,
    label TEXT NOT NULL
  );

  -- A stuck statement's variants, each with the proof that it is equivalent, as a JSON list.
  CREATE TABLE restatements (statement_id INTEGER PRIMARY KEY REFERENCES statements, json TEXT NOT NULL);

  -- A variant is a row of statements whose is_conjecture is 3. Their ids are in the order of that list.
  CREATE TABLE variants (
    variant_id INTEGER PRIMARY KEY REFERENCES statements,
    statement_id INTEGER NOT NULL REFERENCES statements
  );
  CREATE INDEX variants_by_statement ON variants (statement_id);

  -- What ledger.db has booked for each statement that was handed to the search.
  CREATE TABLE searches (
    statement_id INTEGER PRIMARY KEY REFERENCES statements,
    cost REAL NOT NULL,
    calls INTEGER NOT NULL,
    is_over INTEGER NOT NULL
  );

  -- The statements whose first proof was no sample of theirs. It is a row of proofs with 0 draws.
  CREATE TABLE rescues (
    statement_id INTEGER PRIMARY KEY REFERENCES statements,
    iteration INTEGER NOT NULL,
    source TEXT NOT NULL  -- variant or search
  );
  `,
];

/** A reader gets the tables of later formats for its own connection, empty. */
function addTables(write: string): Migration {
  const tables = write.replace(/--.*/g, "").match(/CREATE TABLE[^;]+;/g)!;
  return { write, read: tables.join("").replaceAll("CREATE TABLE", "CREATE TEMP TABLE") };
}

const KIND =
  "CASE is_conjecture WHEN 0 THEN 'dataset' WHEN 1 THEN 'conjecture' WHEN 2 THEN 'negation' ELSE 'variant' END";

/**
 * A run goes on as it began: without the additions that it lacked, without classes if it read none,
 * and with every split if it named none. Its digest is of ids and headers that its files no longer give.
 */
const SETTINGS_IN_FULL = `
  UPDATE facts SET json = json_set(json, '$.additions', json_patch(
      '{"refute":false,"screen":false,"easier":false,"harvest":false,"guide":false,"reuseLemmas":false,
        "stopEarly":false,"spaceRevisits":false,"frontier":false,"restate":false,"search":false}',
      coalesce(json -> '$.additions', '{}')))
    WHERE name = 'config';
  UPDATE facts SET json = json_set(json, '$.dataset.classes', json('false'))
    WHERE name = 'config' AND NOT EXISTS (SELECT 1 FROM facts WHERE name = 'readsClasses');
  UPDATE facts SET json = json_insert(json, '$.dataset.split', 'all') WHERE name = 'config';
  DELETE FROM facts WHERE name IN ('readsClasses', 'datasetDigest');`;

const TABLES_OF_5 = addTables(`
  -- A long header that starts as another does. Its text in headers is a digest.
  CREATE TABLE header_ends (
    header_id INTEGER PRIMARY KEY REFERENCES headers,
    base_id INTEGER NOT NULL REFERENCES headers,
    shared INTEGER NOT NULL,  -- the length of that start, in UTF-16 units
    text TEXT NOT NULL        -- the rest
  );

  -- What a dataset says of a statement besides its Lean text.
  CREATE TABLE statement_notes (
    statement_id INTEGER PRIMARY KEY REFERENCES statements,
    informal TEXT,  -- the problem in words
    in_file TEXT    -- what Lean made of it in the file that it was cut from, as JSON
  );

  -- The training target of a conjecture that came with reasoning.
  CREATE TABLE conjecture_replies (
    seed_id INTEGER NOT NULL,
    position INTEGER NOT NULL,
    reply TEXT NOT NULL,
    UNIQUE (seed_id, position)
  );

  -- The accepted proofs whose idle tail was cut. In proofs, each has the text that was left.
  CREATE TABLE cut_tails (attempt_id INTEGER NOT NULL, position INTEGER NOT NULL, PRIMARY KEY (attempt_id, position)) WITHOUT ROWID;

  -- Copies of held-out statements that a run took in before it could tell them. Their proofs are not trained on.
  CREATE TABLE withheld_statements (statement_id INTEGER PRIMARY KEY REFERENCES statements);

  -- Correct proofs that are not trained on, since a helper is held out.
  CREATE TABLE withheld_proofs (attempt_id INTEGER NOT NULL, position INTEGER NOT NULL, PRIMARY KEY (attempt_id, position)) WITHOUT ROWID;
`);

/** statements.is_conjecture becomes `kind`, and conjectures.fate becomes `outcome`. */
const FORMAT_5: Migration = {
  write: `${TABLES_OF_5.write} ${SETTINGS_IN_FULL}
    ALTER TABLE evaluations ADD COLUMN verdicts TEXT NOT NULL DEFAULT '{}';
    ALTER TABLE statements ADD COLUMN kind TEXT NOT NULL DEFAULT 'dataset';
    UPDATE statements SET kind = ${KIND} WHERE is_conjecture > 0;
    DROP INDEX statements_by_progress;
    ALTER TABLE statements DROP COLUMN is_conjecture;
    CREATE INDEX statements_by_progress ON statements (kind, status, proved_in);
    ALTER TABLE conjectures RENAME COLUMN fate TO outcome;
    UPDATE conjectures SET outcome = 'same-as-seed' WHERE outcome = 'restated';`,
  read: `${TABLES_OF_5.read} CREATE TEMP TABLE facts AS SELECT * FROM main.facts; ${SETTINGS_IN_FULL}
    CREATE TEMP VIEW statements AS
      SELECT id, name, header_id, weight, status, proved_in, key, text, reason, ${KIND} AS kind FROM main.statements;
    CREATE TEMP VIEW conjectures AS
      SELECT seed_id, position, iif(fate = 'restated', 'same-as-seed', fate) AS outcome, statement_id, text, reason
      FROM main.conjectures;`,
};

const TABLES_OF_6 = addTables(`
  -- Each first try of a language model as it was written, in the order of rowid.
  CREATE TABLE replies (
    attempt_id INTEGER NOT NULL,
    position INTEGER NOT NULL,  -- of its proof
    prompt TEXT,                -- as JSON; null if it is that of the attempt's reply before it
    text TEXT                   -- null if it is its proof's reply, or else its proof's text
  );
  CREATE INDEX replies_by_proof ON replies (attempt_id, position);

  -- Each of the draws in proofs that an addition gave, and no policy made.
  CREATE TABLE given_proofs (attempt_id INTEGER NOT NULL, position INTEGER NOT NULL);
  CREATE INDEX given_by_attempt ON given_proofs (attempt_id);

  CREATE INDEX seeds_by_attempt ON seeds (attempt_id);

  -- Each sample that answers Lean's errors. Its proof is a row of proofs, whose draws count only first tries.
  CREATE TABLE repairs (
    attempt_id INTEGER NOT NULL,
    number INTEGER NOT NULL,    -- in the order in which the attempt drew them
    round INTEGER NOT NULL,     -- from 1
    parent INTEGER NOT NULL,    -- in round 1 a position in proofs, and later a number in this table
    position INTEGER NOT NULL,  -- of its own proof
    errors TEXT NOT NULL,       -- of the parent, as a JSON list
    reply TEXT,
    UNIQUE (attempt_id, number),
    FOREIGN KEY (attempt_id, position) REFERENCES proofs (attempt_id, position)
  );

  -- The dataset statements whose row named a split.
  CREATE TABLE splits (statement_id INTEGER PRIMARY KEY REFERENCES statements, split TEXT NOT NULL);

  -- The rows that the dataset has gained, until an iteration starts; and then that iteration.
  CREATE TABLE waiting_statements (header_id INTEGER NOT NULL REFERENCES headers, json TEXT NOT NULL);
  CREATE TABLE added_statements (statement_id INTEGER PRIMARY KEY REFERENCES statements, iteration INTEGER NOT NULL);

  -- Each proved statement of the run that this one began from, with proofs that count for nothing until they are checked.
  CREATE TABLE copied_proofs (text_key TEXT NOT NULL, type_key TEXT, json TEXT NOT NULL);
  CREATE INDEX copied_by_text ON copied_proofs (text_key);
  CREATE INDEX copied_by_type ON copied_proofs (type_key);

  -- The statements that were looked up there. What Lean accepted is an attempt and a rescue of iteration -1.
  CREATE TABLE inheritance_checks (statement_id INTEGER PRIMARY KEY REFERENCES statements);
`);

/** A run goes on with the prover's prompts that it began with. Those of `stp` have no place for the problem in words. */
function withoutInformal({ write, read }: Migration): Migration {
  const change = `UPDATE facts SET json = json_insert(json, '$.policy.informal', json('false'))
    WHERE name = 'config' AND json ->> '$.policy.template' <> 'stp';`;
  const ownFacts = "CREATE TEMP TABLE IF NOT EXISTS facts AS SELECT * FROM main.facts;";
  return { write: write + change, read: read + ownFacts + change };
}

const FORMAT_6 = withoutInformal({
  ...TABLES_OF_6,
  write: `${TABLES_OF_6.write} ALTER TABLE evaluations ADD COLUMN repairs TEXT;`,
});

export const MIGRATIONS = [...NEW_TABLES.map(addTables), FORMAT_5, FORMAT_6];
