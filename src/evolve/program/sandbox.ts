/** Runs a model's JavaScript under bubblewrap. Unlike a Lean worker's sandbox, it shows no files and is never optional. */
import { addAbortListener } from "node:events";
import which from "which";
import { GIGABYTE } from "../../config/value-types.js";
import { InputError, RunError } from "../../core/errors.js";
import { spawnChild } from "../../core/exit-with-parent.js";
import { type Interpreter, inspectInterpreter } from "./interpreter.js";
import { oneProcessFilter } from "./one-process.js";

export interface Limits {
  /** In seconds. */
  timeout: number;
  /** In gigabytes. */
  memory: number;
  /** In bytes, of both streams together. */
  maxOutput: number;
}

/** What it printed, if it ended well; else why not, in words for the model. */
export type Execution = { output: string } | { fault: string };

const INSTALL_HINT =
  "Programs run only under bubblewrap. Install it with `apt install bubblewrap` (Debian) or " +
  "`micromamba install -c conda-forge bubblewrap`, on a system that allows user namespaces.";

const PROGRAM = "/program.js";
const MAX_OPEN_FILES = 128;
const SHOWN_ERROR_LENGTH = 2000;
/** Stack frames of Node.js itself would be paid for in every prompt that shows the error. */
const INTERNAL_FRAME = /^(?: {4}at .*\bnode:.*| ?\d+: 0x.*)\n/gm;
const TRIAL_LIMITS: Limits = { timeout: 60, memory: 0.5, maxOutput: 10_000 };

/**
 * RLIMIT_DATA counts the heap, Buffers and the stacks of threads alike. Bubblewrap gets the seccomp filter on
 * descriptor 3, and on 4 the program, which comes in on standard input. The shell reads neither it nor the command.
 */
const LAUNCHER = `ulimit -c 0 && ulimit -n ${MAX_OPEN_FILES} && ulimit -d "$1" && filter=$2 && shift 2 &&
  { printf "$filter" | "$@" 3<&0; } 4<&0`;

const ISOLATION = [
  ...["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session", "--clearenv"],
  ...["--hostname", "sandbox", "--chdir", "/", "--seccomp", "3", "--ro-bind-data", "4", PROGRAM],
];

export class ProgramSandbox {
  private constructor(
    private readonly bubblewrap: string,
    private readonly filter: Uint8Array,
    private readonly interpreter: Interpreter,
  ) {}

  /** Refuses unless a trial program runs in it. */
  static async open(): Promise<ProgramSandbox> {
    const filter = oneProcessFilter();
    const bubblewrap = await which("bwrap", { nothrow: true });
    if (bubblewrap === null) throw new InputError(`bwrap is not on the PATH. ${INSTALL_HINT}`);
    const sandbox = new ProgramSandbox(bubblewrap, filter, await inspectInterpreter());
    const fault = await sandbox.trialFault();
    if (fault !== undefined) throw new InputError(`${bubblewrap} does not work (${fault}). ${INSTALL_HINT}`);
    return sandbox;
  }

  /** Throws where the sandbox itself has stopped working, which says nothing about the program. */
  async run(code: string, limits: Limits, signal?: AbortSignal): Promise<Execution> {
    const execution = await this.execute(code, limits, signal);
    const isSuspect = "fault" in execution && /^(bwrap|stp): /m.test(execution.fault);
    const fault = isSuspect && (await this.trialFault());
    if (fault) throw new RunError(`${this.bubblewrap} has stopped working (${fault}).`);
    return execution;
  }

  private async trialFault(): Promise<string | undefined> {
    const trial = await this.execute("console.log(6 * 7)", TRIAL_LIMITS);
    if ("fault" in trial) return trial.fault;
    return trial.output === "42\n" ? undefined : "a trial program did not run";
  }

  private command({ memory }: Limits): string[] {
    const { mounts, idleBytes } = this.interpreter;
    const bytes = memory * GIGABYTE;
    const escapedFilter = [...this.filter].map((byte) => `\\${byte.toString(8)}`).join("");
    return [
      ...["/bin/sh", "-c", LAUNCHER, "stp", String(Math.ceil((idleBytes + bytes) / 1024)), escapedFilter],
      // The root is a tmpfs. Files in it would be memory that no limit counts.
      ...[this.bubblewrap, ...ISOLATION, ...mounts, "--remount-ro", "/"],
      ...[process.execPath, "--no-addons", `--max-old-space-size=${Math.ceil(bytes / 2 ** 20)}`, PROGRAM],
    ];
  }

  private async execute(code: string, limits: Limits, signal?: AbortSignal): Promise<Execution> {
    signal?.throwIfAborted();
    const { child, status, stop } = spawnChild(this.command(limits), "pipe", { env: {} });
    let breach: string | undefined;
    const end = (reason: string): void => {
      breach ??= reason;
      void stop();
    };
    let printed = 0;
    const [output, errors] = [child.stdout!, child.stderr!].map((stream) => {
      const chunks: Buffer[] = [];
      stream.on("data", (chunk: Buffer) => {
        if ((printed += chunk.length) <= limits.maxOutput) chunks.push(chunk);
        else end(`It printed over the limit of ${limits.maxOutput} bytes.`);
      });
      return chunks;
    }) as [Buffer[], Buffer[]];
    // A sandbox that did not start reads nothing, and says so in its status.
    child.stdin!.on("error", () => undefined).end(code);
    const timer = setTimeout(end, limits.timeout * 1000, `It ran past the limit of ${limits.timeout} s.`);
    const listener = signal && addAbortListener(signal, () => void stop());
    const exitCode = await status;
    clearTimeout(timer);
    listener?.[Symbol.dispose]();
    signal?.throwIfAborted();
    if (breach !== undefined) return { fault: breach };
    if (exitCode === 0) return { output: Buffer.concat(output).toString() };
    const reason = Buffer.concat(errors).toString().replace(INTERNAL_FRAME, "").slice(0, SHOWN_ERROR_LENGTH);
    return { fault: `It ended with status ${exitCode}.\n${reason}`.trim() };
  }
}
