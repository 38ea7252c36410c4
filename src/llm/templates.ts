/** How each prover expects to be asked. The wording is what its makers trained it on, and must not change. */
import { existsSync } from "node:fs";
import { z } from "zod";
import { TEMPLATE_NAMES } from "../config/model-settings.js";
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import { readToml } from "../core/text-file.js";
import { parseRow } from "../data/rows.js";

/** For a template that names no limit. A reply with a code block may reason first. */
export const USUAL_TOKENS = { continuation: 2048, "code-block": 8192 };

const templateSchema = z
  .strictObject({
    api: z.enum(["completion", "chat"]),
    system: z.string().default(""),
    prompt: z.string().includes("{statement}"),
    /** Whether `{statement}` has the problem in words as its doc comment. `{informal}` is that text by itself. */
    docComment: z.boolean().optional(),
    /** `continuation` goes on from the statement; `code-block` restates it in the reply's last fence. */
    answer: z.enum(["continuation", "code-block"]),
    /** What a training target has after a continuation. */
    closing: z.string().default(""),
    /** Whose wording tells the model of Lean's errors. Unset: `goedel-v2`. */
    repair: z.enum(["goedel-v2", "kimina"]).optional(),
    /** What a sample gets unless `policy.maxTokens` is set. */
    maxTokens: z.int().min(1).optional(),
  })
  .refine(
    ({ answer, prompt }) => answer === "code-block" || prompt.trimEnd().endsWith("{statement}"),
    'a "continuation" prompt must end with {statement}',
  );

export type Template = z.infer<typeof templateSchema>;

export const OPENING = "Complete the following Lean 4 code:\n\n```lean4\n{header}";

const WITH_SORRY = `${OPENING}{statement}\n  sorry\n\`\`\``;

const PLAN =
  "Before producing the Lean 4 code to formally prove the given theorem, provide a detailed proof plan outlining the main proof steps and strategies.\n" +
  "The plan should highlight key ideas, intermediate lemmas, and proof structures that will guide the construction of the final formal proof.";

const CONTINUATION = { api: "completion", answer: "continuation", system: "", closing: "" } as const;
const DEEPSEEK_CONTINUATION = { ...CONTINUATION, docComment: true, closing: "\n```" };
const CODE_BLOCK = { api: "chat", answer: "code-block", system: "", closing: "", docComment: true } as const;

export const TEMPLATES: Record<(typeof TEMPLATE_NAMES)[number], Template> = {
  stp: { ...CONTINUATION, prompt: `${OPENING}{statement}` },
  "deepseek-v1.5": { ...DEEPSEEK_CONTINUATION, prompt: `${OPENING}{statement}\n` },
  "deepseek-v1.5-cot": {
    ...DEEPSEEK_CONTINUATION,
    prompt:
      "Complete the following Lean 4 code with explanatory comments preceding each line of code:\n\n```lean4\n{header}{statement}\n",
  },
  "deepseek-v2": { ...CODE_BLOCK, prompt: `${WITH_SORRY}\n\n${PLAN}` },
  "deepseek-v2-non-cot": { ...CODE_BLOCK, prompt: WITH_SORRY },
  "goedel-v2": { ...CODE_BLOCK, maxTokens: 32_768, prompt: `${OPENING}{statement} sorry\`\`\`\n\n${PLAN}` },
  kimina: {
    ...CODE_BLOCK,
    maxTokens: 32_768,
    repair: "kimina",
    system: "You are an expert in mathematics and Lean 4.",
    prompt:
      "Think about and solve the following problem step by step in Lean 4.\n# Problem:{informal}\n# Formal statement:\n```lean4\n{header}{statement}\n```\n",
  },
  "kimina-rl": {
    ...CODE_BLOCK,
    docComment: false,
    maxTokens: 24_576,
    repair: "kimina",
    system: "You are an expert in mathematics and proving theorems in Lean 4.",
    prompt:
      "Think about and solve the following problems step by step in Lean 4.\n\n# Problem:\n{informal}\n\n# Formal Statement:\n```lean4\n{header}{statement}\n```\n",
  },
};

const STATE_A_HARDER_ONE =
  "Here is a Lean 4 theorem with its proof:\n\n```lean4\n{header}{theorem}\n```\n\n" +
  "State one new theorem that is true, related to this one, and a little harder.";
const ANSWER_IN_A_BLOCK = "Give only the statement, ending in `:= by`, in a lean4 code block.\n";
const CODE_BLOCK_TARGET = { target: "```lean4\n{conjecture}\n```", stop: [] };

/** The first is the only one that STP's own model knows. */
export const CONJECTURE_TEMPLATES = {
  stp: {
    harder: {
      prompt: `${OPENING}<lemma>\n{lemma}\n<easy theorem>\n{theorem}\n<hard theorem>`,
      target: "\n{conjecture}\n</hard theorem>",
      stop: ["</hard theorem>"],
    },
    easier: {
      prompt: `${OPENING}<hard theorem>\n{theorem}\n</hard theorem>\n<easy theorem>`,
      target: "\n{conjecture}\n</easy theorem>",
      stop: ["</easy theorem>"],
    },
  },
  instruction: {
    harder: {
      prompt: `${STATE_A_HARDER_ONE} Its proof should use this lemma:\n\n\`\`\`lean4\n{lemma}\n\`\`\`\n\n${ANSWER_IN_A_BLOCK}`,
      /** Only STP's model knows that the trivial lemma means none. */
      withoutLemma: `${STATE_A_HARDER_ONE} ${ANSWER_IN_A_BLOCK}`,
      ...CODE_BLOCK_TARGET,
    },
    easier: {
      prompt:
        "Here is a Lean 4 theorem that has no proof yet:\n\n```lean4\n{header}{theorem}\n```\n\n" +
        `State one new theorem that is true, simple, easier, and a step toward this one. ${ANSWER_IN_A_BLOCK}`,
      ...CODE_BLOCK_TARGET,
    },
  },
};

export async function loadTemplate(nameOrPath: string): Promise<Template> {
  const name = TEMPLATE_NAMES.find((known) => known === nameOrPath);
  if (name) return TEMPLATES[name];
  if (!existsSync(nameOrPath))
    throw new InputError(
      `policy.template: ${nameOrPath} is neither a file nor one of ${TEMPLATE_NAMES.join(", ")}`,
    );
  return parseRow({ place: nameOrPath, fields: await readToml(nameOrPath) }, templateSchema);
}

/** The most tokens in one sample, before it is fitted to the model's context. */
export async function sampleTokens({ maxTokens, template }: Config["policy"]): Promise<number> {
  const { answer, maxTokens: own } = await loadTemplate(template);
  return maxTokens ?? own ?? USUAL_TOKENS[answer];
}

/** In one pass, so that a value which looks like a placeholder stays as it is. */
export function fill(text: string, values: Record<string, string>): string {
  return text.replace(/\{(\w+)\}/g, (whole, name: string) =>
    Object.hasOwn(values, name) ? values[name]! : whole,
  );
}

/** What a continuation prompt has after the statement, and so the start of every proof. */
export function lead({ prompt }: Template): string {
  return prompt.slice(prompt.trimEnd().length);
}
