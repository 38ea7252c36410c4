/** The acceptance rules, as far as plain Lean commands can keep them. It serves `repl` and `kimina` alike. */
import type { Config } from "../../config/schema.js";
import { InputError, RunError } from "../../core/errors.js";
import { declarationsOf, type Lemma, type Proof, type Theorem } from "../../core/theorem.js";
import {
  type LeanError,
  type LeanIdentity,
  refusal,
  type StatementCheck,
  type Verdict,
  type Verifier,
} from "../../core/verifier.js";
import { splitImports } from "../../lean/header.js";
import { maskSource } from "../../lean/source.js";
import { endsBeforeProof } from "../../lean/statement-text.js";
import { allowsNative, checkAxioms, printAxioms, printType, sameType } from "./audit.js";
import {
  type Declaration,
  readDeclaration,
  SINGLE_COMMAND_MACRO,
  singleCommandCheck,
} from "./declaration.js";
import { type LemmaCommand, readLemmas } from "./lemma-commands.js";
import { lemmaCandidates, lemmasIn, lookUpCommands } from "./lemma-lookup.js";
import {
  type CpuClock,
  errorsIn,
  firstError,
  printedIn,
  Refused,
  runCleanly,
  type Script,
  type Session,
  type SessionSource,
} from "./session.js";

/** A header that has elaborated. */
interface Scope {
  session: Session;
  header: Script;
}

/** A statement that has elaborated. */
interface Claim extends Scope {
  statement: string;
  admitted: Declaration;
}

type Setback = StatementCheck & { verdict: Exclude<StatementCheck["verdict"], "ok"> };

function asRefusal(error: unknown): Refused {
  if (error instanceof Refused) return error;
  throw error;
}

function setback(error: unknown, stage: "bad-header" | "bad-statement"): Setback {
  const { verdict, message } = asRefusal(error);
  return { verdict: verdict === "error" ? "error" : stage, message };
}

export class ReplVerifier implements Verifier {
  readonly lean: LeanIdentity;
  readonly concurrency: number;

  constructor(
    private readonly source: SessionSource,
    private readonly settings: Config["verify"],
  ) {
    this.lean = source.lean;
    this.concurrency = source.concurrency;
  }

  verify(theorem: Theorem, proofs: readonly Proof[]): Promise<Verdict[]> {
    return this.source.withSession(theorem.header, async (session) => {
      const claim = await this.open(session, theorem);
      if ("verdict" in claim) return proofs.map(() => refusal(claim.verdict, claim.message));
      const verdicts: Verdict[] = [];
      for (const proof of proofs) verdicts.push(await this.judge(claim, proof));
      return verdicts;
    });
  }

  checkStatement(theorem: Theorem): Promise<StatementCheck> {
    return this.source.withSession(theorem.header, async (session) => {
      const claim = await this.open(session, theorem);
      if ("verdict" in claim) return claim;
      const { text, name } = claim.admitted;
      return this.ask(claim, text, `#check @${name}`).then(
        ([printed = ""]) => ({ verdict: "ok", message: printed.replace(/^[^]*? :\s+/, "") }),
        (error: unknown) => setback(error, "bad-statement"),
      );
    });
  }

  listErrors({ header, statement }: Theorem, proof: Proof): Promise<LeanError[]> {
    return this.source.withSession(header, async (session) => {
      try {
        // For their refusals alone. The text runs as it was written, so that the places are its own.
        this.read(statement + proof.proof);
        readLemmas(proof.lemmas ?? [], allowsNative(this.settings.axioms));
        const script: Script = [
          ...(await this.openHeader(session, header)).header,
          declarationsOf(statement, proof),
        ];
        return errorsIn(await session(script, this.settings.timeout, {}));
      } catch (error) {
        asRefusal(error);
        return [];
      }
    });
  }

  describeLemmas(header: string, names: readonly string[]): Promise<Lemma[]> {
    return this.source.withSession(header, async (session) => {
      try {
        return await this.lookUp(await this.openHeader(session, header), names);
      } catch (error) {
        throw new RunError(`Lean could not print lemmas: ${asRefusal(error).message}`);
      }
    });
  }

  extract(): Promise<never> {
    return Promise.reject(new InputError('extracting a library needs verify.kind = "native"'));
  }

  close(): Promise<void> {
    return this.source.close();
  }

  /** Our own requests get the header's time limit: listing axioms can walk through a whole library. */
  private ask({ session, header }: Scope, ...texts: string[]): Promise<string[]> {
    return runCleanly(session, [...header, ...texts], this.settings.headerTimeout);
  }

  private runTimed({ session, header }: Scope, texts: string[], clock: CpuClock = {}): Promise<string[]> {
    return runCleanly(session, [...header, ...texts], this.settings.timeout, clock);
  }

  private async open(session: Session, { header, statement }: Theorem): Promise<Claim | Setback> {
    const scope = await this.openHeader(session, header).catch((error) => setback(error, "bad-header"));
    if ("verdict" in scope) return scope;
    return this.openStatement(scope, statement).catch((error) => setback(error, "bad-statement"));
  }

  private async openHeader(session: Session, text: string): Promise<Scope> {
    const { headerTimeout } = this.settings;
    const split = splitImports(text);
    const imports = split.imports.trim() || "import Init";
    // A REPL answers a missing import with no message, and an environment that lacks even `True`.
    if (firstError(await session([imports, "example : True := True.intro"], headerTimeout)) !== undefined)
      throw new Refused("failed", `an import was not found, among: ${imports}`);
    if (/#exit\b/.test(maskSource(split.body)))
      throw new Refused("failed", "a header cannot contain `#exit`");
    // Older versions of Lean lack the kernel's option, so it is reset only where it may have been set.
    const kernel = text.includes("skipKernelTC") ? "set_option debug.skipKernelTC false\n" : "";
    // The other reset is for the `sorry` that a statement is tried with.
    const resets = `${kernel}set_option warningAsError false`;
    const hasBody = maskSource(split.body).trim() !== "";
    const importLines = text.slice(0, text.length - split.body.length).replace(/[^\n]/g, "");
    const body = hasBody ? [importLines + split.body] : [];
    const opening: Script = [imports, "set_option autoImplicit false", ...body];
    await runCleanly(session, opening, headerTimeout);
    const header: Script = [...opening, resets];
    return { session, header };
  }

  /** `before` is what the command follows. A scope among that may bring notation. */
  private async assertSingleCommand(
    { session, header }: Scope,
    { text }: LemmaCommand,
    before: readonly LemmaCommand[] = [],
  ): Promise<void> {
    const context = before.slice(0, before.findLastIndex(({ name }) => name === undefined) + 1);
    const script: Script = [
      ...header,
      SINGLE_COMMAND_MACRO,
      ...context.map((command) => command.text),
      singleCommandCheck(text),
    ];
    if (firstError(await session(script, this.settings.headerTimeout)) !== undefined)
      throw new Refused("forbidden", "only one command is allowed, and no code");
  }

  private async openStatement(scope: Scope, statement: string): Promise<Claim> {
    if (!endsBeforeProof(statement)) throw new Refused("failed", "a statement must end in `:=` or `:= by`");
    // On a line of its own, past any comment, and indented further than the statement can be.
    const indent = statement.split("\n").reduce((widest, line) => Math.max(widest, line.length), 0);
    const admitted = this.read(`${statement}\n${" ".repeat(indent)}sorry`);
    await this.runTimed(scope, [admitted.text]);
    await this.assertSingleCommand(scope, admitted);
    const type = (await this.ask(scope, admitted.text, printType(admitted.name))).join("\n");
    if (/(?<![\w.])sorry(Ax)?(?![\w'])/.test(maskSource(type)))
      throw new Refused("failed", "the statement contains `sorry`");
    await this.runTimed(scope, [admitted.twin.text]);
    return { ...scope, statement, admitted };
  }

  private read(text: string): Declaration {
    return readDeclaration(text, allowsNative(this.settings.axioms));
  }

  private async judge(claim: Claim, { proof, lemmas = [] }: Proof): Promise<Verdict> {
    const start = performance.now();
    const clock: CpuClock = {};
    try {
      const own = this.read(claim.statement + proof);
      const commands = [...readLemmas(lemmas, allowsNative(this.settings.axioms)), own];
      const text = commands.map((command) => command.text).join("\n\n");
      const { twin, name } = claim.admitted;
      // The twin comes first, so that no lemma can change what it means.
      const texts = [twin.text, text];
      await this.runTimed(claim, texts, clock);
      const ms = (clock.ms ??= performance.now() - start);
      for (const [index, command] of commands.entries())
        await this.assertSingleCommand(claim, command, commands.slice(0, index));
      const audit = [
        sameType(twin.name, name),
        ...commands.flatMap((command) => (command.name === undefined ? [] : [printAxioms(command.name)])),
      ];
      const script: Script = [...claim.header, ...texts, audit.join("\n")];
      const reports = await claim.session(script, this.settings.headerTimeout);
      if (firstError(reports) !== undefined)
        throw new Refused("forbidden", "the proved type is not the statement's type");
      checkAxioms(printedIn(reports), this.settings.axioms);
      const premises = await this.lookUp(claim, lemmaCandidates([...lemmas, proof].join("\n")));
      return { verdict: "proved", message: "", premises: [...new Set(premises.map(({ name }) => name))], ms };
    } catch (error) {
      const { verdict, message } = asRefusal(error);
      return refusal(verdict, message, clock.ms ?? performance.now() - start);
    }
  }

  private async lookUp({ session, header }: Scope, names: readonly string[]): Promise<Lemma[]> {
    if (names.length === 0) return [];
    return lemmasIn(
      await session([...header, lookUpCommands(names)], this.settings.headerTimeout),
      names.length,
    );
  }
}
