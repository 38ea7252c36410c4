/** The two ways to spend a problem's calls. Neither returns: each goes on until a call throws `BudgetSpent`. */
import { Random } from "../core/random.js";
import { Archive, type Member } from "./archive.js";
import type { Candidates, Outcome } from "./candidates.js";
import type { Context } from "./context.js";
import { drawIndex } from "./parents.js";
import type { Problem } from "./problems.js";
import type { Request } from "./prompts.js";

export type Strategy = (context: Context, problem: Problem, candidates: Candidates) => Promise<never>;

const PROPOSAL_SHARES = { full: 0.5, diff: 0.3, cross: 0.2 };
const PROPOSALS = Object.keys(PROPOSAL_SHARES) as (keyof typeof PROPOSAL_SHARES)[];

/** First from Lean's errors, then from the judge's objections. Each takes up to `attempts` calls. */
async function repair(candidates: Candidates, first: Outcome, attempts: number): Promise<void> {
  let latest = first;
  for (let attempt = 0; attempt < attempts && latest.kind === "broken"; attempt++) {
    const { statement, error } = latest;
    const outcome = await candidates.propose({ purpose: "compile-repair", statement, error });
    if (outcome.kind !== "junk") latest = outcome;
  }
  if (latest.kind !== "new") return;
  let { statement, objection } = latest.candidate;
  for (let attempt = 0; attempt < attempts && objection !== undefined; attempt++) {
    const outcome = await candidates.propose({ purpose: "semantic-repair", statement, objection });
    if (outcome.kind === "new") ({ statement, objection } = outcome.candidate);
  }
}

/** A cross with nothing to cross with is a full rewrite. */
function proposalFor(archive: Archive, parent: Member, island: readonly Member[], random: Random): Request {
  const { statement, objection } = parent.candidate;
  const purpose = PROPOSALS[drawIndex(Object.values(PROPOSAL_SHARES), random)]!;
  if (purpose !== "cross") return { purpose, statement, objection };
  const inspiration = archive.chooseInspiration(parent, island, random)?.candidate.statement;
  return inspiration
    ? { purpose, statement, objection, inspiration }
    : { purpose: "full", statement, objection };
}

/** FormalEvolve. */
export const evolveStatements: Strategy = async ({ settings, seed }, problem, candidates) => {
  const archive = new Archive(settings);
  let archived = 0;
  const archiveNew = (island?: Member[]): void => {
    for (; archived < candidates.found.length; archived++) archive.add(candidates.found[archived]!, island);
  };

  for (let drawn = 0; drawn < settings.seeds || archive.size === 0; drawn++) {
    const outcome = await candidates.propose({ purpose: "seed" });
    // A seeder that has failed so often is unlikely to succeed unaided.
    if (drawn >= settings.seeds) await repair(candidates, outcome, settings.repairs);
    archiveNew();
  }

  for (let generation = 1; ; generation++) {
    const random = new Random(seed, problem.id, "generation", generation);
    const { parent, island } = archive.chooseParent(random);
    const outcome = await candidates.propose(proposalFor(archive, parent, island, random));
    if (outcome.kind !== "new" && settings.restate) await candidates.restate(parent.candidate, generation);
    await repair(candidates, outcome, settings.repairs);
    archiveNew(island);
    if (generation % settings.migrationInterval === 0) archive.migrate(random);
  }
};

/** The control: the same models and repairs, but every round starts from the problem alone. */
export const sampleAndRepair: Strategy = async ({ settings }, _, candidates) => {
  for (;;) await repair(candidates, await candidates.propose({ purpose: "seed" }), settings.repairs);
};
