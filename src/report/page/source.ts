/** Where the page gets its data, and the source that asks the dashboard's server. */
import type { JudgedSample } from "../../store/sample-pages.js";
import type { Page, Search, Slice, StatementRow } from "../../store/statement-search.js";
import type { Failures } from "../failures.js";
import type { IterationView, Overview, StatementView } from "../views.js";
import { queryText } from "./route.js";

/** `run` is an index into the overview's runs. What is not held is null. */
export interface Source {
  isLive: boolean;
  overview(): Promise<Overview>;
  iteration(run: number, iteration: number): Promise<IterationView>;
  failures(run: number, iteration: number): Promise<Failures>;
  statements(run: number, search: Search): Promise<Page<StatementRow>>;
  statement(run: number, id: number): Promise<StatementView | null>;
  samples(run: number, attempt: number, slice: Slice): Promise<Page<JudgedSample> | null>;
  /** Says how much of the run can be browsed. */
  coverage(run: number, search: Search): string;
}

/** A stalled tunnel never refuses; it only stays silent. */
const TIMEOUT_MS = 30_000;

async function get<Reply>(name: string, query: object = {}): Promise<Reply> {
  const url = `api/${name}?${queryText(query)}`;
  const response = await fetch(url, { signal: AbortSignal.timeout(TIMEOUT_MS) }).catch(() => {
    throw new Error("The dashboard's server does not answer.");
  });
  if (response.status === 404 && name === "statement") return null as Reply;
  if (!response.ok) throw new Error(`The run could not be read: ${await response.text()}.`);
  return (await response.json()) as Reply;
}

export const serverSource: Source = {
  isLive: true,
  overview: () => get("overview"),
  iteration: (run, id) => get("iteration", { run, id }),
  failures: (run, id) => get("failures", { run, id }),
  statements: (run, search) => get("statements", { run, ...search }),
  statement: (run, id) => get("statement", { run, id }),
  samples: (run, id, slice) => get("samples", { run, id, ...slice }),
  coverage: () => "Dataset statements, and the conjectures that went to the prover.",
};
