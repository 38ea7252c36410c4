/** A Lean process that is spoken to in lines, and that cannot outlive the harness. */
import { constants } from "node:os";
import { createInterface } from "node:readline";
import type { Config } from "../config/schema.js";
import { spawnChild, type Child } from "../core/exit-with-parent.js";
import { CRASH_NOTICE } from "../core/verifier.js";
import type { Workspace } from "../lean/workspace.js";
import type { Sandbox } from "./sandbox.js";

/** conda-forge's Lean uses glibc's allocator, whose default caches are too small for it. Other builds ignore this. */
const ALLOCATOR_TUNING = {
  GLIBC_TUNABLES: "glibc.malloc.tcache_count=65535:glibc.malloc.mxfast=0:glibc.malloc.hugetlb=1",
};

const OUTSIDE_SIGNALS = ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"] as const;
const KEPT_STDERR_LENGTH = 2000;

/** What a back end that starts its own Lean processes is given. */
export interface LocalWorkers {
  settings: Config["verify"];
  workers: number;
  workspace: Workspace;
  sandbox: Sandbox;
}

/** The process ended, or was ended, while a reply was due. */
export class ProcessEnded extends Error {
  constructor(
    /** `crashed` is the work of what Lean was running; `killed` came from outside. */
    readonly how: "overdue" | "crashed" | "killed",
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  /** What it means for the proof in hand. With `isOurFault`, a crash is not held against that proof. */
  refusal(isOurFault = false): { verdict: "timeout" | "error" | "failed"; message: string } {
    if (this.how === "overdue") return { verdict: "timeout", message: this.message };
    if (this.how === "killed" || isOurFault) return { verdict: "error", message: this.message };
    return { verdict: "failed", message: `${CRASH_NOTICE} ${this.message}` };
  }
}

export class LeanProcess {
  private readonly process: Child;
  private readonly lines: AsyncIterator<string, undefined>;
  private stderr = "";
  private stopped = false;

  constructor(
    command: readonly string[],
    { workspace, sandbox }: Pick<LocalWorkers, "workspace" | "sandbox">,
  ) {
    this.process = spawnChild([...sandbox.command, ...command], "pipe", {
      cwd: workspace.project,
      env: { ...ALLOCATOR_TUNING, ...workspace.environment },
    });
    const { child } = this.process;
    this.lines = createInterface({ input: child.stdout! })[Symbol.asyncIterator]();
    child.stderr!.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR_LENGTH);
    });
    // A write to a dead process shows as the end of its output.
    child.stdin!.on("error", () => undefined);
    child.on("error", (error) => (this.stderr = error.message)).on("exit", () => (this.stopped = true));
  }

  get alive(): boolean {
    return !this.stopped;
  }

  get pid(): number | undefined {
    return this.process.child.pid;
  }

  send(text: string): void {
    this.process.child.stdin!.write(text);
  }

  /** Sends the text, and ends the input. */
  sendLast(text: string): void {
    this.process.child.stdin!.end(text);
  }

  /** Reads lines until `take` makes a reply of them. Throws `ProcessEnded` if none comes in time. */
  async receive<T>(timeoutMs: number, take: (line: string) => T | undefined): Promise<T> {
    let overdue = false;
    const timer = setTimeout(() => {
      overdue = true;
      void this.stop();
    }, timeoutMs);
    try {
      for (let line = await this.lines.next(); !line.done; line = await this.lines.next()) {
        const reply = take(line.value);
        if (reply !== undefined) return reply;
      }
    } finally {
      clearTimeout(timer);
    }
    const status = await this.process.status;
    if (overdue) throw new ProcessEnded("overdue", status, `no answer from Lean in ${timeoutMs / 1000} s`);
    const killed = OUTSIDE_SIGNALS.some((signal) => status === 128 + constants.signals[signal]);
    const message = `Lean ended with status ${status}. ${this.stderr.trim()}`.trim();
    throw new ProcessEnded(killed ? "killed" : "crashed", status, message);
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.process.stop();
  }
}
