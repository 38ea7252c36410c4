/** Sessions on a Kimina Lean Server. It keeps nothing but imports, so each request holds a whole script. */
import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import type { Config } from "../../config/schema.js";
import { digestOf } from "../../core/digest.js";
import { InputError, messageOf, RunError } from "../../core/errors.js";
import { CRASH_NOTICE } from "../../core/verifier.js";
import {
  commandReply,
  firstError,
  type LeanMessage,
  movedDown,
  Refused,
  type Script,
} from "../repl/session.js";
import type { SessionSource } from "../repl/session.js";
import { KiminaClient, type KiminaResult, ReplDied } from "./kimina-client.js";

const DEFAULT_WORKERS = 8;

/** The server turns these into line feeds, which would end a comment or change a string. */
// eslint-disable-next-line no-control-regex
const OTHER_LINE_BREAKS = /[\v\f\r\x1c-\x1e\x85\u2028\u2029]/;

const HEADER_TIMED_OUT = /header command timed out/;

/** Runs a snippet. A fault is held against it only if it recurs while the imports alone run well. */
async function runSnippet(
  client: KiminaClient,
  imports: string,
  code: string,
  timeoutSeconds: number,
  headerTimeout: number,
): Promise<KiminaResult> {
  const attempt = (body: string, timeout: number): Promise<KiminaResult | ReplDied> =>
    client.check(`${imports}\n${body}`, timeout).catch((error: unknown) => {
      if (error instanceof ReplDied) return error;
      throw error;
    });
  const first = await attempt(code, timeoutSeconds);
  if (!(first instanceof ReplDied) && !HEADER_TIMED_OUT.test(first.error ?? "")) return first;
  // This also leaves a REPL with the imports loaded, which a proof's time limit may be too short for.
  const control = await attempt('#print "ready"', headerTimeout);
  if (control instanceof ReplDied) throw new Refused("error", control.message);
  if (control.error !== undefined) throw new Refused("error", control.error);
  const second = await attempt(code, timeoutSeconds);
  if (!(second instanceof ReplDied)) return second;
  if (first instanceof ReplDied) throw new Refused("failed", `${CRASH_NOTICE} ${second.message}`);
  throw new Refused("error", second.message);
}

async function runScript(
  client: KiminaClient,
  [imports, ...texts]: Script,
  timeoutSeconds: number,
  headerTimeout: number,
): Promise<LeanMessage[]> {
  if (texts.some((text) => OTHER_LINE_BREAKS.test(text)))
    throw new Refused("forbidden", "a line break other than a line feed is not allowed");
  // The server shifts line numbers, so a printed mark shows where the last text starts.
  const mark = randomUUID();
  const code = [...texts.slice(0, -1), `#print "${mark}"`, texts.at(-1)].join("\n");
  const { response, error } = await runSnippet(client, imports, code, timeoutSeconds, headerTimeout);
  if (error !== undefined)
    throw new Refused(/timed out/.test(error) && !HEADER_TIMED_OUT.test(error) ? "timeout" : "error", error);
  const messages = commandReply.safeParse(response).data?.messages;
  if (messages === undefined) throw new Refused("error", `the server answered ${JSON.stringify(response)}`);
  const origin = messages.find(({ data }) => data.trim() === mark)?.pos.line;
  const earlierError = firstError(messages.filter(({ pos }) => origin === undefined || pos.line <= origin));
  // With a missing import even the mark fails, and that is for the caller to find.
  if (texts.length === 1 && earlierError !== undefined) return messages;
  if (origin === undefined || earlierError !== undefined)
    throw new Refused("error", earlierError ?? "the server ran only part of a snippet");
  return messages.filter(({ pos }) => pos.line > origin).map((message) => movedDown(message, -origin));
}

async function leanVersion(client: KiminaClient, timeoutSeconds: number): Promise<string> {
  try {
    const { response, error } = await client.check(
      "import Init\n#eval Lean.versionString",
      timeoutSeconds,
      2,
    );
    const printed = commandReply.safeParse(response).data?.messages[0]?.data ?? "";
    const version = /^"(.+)"/.exec(printed)?.[1];
    if (version === undefined) throw new Error(error ?? JSON.stringify(response));
    return version;
  } catch (error) {
    await client.close();
    if (error instanceof InputError) throw error;
    throw new RunError(`verify.url: no working Kimina server answers. ${messageOf(error)}`);
  }
}

export async function kiminaServer({
  url,
  workers,
  headerTimeout,
}: Config["verify"]): Promise<SessionSource> {
  if (url === undefined)
    throw new InputError('verify.kind is "kimina", so set verify.url to the server\'s address');
  const client = new KiminaClient(url, process.env.LEAN_SERVER_API_KEY);
  const version = await leanVersion(client, headerTimeout);
  const limit = pLimit(workers ?? DEFAULT_WORKERS);
  return {
    lean: { version, fingerprint: digestOf("kimina", url, version) },
    concurrency: limit.concurrency,
    withSession: (_, work) =>
      limit(() => work((script, timeoutSeconds) => runScript(client, script, timeoutSeconds, headerTimeout))),
    close: () => client.close(),
  };
}
