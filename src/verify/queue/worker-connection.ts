/** A worker's service to one run: takes its jobs, and checks them on its terms. */
import { type Job, WaitingError, Worker } from "bullmq";
import type { Redis } from "ioredis";
import type { LimitFunction } from "p-limit";
import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notify.js";
import type { Verifier } from "../../core/verifier.js";
import { RECONNECT_MS } from "./connection.js";
import type { QueueLeases } from "./live-workers.js";
import type { Machine } from "./machine.js";
import { type Reply, type Request, requestSchema, sealOf, type Terms } from "./protocol.js";
import { tryBriefly } from "./waiting.js";

/** What the connections of one worker share. */
export interface Workplace {
  redis: Redis;
  leases: QueueLeases;
  /** The turns at the machine's cores. */
  inTurn: LimitFunction;
  notify: Notify;
  machine: Machine;
  /** Ends the worker for a fault of its own machine. */
  quit: (error: unknown) => void;
}

function answer(verifier: Verifier, request: Request): Promise<unknown> {
  switch (request.kind) {
    case "verify":
      return verifier.verify(request.theorem, request.proofs);
    case "checkStatement":
      return verifier.checkStatement(request.theorem);
    case "describeLemmas":
      return verifier.describeLemmas(request.header, request.names);
    case "extract":
      return verifier.extract(request.module, request.source);
    case "rewrite":
      // A worker's verifier is the native checker.
      return verifier.rewrite!(request.theorem, request);
    case "listErrors":
      return verifier.listErrors!(request.theorem, request.proof);
    case "checkSnippets":
      return verifier.checkSnippets!(request.imports, request.snippets);
    case "readFile":
      return verifier.readFile!(request.text, request.provedLines);
  }
}

/** These are also all that a machine answers once its Lean no longer starts. */
function castsDoubt(result: unknown): boolean {
  return ([result].flat() as { verdict?: string }[]).some(
    ({ verdict }) => verdict === "error" || verdict === "bad-header",
  );
}

export class WorkerConnection {
  private readonly worker: Worker<unknown, Reply>;
  private isEnding = false;

  constructor(
    private readonly workplace: Workplace,
    { id, leaseMs }: { id: string; leaseMs: number },
    private readonly terms: Terms,
    readonly verifier: Verifier,
  ) {
    this.worker = new Worker(id, (job: Job<unknown, Reply>) => this.work(job), {
      connection: workplace.redis,
      prefix: workplace.leases.runs.prefix,
      concurrency: verifier.concurrency,
      lockDuration: leaseMs,
      stalledInterval: Math.ceil(leaseMs / 4),
      // A job fails when a second worker dies with it, since the job may be the cause.
      maxStalledCount: 1,
      runRetryDelay: RECONNECT_MS,
      autorun: false,
    });
    // The rest are lost connections, which are reported elsewhere, and jobs that have gone to another worker.
    this.worker.on("error", ({ name, message }) => {
      if (name === "ReplyError") workplace.notify(`The queue's server says: ${message}`);
    });
    this.worker.run().catch((error: unknown) => this.isEnding || workplace.quit(error));
  }

  /** Stops Lean, which hands back the jobs in hand. */
  async end(): Promise<void> {
    this.isEnding = true;
    const closing = tryBriefly(this.worker.close());
    await this.verifier.close();
    await closing;
    await tryBriefly(this.worker.getBackend().close(true));
  }

  private async work(job: Job<unknown, Reply>): Promise<Reply> {
    const request = requestSchema.parse(job.data);
    try {
      const result = await this.workplace.inTurn(() => answer(this.verifier, request));
      if (castsDoubt(result)) await this.workplace.machine.recheck?.();
      return { answer: result, seal: sealOf(this.terms, request) };
    } catch (error) {
      // This machine's Lean or project is broken, which is no fault of the job.
      if (error instanceof InputError) this.workplace.quit(error);
      else if (!this.isEnding) throw error;
      await job.moveToWait(job.token).catch(() => undefined);
      throw new WaitingError();
    }
  }
}
