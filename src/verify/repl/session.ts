/** What the community REPL and a Kimina server have in common: Lean text goes in, and its messages come out. */
import { z } from "zod";
import type { LeanError, LeanIdentity } from "../../core/verifier.js";

const position = z.object({ line: z.int(), column: z.int().default(0) });
const message = z.object({
  severity: z.string(),
  pos: position,
  endPos: position.nullish(),
  data: z.string(),
});

/** A reply without `env` is the REPL's own failure, which a lack of messages must not turn into a success. */
export const commandReply = z.object({ env: z.int(), messages: z.array(message).default([]) });

export type LeanMessage = z.infer<typeof message>;

/**
 * Texts that build on each other: the `import` lines, the rest of the header, and so on.
 * All but the last are known to elaborate.
 */
export type Script = readonly [imports: string, ...rest: string[]];

/** Makes a time limit one of CPU time. A session that cannot measure that keeps to the wall clock. */
export interface CpuClock {
  /** Set to the time of the script's last text, also where it is refused. */
  ms?: number;
}

/** Returns the messages of the script's last text, with lines counted from that text's start. */
export type Session = (script: Script, timeoutSeconds: number, clock?: CpuClock) => Promise<LeanMessage[]>;

export interface SessionSource {
  readonly lean: LeanIdentity;
  readonly concurrency: number;
  withSession<T>(header: string, work: (session: Session) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** Ends the check of one header, statement or proof. */
export class Refused extends Error {
  constructor(
    readonly verdict: "failed" | "sorry" | "forbidden" | "timeout" | "memory" | "error",
    message: string,
  ) {
    super(message);
  }
}

export const MAX_MESSAGE_LENGTH = 2000;

export function firstError(messages: readonly LeanMessage[]): string | undefined {
  const error = messages.find(({ severity }) => severity === "error");
  return error && `line ${error.pos.line}: ${error.data.trim().slice(0, MAX_MESSAGE_LENGTH)}`;
}

/** As in lean-project/StpChecker/Errors.lean. */
const MAX_ERRORS = 32;

export function errorsIn(messages: readonly LeanMessage[]): LeanError[] {
  return messages
    .filter(({ severity }) => severity === "error")
    .slice(0, MAX_ERRORS)
    .map(({ pos, endPos, data }) => ({
      start: pos,
      ...(endPos && { end: endPos }),
      text: data.trim().slice(0, MAX_MESSAGE_LENGTH).toWellFormed(),
    }));
}

export function movedDown(message: LeanMessage, lines: number): LeanMessage {
  const { pos, endPos } = message;
  return {
    ...message,
    pos: { ...pos, line: pos.line + lines },
    endPos: endPos && { ...endPos, line: endPos.line + lines },
  };
}

export function printedIn(messages: readonly LeanMessage[]): string[] {
  return messages.filter(({ severity }) => severity === "info").map(({ data }) => data.trim());
}

/** Runs the script, and returns what its last text printed. */
export async function runCleanly(
  session: Session,
  script: Script,
  timeoutSeconds: number,
  clock?: CpuClock,
): Promise<string[]> {
  const messages = await session(script, timeoutSeconds, clock);
  const error = firstError(messages);
  if (error !== undefined) throw new Refused("failed", error);
  return printedIn(messages);
}
