/** The `lean` command's own word on a proof, for the few where the checker cannot be sure of it. */
import { join } from "node:path";
import { fileOf, type Proof, type Theorem } from "../../core/theorem.js";
import { refusal, type Verdict } from "../../core/verifier.js";
import { type NativeLibraries, pluginPaths } from "../../lean/workspace.js";
import { LeanProcess, type LocalWorkers, ProcessEnded } from "../lean-process.js";
import { type LeanMessage, MAX_MESSAGE_LENGTH } from "../repl/session.js";

function errorIn(line: string): LeanMessage | undefined {
  const message = line.startsWith('{"') ? (JSON.parse(line) as LeanMessage) : undefined;
  return message?.severity === "error" ? message : undefined;
}

export class PlainLean extends LeanProcess {
  constructor(local: LocalWorkers, libraries: NativeLibraries) {
    const command = [
      join(local.workspace.toolchain.prefix, "bin", "lean"),
      ...["--stdin", "--json", "-DautoImplicit=false"],
      ...libraries.dynlibs.map((path) => `--load-dynlib=${path}`),
      ...pluginPaths(libraries).map((path) => `--plugin=${path}`),
    ];
    super(command, local);
  }

  /** Nothing if Lean accepts the file that the proof is exported as. The process ends either way. */
  async objection(
    { header, statement }: Theorem,
    proof: Proof,
    timeoutMs: number,
  ): Promise<Verdict | undefined> {
    const file = fileOf({ header, statement }, proof);
    const linesBefore = file.split("\n").length - (statement + proof.proof).split("\n").length;
    this.sendLast(file);
    try {
      const { pos, data } = await this.receive(timeoutMs, errorIn);
      const place = pos.line > linesBefore ? `line ${pos.line - linesBefore}` : "before the theorem";
      return refusal("failed", `${place}: ${data.trim().slice(0, MAX_MESSAGE_LENGTH)}`);
    } catch (error) {
      if (!(error instanceof ProcessEnded)) throw error;
      const { verdict, message } = error.refusal();
      return verdict === "failed" && error.status === 0 ? undefined : refusal(verdict, message);
    } finally {
      await this.stop();
    }
  }
}
