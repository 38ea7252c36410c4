/** Gathers proofs that arrive one by one, so that those of one statement go to Lean together. */
import { setTimeout as sleep } from "node:timers/promises";
import { digestOf } from "../core/digest.js";
import { groupBy } from "../core/group-by.js";
import { type Proof, proofKey, type Theorem } from "../core/theorem.js";
import type { Snippet, SnippetCheck, Verdict, Verifier } from "../core/verifier.js";
import { commandsOf } from "../lean/commands.js";
import { splitImports } from "../lean/header.js";
import { withoutProof } from "../lean/statement-text.js";

/** How long the first proof waits for others, where a worker is free. */
const GATHER_MS = 10;
/** A client sends more once it is answered, often of a statement that waits. So a worker pauses for a share of its last batch's time. */
const PAUSE = { share: 0.05, mostMs: 50 };
/** No proof of a batch is answered before the last, and other statements wait their turn. */
const MAX_BATCH = 64;
/** How long proofs wait while workers keep to the imports that they have loaded. */
const PATIENCE_MS = 10_000;
/** How long a batch that nobody waits for may go on. To stop its worker costs the next batch an import. */
const GRACE_MS = 2000;

interface Job {
  item: unknown;
  /** Equal for equal items. */
  key: string;
  signal?: AbortSignal;
  resolve: (answer: unknown) => void;
  reject: (reason: unknown) => void;
}

interface Group {
  imports: string;
  check: (items: unknown[], signal: AbortSignal) => Promise<unknown[]>;
  jobs: Job[];
  since: number;
}

/** Aborts some time after all the jobs' own signals have. */
function whenAbandoned(jobs: readonly Job[]): { signal: AbortSignal; dispose: () => void } {
  const controller = new AbortController();
  const signals = [...new Set(jobs.map(({ signal }) => signal))];
  let timer: NodeJS.Timeout | undefined;
  const onAbort = (): void => {
    if (signals.every((signal) => signal?.aborted)) timer ??= setTimeout(() => controller.abort(), GRACE_MS);
  };
  for (const signal of signals) signal?.addEventListener("abort", onAbort);
  const dispose = (): void => {
    clearTimeout(timer);
    for (const signal of signals) signal?.removeEventListener("abort", onAbort);
  };
  return { signal: controller.signal, dispose };
}

export class Batcher {
  /** The one that has waited longest is first. */
  private readonly groups = new Map<string, Group>();
  private unanswered = 0;
  private running = 0;
  private gathering?: NodeJS.Timeout;

  constructor(private readonly verifier: Verifier) {}

  /** Once `signal` aborts, the proofs that no worker has yet are dropped at the next turn, and reject. */
  verify(theorem: Theorem, proofs: readonly Proof[], signal?: AbortSignal): Promise<Verdict[]> {
    const { header, statement } = theorem;
    const submit = this.groupFor<Proof, Verdict>(
      digestOf("proofs", header, statement),
      header,
      (some, abandoned) => this.verifier.verify({ header, statement }, some, abandoned),
    );
    return Promise.all(proofs.map((proof) => submit(proof, proofKey(proof), signal)));
  }

  checkSnippet(imports: string, snippet: Snippet, signal?: AbortSignal): Promise<SnippetCheck> {
    // This only says which go together. What they can share, Lean finds.
    const last = commandsOf(snippet.text).findLast(({ isTheorem }) => isTheorem);
    const key = digestOf("snippets", imports, last && withoutProof(last.source));
    const submit = this.groupFor<Snippet, SnippetCheck>(key, imports, (some, abandoned) =>
      this.verifier.checkSnippets!(imports, some, abandoned),
    );
    return submit(snippet, digestOf(snippet), signal);
  }

  private groupFor<Item, Answer>(
    groupKey: string,
    header: string,
    check: (items: Item[], signal: AbortSignal) => Promise<Answer[]>,
  ): (item: Item, key: string, signal?: AbortSignal) => Promise<Answer> {
    return (item, key, signal) => {
      const group = this.groups.get(groupKey) ?? {
        imports: splitImports(header).imports,
        check: check as Group["check"],
        jobs: [],
        since: performance.now(),
      };
      this.groups.set(groupKey, group);
      this.unanswered++;
      this.gathering ??= setTimeout(() => {
        this.gathering = undefined;
        this.dispatch();
      }, GATHER_MS);
      const answer = new Promise((resolve, reject) =>
        group.jobs.push({ item, key, signal, resolve, reject }),
      );
      return answer.finally(() => this.unanswered--) as Promise<Answer>;
    };
  }

  private dropAbandoned(): void {
    for (const [key, group] of this.groups) {
      for (const { signal, reject } of group.jobs) if (signal?.aborted) reject(signal.reason);
      group.jobs = group.jobs.filter(({ signal }) => !signal?.aborted);
      if (group.jobs.length === 0) this.groups.delete(key);
    }
  }

  /** `loaded` are the imports of the worker that has just come free. */
  private dispatch(loaded?: string): void {
    const { concurrency } = this.verifier;
    this.dropAbandoned();
    while (this.running < concurrency && this.groups.size > 0) {
      const waiting = [...this.groups];
      const isOverdue = performance.now() - waiting[0]![1].since > PATIENCE_MS;
      const [key, group] = waiting.find(([, { imports }]) => !isOverdue && imports === loaded) ?? waiting[0]!;
      // A statement takes no more than a worker's share, so that none stands idle beside it.
      const jobs = group.jobs.splice(0, Math.min(MAX_BATCH, Math.ceil(this.unanswered / concurrency)));
      this.groups.delete(key);
      if (group.jobs.length > 0) this.groups.set(key, { ...group, since: performance.now() });
      void this.run(group, jobs);
    }
  }

  private async run({ imports, check }: Group, jobs: readonly Job[]): Promise<void> {
    this.running++;
    const start = performance.now();
    const copies = [...groupBy(jobs, ({ key }) => key).values()];
    const { signal, dispose } = whenAbandoned(jobs);
    try {
      const answers = await check(
        copies.map(([first]) => first!.item),
        signal,
      );
      for (const [index, same] of copies.entries()) for (const { resolve } of same) resolve(answers[index]);
    } catch (error) {
      for (const { reject } of jobs) reject(error);
    } finally {
      dispose();
      const pauseMs = Math.min(PAUSE.mostMs, PAUSE.share * (performance.now() - start));
      if (pauseMs >= 1) await sleep(pauseMs);
      this.running--;
      this.dispatch(imports);
    }
  }
}
