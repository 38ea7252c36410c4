/** Statements that a run is measured on, and never trained on. */
import pMap from "p-map";
import type { Config } from "../config/schema.js";
import { digestOfList } from "../core/digest.js";
import { InputError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { type Lemma, type Proof, type Theorem, TRIVIAL_LEMMA } from "../core/theorem.js";
import type { StatementCheck, Verifier } from "../core/verifier.js";
import { type DatasetStatement, readEvalFiles } from "../data/statements.js";
import { commandsOf } from "../lean/commands.js";
import { withName } from "../lean/signature.js";
import { statementKey, withoutProof } from "../lean/statement-text.js";
import { wordingKey } from "../lean/wording-key.js";
import { judgeStatement } from "../sampling/judge.js";

/** Whatever its header: the same text under another one gives as much away. */
function textKey({ statement }: Theorem): string {
  return statementKey({ header: "", statement });
}

/** A program's own verifier may give either. */
function typeKeys({ typeKey, canonicalKey }: Partial<StatementCheck>): string[] {
  return [typeKey ?? [], canonicalKey ?? []].flat();
}

/** `where` and `let rec` declare theorems too. */
export function mayHaveHelpers({ proof, lemmas = [] }: Proof): boolean {
  return lemmas.length > 0 || /\bwhere\b|\blet\s+rec\b/.test(proof);
}

export class HeldOut {
  private readonly texts: Set<string>;
  private readonly wordings: Set<string>;
  private readonly classes: Set<string | undefined>;
  private types = new Set<string>();
  /** Many seeds share a lemma, and many statements in a row a header. */
  private readonly lemmas = new Map<string, Promise<boolean>>();
  private latestHeader = { header: "", hasCopy: false };

  constructor(readonly statements: readonly DatasetStatement[] = []) {
    this.texts = new Set(statements.map(textKey));
    this.wordings = new Set(statements.map(({ statement }) => wordingKey(statement)));
    this.classes = new Set(statements.flatMap((statement) => statement.class ?? []));
  }

  static async read(config: Config, notify?: Notify): Promise<HeldOut> {
    return new HeldOut(await readEvalFiles(config, notify));
  }

  get isEmpty(): boolean {
    return this.statements.length === 0;
  }

  /** Changes whenever what is held out may. */
  get digest(): string {
    return digestOfList(this.statements.map((row) => [row.header, row.statement, row.class]));
  }

  /** A slip in `eval.files` should not wait for the end of an iteration to show. */
  async assertUsable(verifier: Verifier): Promise<void> {
    let reason: string | undefined;
    for (const statement of this.statements) {
      const { verdict, message } = await judgeStatement(verifier, statement);
      if (verdict === "ok") return;
      reason ??= `${statement.id}: ${message}`;
    }
    if (reason !== undefined) throw new InputError(`no statement of eval.files elaborates. ${reason}`);
  }

  /** From now on copies are known by their types too, if the verifier gives any. */
  async learnTypes(verifier: Verifier, notify: Notify): Promise<void> {
    if (this.isEmpty) return;
    if (!verifier.lean.givesTypes)
      return notify(
        "Warning: this verifier gives no types, so copies of eval.files are known by their text alone, " +
          'and one with other variable names gets through. verify.kind "native" and "queue" compare types.',
      );
    const check = (statement: Theorem): Promise<StatementCheck> => judgeStatement(verifier, statement);
    const checks = await pMap(this.statements, check, { concurrency: verifier.concurrency });
    this.types = new Set(checks.flatMap(typeKeys));
  }

  /**
   * Without those of the very same text, and their classes. A run's identity rests on what is left,
   * so every other copy is set aside later.
   */
  removedFrom(dataset: readonly DatasetStatement[]): DatasetStatement[] {
    const held = new Set(dataset.filter((statement) => this.has(statement)));
    const classes = new Set([...held].flatMap((statement) => statement.class ?? []));
    return dataset.filter((row) => !held.has(row) && (row.class === undefined || !classes.has(row.class)));
  }

  /** Whether one has this very text. */
  has(theorem: Theorem): boolean {
    return !this.isEmpty && this.texts.has(textKey(theorem));
  }

  hasClass(name: string | undefined): boolean {
    return this.classes.has(name);
  }

  /** Whether this is a copy of one: by its text, or by its type if Lean's `check` of it is given. */
  hasCopy(theorem: Theorem, check: Partial<StatementCheck> = {}): boolean {
    if (this.isEmpty) return false;
    const isByType = typeKeys(check).some((key) => this.types.has(key));
    return isByType || this.has(theorem) || this.wordings.has(wordingKey(theorem.statement));
  }

  /** As `hasCopy`, for a statement that Lean has yet to check. */
  async findsCopy(verifier: Verifier, theorem: Theorem): Promise<boolean> {
    if (this.hasCopy(theorem)) return true;
    return this.types.size > 0 && this.hasCopy(theorem, await judgeStatement(verifier, theorem));
  }

  /** A conjecturer's prompt shows its lemma's statement. */
  async isLemma(verifier: Verifier, header: string, lemma: Lemma): Promise<boolean> {
    if (lemma.name === TRIVIAL_LEMMA.name) return false;
    if (!this.lemmas.has(lemma.statement)) {
      const statement = withName(`${lemma.statement} := by`, "seed_lemma") ?? lemma.statement;
      this.lemmas.set(lemma.statement, this.findsCopy(verifier, { header, statement }));
    }
    return this.lemmas.get(lemma.statement)!;
  }

  /** Every row of a statement carries its header. */
  isInHeader({ header }: Theorem): boolean {
    if (header !== this.latestHeader.header) this.latestHeader = { header, hasCopy: this.isInText(header) };
    return this.latestHeader.hasCopy;
  }

  /** For each accepted proof, whether a helper of it is a copy. `undefined` if Lean would not say, this time. */
  async inHelpers(
    verifier: Verifier,
    theorem: Theorem,
    proofs: readonly Proof[],
  ): Promise<(boolean | undefined)[]> {
    const verdicts = this.types.size > 0 ? await verifier.verify(theorem, proofs) : undefined;
    return proofs.map(({ lemmas = [] }, index) => {
      if (lemmas.some((text) => this.isInText(text))) return true;
      const { verdict = "proved", helperKeys = [] } = verdicts?.[index] ?? {};
      return verdict === "proved" ? helperKeys.some((key) => this.types.has(key)) : undefined;
    });
  }

  /** By its text alone. */
  isInText(commands: string): boolean {
    if (this.isEmpty || !/theorem|lemma|example/.test(commands)) return false;
    return commandsOf(commands).some(
      ({ source, isTheorem }) => isTheorem && this.hasCopy({ header: "", statement: withoutProof(source) }),
    );
  }
}
