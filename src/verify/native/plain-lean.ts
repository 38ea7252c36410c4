/** The `lean` command's own word on a file, for the few where the checker cannot be sure of it. */
import { join } from "node:path";
import { fileOf, type Proof, type Theorem } from "../../core/theorem.js";
import {
  type LeanError,
  type Position,
  refusal,
  type SnippetCheck,
  uncheckedSnippet,
  type Verdict,
} from "../../core/verifier.js";
import { type LeanOptions, type NativeLibraries, pluginPaths } from "../../lean/workspace.js";
import { LeanProcess, type LocalWorkers, ProcessEnded } from "../lean-process.js";
import { MAX_MESSAGE_LENGTH } from "../repl/session.js";

function errorIn(line: string): LeanError | undefined {
  if (!line.startsWith('{"')) return undefined;
  const { severity, pos, endPos, data } = JSON.parse(line) as {
    severity: string;
    pos: Position;
    endPos: Position | null;
    data: string;
  };
  return severity === "error" ? { start: pos, end: endPos ?? undefined, text: data.trim() } : undefined;
}

/** Each is asked once, and its process then ends. */
export class PlainLean extends LeanProcess {
  constructor(local: LocalWorkers, libraries: NativeLibraries, options: LeanOptions) {
    const command = [
      join(local.workspace.toolchain.prefix, "bin", "lean"),
      ...["--stdin", "--json"],
      ...Object.entries(options).map(([name, value]) => `-D${name}=${value}`),
      ...libraries.dynlibs.map((path) => `--load-dynlib=${path}`),
      ...pluginPaths(libraries).map((path) => `--plugin=${path}`),
    ];
    super(command, local);
  }

  /** Throws `ProcessEnded` unless Lean gets to the end of the file. */
  async allErrors(file: string, timeoutMs: number): Promise<LeanError[]> {
    const errors: LeanError[] = [];
    this.sendLast(file);
    try {
      await this.receive(timeoutMs, (line) => {
        const error = errorIn(line);
        if (error) errors.push(error);
      });
    } catch (error) {
      if (!(error instanceof ProcessEnded) || error.status !== (errors.length > 0 ? 1 : 0)) throw error;
    } finally {
      await this.stop();
    }
    return errors;
  }

  /** Nothing if Lean reports no error. */
  async objectionToFile(file: string, timeoutMs: number): Promise<SnippetCheck | undefined> {
    this.sendLast(file);
    try {
      const error = await this.receive(timeoutMs, errorIn);
      return { ...uncheckedSnippet("failed", ""), messages: [{ severity: "error", ...error }] };
    } catch (error) {
      if (!(error instanceof ProcessEnded)) throw error;
      const { verdict, message } = error.refusal();
      return verdict === "failed" && error.status === 0 ? undefined : uncheckedSnippet(verdict, message);
    } finally {
      await this.stop();
    }
  }

  /** Nothing if Lean accepts the file that the proof is exported as. */
  async objection(
    { header, statement }: Theorem,
    proof: Proof,
    timeoutMs: number,
  ): Promise<Verdict | undefined> {
    const file = fileOf({ header, statement }, proof);
    const linesBefore = file.split("\n").length - (statement + proof.proof).split("\n").length;
    const objection = await this.objectionToFile(file, timeoutMs);
    if (objection === undefined) return undefined;
    const {
      verdict,
      message,
      messages: [error],
    } = objection;
    if (error === undefined) return { verdict, message, premises: [], ms: 0 };
    const place =
      error.start.line > linesBefore ? `line ${error.start.line - linesBefore}` : "before the theorem";
    return refusal("failed", `${place}: ${error.text.slice(0, MAX_MESSAGE_LENGTH)}`);
  }
}
