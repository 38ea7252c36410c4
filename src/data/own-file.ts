/** Holds each statement that was cut from a Lean file to what Lean makes of it there. */
import pMap from "p-map";
import { RunError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import type { Theorem } from "../core/theorem.js";
import type { StatementCheck, TheoremInFile, Verifier } from "../core/verifier.js";
import { type FileTheorem, isUnproved } from "../lean/blocks.js";
import { commandsOf, countLines } from "../lean/commands.js";
import { FileHeaders } from "../lean/file-headers.js";
import { withoutProof } from "../lean/statement-text.js";
import { openAnswer } from "./open-answers.js";
import type { Origin, SourceFile } from "./source-file.js";

/** With neither, the statement rests on `sorry`. */
export type InFile = Pick<TheoremInFile, "meaning" | "error">;

export interface CutStatement extends Theorem {
  origin?: Origin;
  /** Once Lean has read its `origin`. */
  inFile?: InFile;
}

interface ReadFile {
  headers: FileHeaders;
  inFile: (theorem: FileTheorem) => InFile;
}

/** Lean's check of a statement, unless it waits for an answer or means something else in its file. */
export async function checkAsRead(verifier: Verifier, theorem: CutStatement): Promise<StatementCheck> {
  const refused = (message: string): StatementCheck => ({ verdict: "bad-statement", message });
  const { inFile } = theorem;
  // Lean alone would admit a statement about a `sorry` definition, and then refuse every proof of it.
  const unanswered = openAnswer(theorem);
  if (unanswered) return refused(unanswered);
  if (inFile && (inFile.meaning ?? inFile.error) === undefined)
    return refused("the statement rests on a failed proof in its file, or on `sorry`");
  const check = await verifier.checkStatement(theorem);
  if (!inFile || check.verdict !== "ok") return check;
  if (inFile.error !== undefined) return refused(`in its own file, it does not elaborate: ${inFile.error}`);
  if (inFile.meaning === check.meaning) return check;
  return refused(
    "in its own file, it has another type or rests on other definitions; " +
      "put the file's uncommon commands before its first theorem",
  );
}

/** From this many statements on, the wait is worth a word. */
const MANY = 200;

export class OwnFiles {
  private readonly files = new WeakMap<SourceFile, Promise<ReadFile>>();

  /** `isHeldOut` names the theorems that no header may hold. */
  constructor(
    private readonly verifier: Verifier,
    private readonly isHeldOut?: (theorem: Theorem) => Promise<boolean>,
  ) {}

  /** The statement with `inFile`, and with a header under which it means the same, if one is found. */
  readonly confirm = async <T extends CutStatement>(given: T): Promise<T> => {
    const { origin } = given;
    if (!origin || !this.verifier.readFile) return given;
    const { file, theorem } = origin;
    if (!this.files.has(file)) this.files.set(file, this.read(file));
    const { headers, inFile } = await this.files.get(file)!;
    const tried = new Map<string, T>();
    for (const own of headers.choices(theorem)) {
      if (tried.has(own)) continue;
      const header = file.complete(own);
      // Equal headers stay one string.
      const statement = { ...given, ...(header !== given.header && { header }), inFile: inFile(theorem) };
      if (statement.inFile.meaning === undefined) return statement;
      const check = await this.verifier.checkStatement(statement);
      if (check.verdict === "error" || check.meaning === statement.inFile.meaning) return statement;
      tried.set(own, statement);
    }
    return [...tried.values()][0]!;
  };

  confirmAll<T extends CutStatement>(statements: readonly T[], notify?: Notify): Promise<T[]> {
    const count = statements.filter(({ origin }) => origin).length;
    if (count > 0 && !this.verifier.readFile)
      notify?.(
        `Warning: this verifier cannot hold ${count} statements to the Lean files that they were cut from. ` +
          'Run `stp statements --check` with verify.kind "native", and use its rows that are ok.',
      );
    else if (count >= MANY) notify?.(`Lean is reading the files that ${count} statements were cut from.`);
    return pMap(statements, this.confirm, { concurrency: 2 * this.verifier.concurrency });
  }

  private async read({ text, blocks, complete }: SourceFile): Promise<ReadFile> {
    const whole = complete(text);
    const added = countLines(whole) - countLines(text);
    const all = blocks.flatMap(({ theorems }) => theorems);
    // No header holds an example, or the last theorem.
    const proved = all
      .slice(0, -1)
      .filter((theorem) => theorem.keyword !== "example" && !isUnproved(theorem));
    const ofUser = commandsOf(whole).filter(
      ({ isTheorem, line }) => isTheorem && line - added < all[0]!.line,
    );
    const lines = [...ofUser.map(({ line }) => line), ...proved.map(({ line }) => line + added)];
    const { verdict, message, theorems } = await this.verifier.readFile!(whole, lines);
    if (verdict === "error") throw new RunError(`the verifier keeps failing: ${message}`);
    const byLine = new Map(theorems.map((theorem) => [theorem.line - added, theorem]));
    const inFile = ({ line }: FileTheorem): InFile => {
      const { meaning, error } = byLine.get(line) ?? {
        error: message || `no theorem starts on line ${line}`,
      };
      return { meaning, error };
    };
    const barred = new Set(proved.filter(({ line }) => !byLine.get(line)?.isProved));
    const headers = new FileHeaders(blocks, (theorem) => barred.has(theorem));
    if (!this.isHeldOut) return { headers, inFile };
    for (const theorem of proved) {
      const cut = { header: complete(headers.of(theorem)), statement: withoutProof(theorem.source) };
      if (await this.isHeldOut(cut)) barred.add(theorem);
    }
    return { headers: new FileHeaders(blocks, (theorem) => barred.has(theorem)), inFile };
  }
}
