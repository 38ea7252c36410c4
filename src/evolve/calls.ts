/** A search's calls. They go one at a time, so that a replay takes the same path and each warms the cache for the next. */
import { deriveSeed } from "../core/random.js";
import type { Answer } from "../llm/ledger/account.js";
import type { Purpose, SearchContext } from "./context.js";
import { SYSTEM } from "./prompts.js";

/** A prompt that overflows a model's context gets an empty reply at no cost, so no budget would end the search. */
const MAX_OVERFLOWS_IN_A_ROW = 12;

/** Ends a search before its caps do. */
export class SearchOver extends Error {
  constructor(readonly ending: "solved" | "context") {
    super(ending);
  }
}

export class Calls {
  count = 0;
  private spent = 0;
  private overflows = 0;

  constructor(private readonly context: Omit<SearchContext<never>, "task" | "emit">) {}

  async ask(purpose: Purpose, prompt: string): Promise<Answer> {
    const { config, models, account, signal } = this.context;
    const model = purpose === "analysis" || purpose === "explore" ? models.strong : models.weak;
    const step = `call ${++this.count}`;
    const seed = deriveSeed(config.run.seed, step);
    if (this.count === 1) account.assertSamePrompt(step, SYSTEM, prompt);
    const answer = await account.ask(model, { step, purpose, system: SYSTEM, prompt, seed, signal });
    this.overflows = answer.text === "" && answer.costSoFar === this.spent ? this.overflows + 1 : 0;
    this.spent = answer.costSoFar;
    if (this.overflows >= MAX_OVERFLOWS_IN_A_ROW) throw new SearchOver("context");
    return answer;
  }
}
