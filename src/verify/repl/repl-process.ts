/** One process of leanprover-community/repl. */
import { memoryLimitBytes } from "../../config/schema.js";
import { maskSource } from "../../lean/source.js";
import { LeanProcess, type LocalWorkers, ProcessEnded } from "../lean-process.js";
import { anonymousMemory, cpuMs, type ProcessEntry, processTree } from "../processes.js";
import {
  commandReply,
  type CpuClock,
  firstError,
  type LeanMessage,
  Refused,
  type Script,
} from "./session.js";

/** A REPL frees no environment, so it is replaced once it has run or grown this much. */
const MAX_COMMANDS = 2000;
const MAX_GROWTH_BYTES = 512 * 2 ** 20;
const WATCH_INTERVAL_MS = 50;

/** The tactics that share each of Lean's indexes of the library. */
const SEARCHES = [
  { uses: /\b(exact|apply)\?/, tactic: "exact?" },
  { uses: /\brw\?/, tactic: "rw?" },
];

interface Outcome {
  env: number;
  messages: LeanMessage[];
  ms: number;
}

/** A proof that sleeps uses no CPU time, so the wall clock has to end it. */
function backstopSeconds(timeoutSeconds: number): number {
  return 10 * timeoutSeconds + 5;
}

function overTime(seconds: number): Refused {
  return new Refused("timeout", `over the time limit of ${Math.ceil(seconds * 1000)} ms`);
}

function overMemory(bytes: number): Refused {
  return new Refused("memory", `over the memory limit of ${Math.floor(bytes / 2 ** 20)} MB`);
}

export class ReplProcess extends LeanProcess {
  /** By the environment that a text ran in, and the text. */
  private readonly outcomes = new Map<string, Outcome>();
  private processes: ProcessEntry[] = [];
  /** With the imports and their indexes. */
  private baseMemory = Infinity;

  constructor(
    executable: string,
    private readonly local: LocalWorkers,
  ) {
    super([executable], local);
  }

  get isWornOut(): boolean {
    return (
      this.outcomes.size >= MAX_COMMANDS ||
      anonymousMemory(this.processes) > this.baseMemory + MAX_GROWTH_BYTES
    );
  }

  async run(script: Script, timeoutSeconds: number, clock?: CpuClock): Promise<LeanMessage[]> {
    let env: number | undefined;
    for (const text of script.slice(0, -1)) {
      const outcome = await this.command(text, env, this.local.settings.headerTimeout);
      const error = firstError(outcome.messages);
      // Only the imports come here untried.
      if (error !== undefined) throw new Refused(env === undefined ? "failed" : "error", error);
      env = outcome.env;
    }
    const text = script.at(-1)!;
    if (!clock) return (await this.command(text, env, timeoutSeconds)).messages;
    await this.buildIndexes(script[0], text);
    const { messages, ms } = await this.command(text, env, timeoutSeconds, clock);
    clock.ms = ms;
    // It may have ended between two looks at the clock, or have run before under the header's limit.
    if (ms > timeoutSeconds * 1000) throw overTime(timeoutSeconds);
    return messages;
  }

  /** A search indexes the library on its first use in a process, which no proof should pay for. */
  private async buildIndexes(imports: string, text: string): Promise<void> {
    const { headerTimeout } = this.local.settings;
    const code = maskSource(text);
    for (const { uses, tactic } of SEARCHES) {
      if (!uses.test(code)) continue;
      const { env } = await this.command(imports, undefined, headerTimeout);
      const before = anonymousMemory(this.processes);
      await this.command(`example (a b : Nat) : a + b = b + a := by ${tactic}`, env, headerTimeout);
      // A new process would only build it again.
      this.baseMemory += anonymousMemory(this.processes) - before;
    }
  }

  private async command(
    cmd: string,
    env: number | undefined,
    timeoutSeconds: number,
    clock?: CpuClock,
  ): Promise<Outcome> {
    const key = `${env} ${cmd}`;
    const outcome = this.outcomes.get(key) ?? (await this.exchange({ cmd, env }, timeoutSeconds, clock));
    this.outcomes.set(key, outcome);
    if (this.processes.length === 0) {
      this.processes = processTree(this.pid!);
      this.baseMemory = anonymousMemory(this.processes);
    }
    return outcome;
  }

  /** Returns a reader of the milliseconds since: CPU time where the processes are listed, else wall clock. */
  private startTimer(): () => number {
    const now = (): number => (this.processes.length > 0 ? cpuMs(this.processes) : performance.now());
    const start = now();
    let elapsed = 0;
    // A process that has ended reads as zero.
    return () => (elapsed = Math.max(elapsed, now() - start));
  }

  private async exchange(request: object, timeoutSeconds: number, clock?: CpuClock): Promise<Outcome> {
    const limitsCpu = clock !== undefined && this.processes.length > 0;
    const memoryBytes = memoryLimitBytes(this.local.settings);
    const ceiling = anonymousMemory(this.processes) + memoryBytes;
    const elapsed = this.startTimer();
    let overLimit: Refused | undefined;
    const watch = setInterval(() => {
      if (anonymousMemory(this.processes) > ceiling) overLimit ??= overMemory(memoryBytes);
      if (limitsCpu && elapsed() > timeoutSeconds * 1000) overLimit ??= overTime(timeoutSeconds);
      if (overLimit) void this.stop();
    }, WATCH_INTERVAL_MS);
    this.send(`${JSON.stringify(request)}\n\n`);
    let reply = "";
    try {
      const waitSeconds = limitsCpu ? backstopSeconds(timeoutSeconds) : timeoutSeconds;
      await this.receive(waitSeconds * 1000, (line) => (line === "" ? true : void (reply += line)));
      return { ...commandReply.parse(JSON.parse(reply)), ms: elapsed() };
    } catch (error) {
      if (clock) clock.ms = elapsed();
      // After an unreadable reply, the next one could be taken for the wrong request's.
      await this.stop();
      if (!(error instanceof ProcessEnded))
        throw new Refused("error", `the REPL answered ${reply.slice(0, 500)}`);
      if (overLimit) throw overLimit;
      const { verdict, message } = error.refusal(this.outcomes.size === 0);
      throw new Refused(verdict, message);
    } finally {
      clearInterval(watch);
    }
  }
}
