/** Statements that a run is measured on, and never trained on. */
import pMap from "p-map";
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import type { Theorem } from "../core/theorem.js";
import type { Verifier } from "../core/verifier.js";
import { type DatasetStatement, readEvalFiles } from "../data/statements.js";
import { statementKey } from "../lean/statement-text.js";
import { judgeStatement } from "../sampling/judge.js";

/** Whatever its header: the same text under another one gives as much away. */
function keyOf({ statement }: Theorem): string {
  return statementKey({ header: "", statement });
}

export class HeldOut {
  private readonly keys: Set<string>;
  private types = new Set<string | undefined>();

  constructor(readonly statements: readonly DatasetStatement[] = []) {
    this.keys = new Set(statements.map(keyOf));
  }

  static async read(config: Config, notify?: Notify): Promise<HeldOut> {
    return new HeldOut(await readEvalFiles(config, notify));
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

  /** From now on `hasType` knows them, if the verifier gives types. */
  async learnTypes(verifier: Verifier): Promise<void> {
    if (!verifier.lean.givesTypes) return;
    const typeOf = async (statement: Theorem): Promise<string | undefined> =>
      (await judgeStatement(verifier, statement)).typeKey;
    this.types = new Set(await pMap(this.statements, typeOf, { concurrency: verifier.concurrency }));
  }

  /** A held-out statement takes its class with it, since the other members are the same problem. */
  removedFrom(dataset: readonly DatasetStatement[]): DatasetStatement[] {
    const held = new Set(dataset.filter((statement) => this.has(statement)));
    const classes = new Set([...held].flatMap((statement) => statement.class ?? []));
    return dataset.filter((row) => !held.has(row) && (row.class === undefined || !classes.has(row.class)));
  }

  hasType(key: string | undefined): boolean {
    return key !== undefined && this.types.has(key);
  }

  has(theorem: Theorem): boolean {
    return this.keys.size > 0 && this.keys.has(keyOf(theorem));
  }
}
