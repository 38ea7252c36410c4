/** The life of a worker: it serves each run that it matches, for as long as that run lasts. */
import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import pLimit from "p-limit";
import { untilAborted } from "../../core/abort.js";
import { InputError } from "../../core/errors.js";
import type { Notify } from "../../core/notify.js";
import { connect, type QueueSettings, reasonOf } from "./connection.js";
import { differences } from "./identity.js";
import { leaseTimes, leasesOf } from "./live-workers.js";
import type { Machine } from "./machine.js";
import { type Identity, limitsSchema, type RunEntry } from "./protocol.js";
import { pause, tryBriefly } from "./waiting.js";
import { WorkerConnection, type Workplace } from "./worker-connection.js";

function shortName(runId: string): string {
  return `run ${runId.slice(0, 8)}`;
}

class Service {
  private readonly id = randomUUID();
  private readonly connections = new Map<string, WorkerConnection>();
  /** The living runs that it does not match, and why. */
  private readonly refusals = new Map<string, string>();
  private hasServed = false;

  constructor(
    private readonly workplace: Workplace,
    private identity: Identity,
  ) {}

  /** Shows itself to the runs, and returns them. */
  async checkIn(leaseMs: number): Promise<Map<string, RunEntry>> {
    const entry = { identity: this.identity, processes: this.workplace.inTurn.concurrency };
    await this.workplace.leases.workers.join(this.id, entry, leaseMs);
    return this.workplace.leases.runs.living();
  }

  async follow(runs: Map<string, RunEntry>): Promise<void> {
    for (const id of this.refusals.keys()) if (!runs.has(id)) this.refusals.delete(id);
    for (const id of this.connections.keys()) if (!runs.has(id)) await this.leave(id);
    for (const [id, run] of runs)
      if (!this.connections.has(id) && !this.refusals.has(id)) await this.meet(id, run);
    const sizes = [...this.connections.values()].map(({ verifier }) => verifier.concurrency);
    this.workplace.inTurn.concurrency =
      sizes.length > 0 ? Math.min(...sizes) : this.workplace.machine.processes;
    // One that has served stays, so that a stray command on the queue cannot send a whole fleet home.
    const [refusal] = this.refusals.values();
    if (refusal !== undefined && !this.hasServed) throw new InputError(`this worker is refused: ${refusal}`);
  }

  async end(): Promise<void> {
    const ending = [...this.connections.values()].map((connection) => connection.end());
    await Promise.all([...ending, tryBriefly(this.workplace.leases.workers.remove(this.id))]);
  }

  private async meet(id: string, run: RunEntry): Promise<void> {
    this.identity = await this.workplace.machine.identify();
    const mismatches = differences(this.identity, run.identity);
    if (mismatches.length > 0) {
      const refusal = `it differs from ${shortName(id)}, since ${mismatches.join("; ")}`;
      this.refusals.set(id, refusal);
      if (this.hasServed) this.workplace.notify(`This worker sits one out: ${refusal}`);
      return;
    }
    const terms = { identity: this.identity, limits: limitsSchema.parse(run.limits) };
    const verifier = this.workplace.machine.open(terms);
    this.connections.set(
      id,
      new WorkerConnection(this.workplace, { id, leaseMs: run.leaseMs }, terms, verifier),
    );
    this.hasServed = true;
    this.workplace.notify(`Serving ${shortName(id)} with ${verifier.concurrency} Lean processes.`);
  }

  private async leave(id: string): Promise<void> {
    await this.connections.get(id)!.end();
    this.connections.delete(id);
    // BullMQ may have made some of the queue's keys again since they were cleared away.
    await tryBriefly(this.workplace.leases.runs.remove(id));
    this.workplace.notify(`Done with ${shortName(id)}.`);
  }
}

function reportOutages(redis: Redis, notify: Notify): void {
  let lastReason: string | undefined;
  redis.on("error", (error) => {
    if (reasonOf(error) !== lastReason) notify(`Waiting for the queue's server: ${reasonOf(error)}`);
    lastReason = reasonOf(error);
  });
  redis.on("ready", () => {
    lastReason = undefined;
    notify("The queue's server is back.");
  });
}

/** Returns once `stop` aborts. Throws if the worker is refused, or its machine cannot check. */
export async function serve(
  settings: QueueSettings,
  machine: Machine,
  notify: Notify,
  stop: AbortSignal,
): Promise<void> {
  const identity = await machine.identify();
  const redis = await connect(settings);
  reportOutages(redis, notify);
  const fault = new AbortController();
  const signal = AbortSignal.any([stop, fault.signal]);
  const quit = (error: unknown): void => fault.abort(error);
  const leases = leasesOf(redis, settings);
  const workplace = { redis, leases, inTurn: pLimit(machine.processes), notify, machine, quit };
  const service = new Service(workplace, identity);
  const { leaseMs, beatMs } = leaseTimes(settings);
  notify(`Waiting for runs on ${settings.url} with queue.name "${settings.name}".`);
  try {
    while (!signal.aborted) {
      const runs = await untilAborted(service.checkIn(leaseMs), signal).catch((error: unknown) => {
        if (!signal.aborted) notify(`The queue's server says: ${reasonOf(error)}`);
      });
      if (runs) await service.follow(runs);
      await pause(beatMs, signal);
    }
    fault.signal.throwIfAborted();
  } finally {
    await service.end();
    redis.disconnect();
  }
}
