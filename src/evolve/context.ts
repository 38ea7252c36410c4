/** What a search is given, and what it tells its caller. */
import type { Config } from "../config/schema.js";
import type { Account, Answer } from "../llm/ledger/account.js";
import type { SearchModels } from "./models.js";
import type { Attempt } from "./prompts.js";
import type { Candidate, Task } from "./task.js";

export type Purpose = "cold start" | "weak only" | "analysis" | "explore" | "trial" | "refine";

export interface Progress<Solution> {
  purpose: Purpose;
  answer: Answer;
  /** Missing where the reply was not meant to hold a solution. */
  attempt?: Attempt;
  best?: Candidate<Solution>;
}

export interface SearchContext<Solution> {
  config: Config;
  task: Task<Solution>;
  models: SearchModels;
  account: Account;
  signal: AbortSignal;
  /** After each call. */
  emit?: (progress: Progress<Solution>) => Promise<void>;
}
