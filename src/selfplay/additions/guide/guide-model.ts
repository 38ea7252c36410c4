/** A chat model that rates how well a conjecture serves an unproved statement. It is never trained. */
import type { Config } from "../../../config/schema.js";
import { excerpt, InputError } from "../../../core/errors.js";
import type { Notify } from "../../../core/notify.js";
import { PromptRefused } from "../../../core/policy.js";
import type { LanguageModel } from "../../../llm/language-model.js";
import { withoutReasoning } from "../../../llm/replies.js";
import { fill } from "../../../llm/templates.js";
import { openFixedModel } from "../../../policy/open-policy.js";

const PROMPT =
  "A prover cannot yet prove this Lean 4 theorem:\n\n```lean4\n{target}\n```\n\n" +
  "It may practise on this one:\n\n```lean4\n{conjecture}\n```\n\n" +
  "Rate the second theorem. Relevance runs from 0 (no help with the first) to 5 (a key step of it). " +
  "Complexity runs from 0 (one plain claim) to 4 (a heap of unrelated claims or cases). End with exactly these lines:\n\n" +
  "Relevance: <number>\nComplexity: <number>\n";

/** From this complexity on, a conjecture scores 0. */
const TOO_COMPLEX = 3;

/** From 0 to 1; nothing if the reply holds no rating. */
export function readRating(reply: string): number | undefined {
  const answer = withoutReasoning(reply);
  const rating = (name: string): number =>
    Number([...answer.matchAll(new RegExp(String.raw`${name}\W{1,6}(\d+(?:\.\d+)?)`, "gi"))].at(-1)?.[1]);
  const [relevance, complexity] = [rating("relevance"), rating("complexity")];
  if (!(relevance <= 5 && complexity <= 4)) return undefined;
  return (relevance / 5) * Math.max(0, 1 - complexity / TOO_COMPLEX);
}

export class GuideModel {
  private constructor(private readonly model: LanguageModel) {}

  static async open({ guide, policy }: Config, notify: Notify): Promise<GuideModel | undefined> {
    const { model, url, keyVariable } = guide;
    if (model === undefined && url === undefined) return undefined;
    if (model === undefined || url === undefined)
      throw new InputError("a guide needs guide.model and guide.url");
    return new GuideModel(await openFixedModel(policy, { model, url, keyVariable, temperature: 0 }, notify));
  }

  connect(signal: AbortSignal): Promise<void> {
    return this.model.load(undefined, signal);
  }

  async rate(conjecture: string, target: string, signal: AbortSignal): Promise<number | undefined> {
    const prompt = {
      api: "chat" as const,
      system: "",
      prompt: fill(PROMPT, { conjecture, target }),
      stop: [],
    };
    const name = `the rating of ${excerpt(conjecture)}`;
    try {
      const [reply] = await this.model.complete(prompt, { samples: 1, randomSeed: 0, signal, name });
      return readRating(reply!.text);
    } catch (error) {
      if (error instanceof PromptRefused) return undefined;
      throw error;
    }
  }

  close(): Promise<void> {
    return this.model.close();
  }
}
