/** Lean's word on a whole file: its holes from our checker, and its errors from the `lean` command itself. */
import { InputError, RunError } from "../core/errors.js";
import type { Position } from "../core/verifier.js";
import { withoutModule } from "../lean/header.js";
import type { Span } from "../lean/tokens.js";
import { fileSetup, type ImportSetup } from "../lean/workspace.js";
import { ProcessEnded } from "../verify/lean-process.js";
import { CheckerProcess } from "../verify/native/checker-process.js";
import { checkerLimits, type NativeOptions } from "../verify/native/native-verifier.js";
import { PlainLean } from "../verify/native/plain-lean.js";
import { type LeanFile, offsetsIn, positionAt } from "./lean-file.js";

/** As in lean-project/StpChecker/GoalStatement.lean. */
export interface StatedGoal {
  signature: string;
  hidden: string[];
  values: [variable: string, equation: string][];
  withheld: string[];
}

/** As in lean-project/StpChecker/Holes.lean. */
export interface Hole<Place = number> {
  start: Place;
  end: Place;
  isTerm: boolean;
  command: Place;
  scope: string[];
  goals: StatedGoal[];
  hasOtherGoals: boolean;
  obstacle?: string;
}

export interface HoleReading<Place = number> {
  holes: Hole<Place>[];
  broken: { start: Place; end: Place }[];
  areOpen: (boolean | null)[];
}

export interface FileError {
  offset: number;
  text: string;
}

/** These bear only on warnings, or may not exist under the file's imports. */
const IDLE_OPTION = /^(weak\.|linter\.|warningAsError$)/;

export class FileChecker {
  /** The file's imports, and the options that it is built with. */
  readonly header: string;
  private checker?: CheckerProcess;

  private constructor(
    private readonly file: LeanFile,
    private readonly local: NativeOptions,
    private readonly setup: ImportSetup,
  ) {
    const options = Object.entries({ autoImplicit: true, ...setup.options })
      .filter(([name]) => !IDLE_OPTION.test(name))
      .map(([name, value]) => `set_option ${name} ${JSON.stringify(value)}`);
    this.header = `${[withoutModule(file.opening), ...options].join("\n")}\n`;
  }

  static async open(file: LeanFile, local: NativeOptions): Promise<FileChecker> {
    return new FileChecker(file, local, await fileSetup(local.workspace, file.path));
  }

  /** `proofs` have taken the place of holes in this version of the file's body. */
  async read(body: string, proofs: readonly Span[]): Promise<HoleReading> {
    const { checker, settings } = this.local;
    const { dynlibs, plugins } = this.setup;
    const own = {
      ...checkerLimits(settings),
      dynlibs,
      plugins,
      compiledTactics: [],
      stepwise: false,
      syntaxCheck: true,
    };
    if (!this.checker?.alive) this.checker = new CheckerProcess(checker.executable, own, this.local);
    const placed = proofs.map(({ start, end }) => ({
      start: positionAt(body, start),
      end: positionAt(body, end),
    }));
    this.checker.request({ findHoles: { header: this.header, text: body, proofs: placed } });
    const loaded = await this.checker.reply(this.timeoutMs);
    if (loaded.verdict === "failed") throw new InputError(`${this.file.path}: ${loaded.message}`);
    const reply = loaded.verdict === "ok" ? await this.checker.reply(this.timeoutMs) : loaded;
    if (reply.verdict !== "ok") throw this.unread(reply.message);
    const { holes, broken, areOpen } = reply.holes as HoleReading<Position>;
    const at = offsetsIn(body);
    const spanOf = ({ start, end }: Record<keyof Span, Position>): Span => ({
      start: at(start),
      end: at(end),
    });
    return {
      holes: holes.map((hole) => ({ ...hole, ...spanOf(hole), command: at(hole.command) })),
      broken: broken.map(spanOf),
      areOpen,
    };
  }

  async errors(body: string): Promise<FileError[]> {
    const { file, local, setup } = this;
    // At `maxErrors` it would stop, and not look at the rest of the file.
    const lean = new PlainLean(local, setup, { ...setup.options, maxErrors: 0 });
    const errors = await lean.allErrors(file.opening + body, this.timeoutMs).catch((error: unknown) => {
      throw error instanceof ProcessEnded ? this.unread(error.message) : error;
    });
    const at = offsetsIn(file.opening + body);
    return errors.map(({ start, text }) => ({ offset: at(start) - file.opening.length, text }));
  }

  async close(): Promise<void> {
    await this.checker?.stop();
  }

  private get timeoutMs(): number {
    return this.local.settings.headerTimeout * 1000;
  }

  private unread(reason: string): RunError {
    return new RunError(
      `Lean did not get through ${this.file.path}, for which it has verify.headerTimeout: ${reason}`,
    );
  }
}
