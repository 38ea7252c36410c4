/** The requests and replies of Kimina Lean Server. */
import { z } from "zod";
import { type Position, type SnippetCheck, type SnippetMessage, uncheckedSnippet } from "../core/verifier.js";
import { MAX_TEXT_LENGTH } from "../data/rows.js";
import { type Call, checkSnippet, reportFaults, type Route, type Service } from "./service.js";

interface Placed {
  pos: Position;
  endPos?: Position;
}

/** As the community REPL words it. */
interface CommandResponse {
  env: number;
  messages?: (Placed & { severity: SnippetMessage["severity"]; data: string })[];
  sorries?: (Placed & { goal: string })[];
}

type Result = { time: number } & ({ response: CommandResponse } | { error: string });

const seconds = z.number().min(0);

const checkRequest = z.object({
  snippets: z
    .array(z.object({ id: z.string(), code: z.string() }))
    .min(1)
    .refine(
      (snippets) => new Set(snippets.map(({ id }) => id)).size === snippets.length,
      "the ids must differ",
    ),
  timeout: seconds.default(30),
  infotree: z.string().nullish(),
});

const olderRequest = z.object({
  codes: z.array(
    z
      .object({
        custom_id: z.union([z.string(), z.int()]),
        proof: z.string().nullish(),
        code: z.string().nullish(),
      })
      .refine(({ proof, code }) => typeof (proof ?? code) === "string", 'give "proof" or "code"'),
  ),
  timeout: seconds.default(300),
  infotree_type: z.string().nullish(),
});

/** Clients look for one of these to the letter, Kimina's own for the first. Lean has the second, and only for a `sorry` in plain sight. */
const SORRY_WARNINGS = ["declaration uses 'sorry'", "declaration uses `sorry`"];

/** A client reads the status from the errors and the sorries, so no verdict but `proved` may be without both. */
function responseOf({ verdict, message, messages: own, sorries }: SnippetCheck): CommandResponse {
  const messages = [...own];
  if (verdict === "sorry") {
    const { start, end } = own.find(({ text }) => SORRY_WARNINGS.includes(text)) ?? sorries[0]!;
    for (const text of SORRY_WARNINGS)
      if (!own.some((one) => one.text === text)) messages.push({ severity: "warning", start, end, text });
  } else if (verdict !== "proved" && !own.some(({ severity }) => severity === "error")) {
    messages.push({ severity: "error", start: { line: 1, column: 0 }, text: message });
  }
  const unlessEmpty = <T>(list: T[]): T[] | undefined => (list.length > 0 ? list : undefined);
  return {
    env: 0,
    messages: unlessEmpty(
      messages.map(({ severity, start, end, text }) => ({ severity, pos: start, endPos: end, data: text })),
    ),
    sorries: unlessEmpty(sorries.map(({ start, end, goal }) => ({ pos: start, endPos: end, goal }))),
  };
}

async function checkAll(
  service: Service,
  { signal, admit }: Call,
  codes: readonly string[],
  { timeout: wanted, infotree }: { timeout: number; infotree?: string | null },
): Promise<Result[]> {
  // Kimina's client hides the reason for a status of 4xx, but shows this one.
  if (infotree) return codes.map(() => ({ time: 0, error: "stp serve gives no info trees" }));
  admit(codes.length);
  const timeout = Math.min(wanted, service.config.verify.timeout);
  const checks = await Promise.all(
    codes.map(async (code) =>
      code.length > MAX_TEXT_LENGTH
        ? uncheckedSnippet("failed", `the snippet is longer than the limit of ${MAX_TEXT_LENGTH} characters`)
        : checkSnippet(service, code, timeout, signal),
    ),
  );
  signal.throwIfAborted();
  reportFaults(service, checks);
  return checks.map((check) => {
    const { verdict, message, ms } = check;
    if (verdict === "timeout")
      return { time: timeout, error: `Lean REPL command timed out in ${timeout} seconds` };
    if (verdict === "error" || verdict === "bad-header") return { time: 0, error: message || verdict };
    return { time: ms / 1000, response: responseOf(check) };
  });
}

export const checkRoute: Route = async (service, call) => {
  const { snippets, ...options } = checkRequest.parse(call.body);
  const results = await checkAll(
    service,
    call,
    snippets.map(({ code }) => code),
    options,
  );
  return { results: results.map((result, index) => ({ id: snippets[index]!.id, ...result })) };
};

export const olderCheckRoute: Route = async (service, call) => {
  const { codes, timeout, infotree_type: infotree } = olderRequest.parse(call.body);
  const results = await checkAll(
    service,
    call,
    codes.map(({ proof, code }) => (proof ?? code)!),
    { timeout, infotree },
  );
  return {
    results: results.map(({ time, ...result }, index) => ({
      custom_id: String(codes[index]!.custom_id),
      ...("response" in result ? { response: { ...result.response, time } } : result),
    })),
  };
};
