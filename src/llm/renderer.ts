/** The one place where prompts and targets are written, so that sampling and training cannot drift apart. */
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import type { Conjecture, Failure, Seed } from "../core/policy.js";
import { readText } from "../core/text-file.js";
import {
  declarationsOf,
  proofLength,
  type PromptText,
  type Sample,
  type Theorem,
  TRIVIAL_LEMMA,
} from "../core/theorem.js";
import type { Columns } from "../data/shard-formats.js";
import { COLUMNS_WITH_HISTORY, SHARD_COLUMNS, type ShardRow } from "../data/shard-row.js";
import { withDocComment } from "../lean/doc-comment.js";
import { fenced } from "./markdown.js";
import { REPAIR_PROMPTS } from "./repair-prompts.js";
import { proofTarget } from "./targets.js";
import { CONJECTURE_TEMPLATES, fill, lead, loadTemplate, type Template, TEMPLATES } from "./templates.js";

export interface Prompt extends PromptText {
  stop: string[];
}

/** What places a row in its run. */
export type RowTrace = Pick<ShardRow, "id" | "iteration" | "weight">;

interface Options {
  conjectures?: keyof typeof CONJECTURE_TEMPLATES;
  /** Whether conjectures come from another model, which is asked in chat. */
  hasConjecturer?: boolean;
  /** Whether prompts leave out the problem in words. */
  hidesInformal?: boolean;
  /** Shown in place of the header that is checked. */
  header?: string;
  /** Whether samples are repaired, so that rows have a `history`. */
  repairs?: boolean;
}

const NO_SEED = { seed_id: "", seed_statement: "", seed_lemma: "", seed_lemma_statement: "" };

function aimOf(seedProof: string): "easier" | "harder" {
  return seedProof === "" ? "easier" : "harder";
}

/** A section and not a comment, because a header that is read from a `.lean` file loses its comments. */
const NOT_IN_PROMPTS = /^section NotInPrompts$[^]*?^end NotInPrompts$\s*/gm;

/** Without what only Lean needs, such as a table of aliases that would fill a model's context. */
export function headerForPrompts(header: string): string {
  return header.replace(NOT_IN_PROMPTS, "").trim();
}

export class Renderer {
  constructor(
    readonly template: Template = TEMPLATES.stp,
    private readonly options: Options = {},
  ) {}

  static async open({ policy, conjecturer, repair }: Config): Promise<Renderer> {
    const template = await loadTemplate(policy.template);
    const repairs = repair.rounds > 0 && template.api === "chat" && template.answer === "code-block";
    if (repair.rounds > 0 && !repairs && policy.kind !== "builtin")
      throw new InputError(
        `repair.rounds needs a chat model that answers in a code block, and policy.template = "${policy.template}" is not for one`,
      );
    return new Renderer(template, {
      repairs,
      conjectures: conjecturer.template,
      hasConjecturer: conjecturer.model !== undefined,
      hidesInformal: !policy.informal,
      header: policy.header === undefined ? undefined : await readText(policy.header),
    });
  }

  get columns(): Columns<ShardRow> {
    return this.options.repairs ? COLUMNS_WITH_HISTORY : SHARD_COLUMNS;
  }

  get repairs(): boolean {
    return this.options.repairs ?? false;
  }

  /** A separate conjecturer's prompts are never put to the model that is trained. */
  get trainsConjecturer(): boolean {
    return !this.options.hasConjecturer;
  }

  /** Whether a conjecture is asked for in a code block, so that reasoning can come before it. */
  get conjecturesInBlocks(): boolean {
    return this.conjectureTemplate !== CONJECTURE_TEMPLATES.stp;
  }

  /** What the length penalty counts: the whole reply where that is trained on, else the proof. */
  targetLength(sample: Sample): number {
    const reply = this.template.answer === "code-block" ? sample.reply : undefined;
    return proofLength(reply === undefined ? sample : { proof: reply });
  }

  proverPrompt(theorem: Theorem, lemmas: readonly string[] = []): Prompt {
    const { api, system, prompt, answer, docComment } = this.template;
    const informal = (this.options.hidesInformal ? undefined : theorem.informal) ?? "";
    const statement =
      docComment && informal ? withDocComment(theorem.statement, informal) : theorem.statement;
    const text = fill(prompt, {
      header: this.shown(theorem.header),
      informal,
      statement: [...lemmas, statement.trimEnd()].join("\n\n"),
    });
    return { api, system, prompt: text, stop: answer === "continuation" ? ["\n```"] : [] };
  }

  /** The whole conversation: the first prompt, and each reply with what Lean said of it. */
  repairPrompt(theorem: Theorem, failures: readonly Failure[], lemmas: readonly string[] = []): Prompt {
    const first = this.proverPrompt(theorem, lemmas);
    const wording = REPAIR_PROMPTS[this.template.repair ?? "goedel-v2"];
    const turns = failures.flatMap((failure, round) => {
      const code = declarationsOf(theorem.statement, failure);
      return [failure.reply ?? fenced("lean4", code), wording(code, failure.errors, round)];
    });
    return { ...first, history: [first.prompt, ...turns.slice(0, -1)], prompt: turns.at(-1)! };
  }

  conjecturerPrompt({ header, statement, proof, lemma }: Seed): Prompt {
    const wording = this.conjectureTemplate[aimOf(proof)];
    const prompt =
      "withoutLemma" in wording && lemma.name === TRIVIAL_LEMMA.name ? wording.withoutLemma : wording.prompt;
    const values = {
      header: this.shown(header),
      lemma: lemma.statement,
      theorem: (statement + proof).trim(),
    };
    const api = !this.conjecturesInBlocks
      ? "completion"
      : this.options.hasConjecturer
        ? "chat"
        : this.template.api;
    return { api, system: "", prompt: fill(prompt, values), stop: wording.stop };
  }

  proverRow(theorem: Theorem, sample: Sample, trace: RowTrace): ShardRow {
    const { header, statement } = theorem;
    const { proof, lemmas = [], reply } = sample;
    // A continuation cannot go back to write lemmas, so its row has them in the prompt.
    const continues = this.template.answer === "continuation";
    const { api, system, prompt } = this.proverPrompt(theorem, continues ? lemmas : []);
    const target = continues
      ? this.continuation(statement.slice(statement.trimEnd().length) + proof)
      : (reply ?? fenced("lean4", declarationsOf(statement, sample).trim()));
    return {
      prompt,
      target,
      ...trace,
      role: "prover",
      api,
      system,
      header,
      statement,
      proof,
      lemmas,
      ...NO_SEED,
      ...this.noHistory,
    };
  }

  /** The turn in which `reply` put the last failure right, with the accepted text as its answer. */
  correctionRow(theorem: Theorem, failures: readonly Failure[], repaired: Sample, trace: RowTrace): ShardRow {
    const { history, prompt } = this.repairPrompt(theorem, failures);
    const reply = repaired.reply && proofTarget(repaired.reply, theorem, repaired);
    return { ...this.proverRow(theorem, { ...repaired, reply }, trace), history, prompt };
  }

  conjecturerRow(seed: Seed & { id: string }, { statement, reply }: Conjecture, trace: RowTrace): ShardRow {
    const plain = fill(this.conjectureTemplate[aimOf(seed.proof)].target, { conjecture: statement.trim() });
    const { api, system, prompt } = this.conjecturerPrompt(seed);
    return {
      prompt,
      target: (this.conjecturesInBlocks ? reply : undefined) ?? plain,
      ...trace,
      role: "conjecturer",
      api,
      system,
      header: seed.header,
      statement,
      proof: seed.proof,
      lemmas: [],
      seed_id: seed.id,
      seed_statement: seed.statement,
      seed_lemma: seed.lemma.name,
      seed_lemma_statement: seed.lemma.statement,
      ...this.noHistory,
    };
  }

  /** A row that may have been written under another template. A correction has no other wording, and needs the column `history`. */
  reworded(row: ShardRow): ShardRow | undefined {
    if (row.history?.length) return this.repairs ? row : undefined;
    const { id, iteration, weight, header, proof } = row;
    const trace = { id, iteration, weight };
    const reply = row.api === "chat" ? row.target : undefined;
    if (row.role === "prover")
      return this.proverRow(
        { ...row, informal: this.informalIn(row) },
        { ...row, reply: reply && proofTarget(reply, row, row) },
        trace,
      );
    const lemma = { name: row.seed_lemma, statement: row.seed_lemma_statement };
    const seed = { id: row.seed_id, header, statement: row.seed_statement, proof, lemma };
    return this.conjecturerRow(seed, { statement: row.statement, reply }, trace);
  }

  private get noHistory(): Pick<ShardRow, "history"> {
    return this.options.repairs ? { history: [] } : {};
  }

  private get conjectureTemplate(): (typeof CONJECTURE_TEMPLATES)[keyof typeof CONJECTURE_TEMPLATES] {
    const isOwnFormat = this.template === TEMPLATES.stp && !this.options.hasConjecturer;
    return CONJECTURE_TEMPLATES[this.options.conjectures ?? (isOwnFormat ? "stp" : "instruction")];
  }

  /** All that a reply may repeat of a header: the one that is checked, and the one that is shown in its place. */
  repeatable(header: string): string {
    return this.options.header === undefined ? header : `${header}\n${this.options.header}`;
  }

  /** A shard row has the problem in words only in its prompt, where this template or a published one put it. */
  private informalIn(row: ShardRow): string | undefined {
    const places = [this.template, ...Object.values(TEMPLATES)].filter(
      ({ api, docComment, prompt }) => api === row.api && (docComment || prompt.includes("{informal}")),
    );
    for (const template of places) {
      const writer = new Renderer(template, { header: this.options.header });
      const lemmas = template.answer === "continuation" ? row.lemmas : [];
      const [before = "", after] = writer.proverPrompt({ ...row, informal: "\0" }, lemmas).prompt.split("\0");
      const end = after && row.prompt.startsWith(before) ? row.prompt.indexOf(after, before.length) : -1;
      if (end >= 0) return row.prompt.slice(before.length, end);
    }
    return undefined;
  }

  private shown(header: string): string {
    const text = headerForPrompts(this.options.header ?? header);
    return text && `${text}\n\n`;
  }

  private continuation(proof: string): string {
    const start = lead(this.template);
    return (proof.startsWith(start) ? proof.slice(start.length) : proof) + this.template.closing;
  }
}
