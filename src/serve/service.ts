/** What the routes share. */
import type { Config } from "../config/schema.js";
import { messageOf } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { type SnippetCheck, uncheckedSnippet } from "../core/verifier.js";
import { splitImports } from "../lean/header.js";
import type { Batcher } from "./batcher.js";

export interface Service {
  config: Config;
  batcher: Batcher;
  /** The server's own, for rows that have none. It alone is trusted. */
  header: string;
  hasModule: (name: string) => boolean;
  notify: Notify;
}

/** One request, as a route sees it. */
export interface Call {
  body: unknown;
  /** Aborts when the client leaves. */
  signal: AbortSignal;
  /** Counts its proofs against the server's limit, or throws. */
  admit: (proofs: number) => void;
}

export type Route = (service: Service, call: Call) => Promise<object>;

/** The text's imports, each once. One that is unknown is refused here, since a worker would drop its library to try it. */
export function importsOf({ hasModule }: Service, text: string): { imports: string } | { refusal: string } {
  const names = new Set<string>();
  for (const line of new Set(splitImports(text).imports.match(/(?:import\s+)?.+/g))) {
    const name = /^import\s+(\S+)$/.exec(line)?.[1];
    if (name === undefined) return { refusal: `\`${line}\` is not allowed; only plain \`import\` lines are` };
    if (!hasModule(name))
      return { refusal: `unknown module \`${name}\`: the server's Lean project has not built it` };
    names.add(name);
  }
  return { imports: [...names].map((name) => `import ${name}\n`).join("") };
}

export async function checkSnippet(
  service: Service,
  text: string,
  timeout: number,
  signal: AbortSignal,
): Promise<SnippetCheck> {
  const read = importsOf(service, text);
  if ("refusal" in read) return uncheckedSnippet("failed", read.refusal);
  const { allErrors } = service.config.serve;
  return service.batcher
    .checkSnippet(read.imports, { text, timeout, allErrors }, signal)
    .catch((error: unknown) => uncheckedSnippet("error", messageOf(error)));
}

/** A fault is in its client's reply, and may be lost there. */
export function reportFaults(
  { notify }: Service,
  answers: readonly Pick<SnippetCheck, "verdict" | "message">[],
): void {
  const faults = answers.filter(({ verdict }) => verdict === "error");
  if (faults.length > 0)
    notify(
      `Warning: ${faults.length} of a request's ${answers.length} proofs were not checked: ${faults[0]!.message}`,
    );
}
