/**
 * A run's own BullMQ queue, which lasts as long as one connection and one lease.
 * After any break it is given up whole, so nothing rests on what a restarted server remembers.
 */
import { randomUUID } from "node:crypto";
import { Queue, QueueEvents } from "bullmq";
import type { Redis } from "ioredis";
import type { QueueSettings } from "./connection.js";
import { differences } from "./identity.js";
import { leaseTimes, type QueueLeases, leasesOf } from "./live-workers.js";
import type { Request, Terms } from "./protocol.js";
import { tryBriefly } from "./waiting.js";

export type Outcome = { reply: unknown } | { failure: string };

/** Events are trimmed as they are read. BullMQ's own limit could drop one before that. */
const MAX_EVENTS = 10_000_000;

export class Channel {
  readonly id = randomUUID();
  private readonly leases: QueueLeases;
  private readonly leaseMs: number;
  private readonly queue: Queue<Request>;
  private readonly events: QueueEvents;
  private readonly breaker = new AbortController();
  private readonly unanswered = new Set<string>();
  /** The jobs that were unanswered when the queue was last seen empty. */
  private missing: string[] = [];
  private lastEventId = "0-0";

  constructor(
    private readonly redis: Redis,
    settings: QueueSettings,
    private readonly terms: Terms,
    onOutcome: (jobId: string, outcome: Outcome) => void,
  ) {
    this.leases = leasesOf(redis, settings);
    this.leaseMs = leaseTimes(settings).leaseMs;
    const shared = { connection: redis, prefix: this.leases.runs.prefix };
    this.queue = new Queue(this.id, {
      ...shared,
      streams: { events: { maxLen: MAX_EVENTS } },
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
    });
    this.events = new QueueEvents(this.id, { ...shared, lastEventId: this.lastEventId });
    const settle = (jobId: string, outcome: Outcome, eventId: string): void => {
      this.lastEventId = eventId;
      if (this.unanswered.delete(jobId)) onOutcome(jobId, outcome);
    };
    this.events.on("completed", ({ jobId, returnvalue }, id) => settle(jobId, { reply: returnvalue }, id));
    this.events.on("failed", ({ jobId, failedReason }, id) => settle(jobId, { failure: failedReason }, id));
    this.events.on("error", this.break);
    this.queue.on("error", this.break);
    redis.once("close", () => this.break(new Error("the connection was lost")));
  }

  /** Aborts, with the reason, when the channel can no longer be trusted to deliver. */
  get broken(): AbortSignal {
    return this.breaker.signal;
  }

  /** Lets workers find the channel. */
  announce(): Promise<void> {
    return this.leases.runs.join(this.id, { ...this.terms, leaseMs: this.leaseMs }, this.leaseMs);
  }

  send(jobId: string, request: Request): void {
    this.unanswered.add(jobId);
    this.queue.add(request.kind, request, { jobId }).catch(this.break);
  }

  /** Keeps the channel alive and the server tidy. Throws if the channel has lapsed or has lost a job. */
  async beat(): Promise<void> {
    // Noted a round trip before the count, so that each of them has reached the server by then.
    const sent = [...this.unanswered];
    if (!(await this.leases.runs.renew(this.id, this.leaseMs))) throw new Error("the run's lease ran out");
    if (this.missing.some((jobId) => this.unanswered.has(jobId)))
      throw new Error("the server lost a job or its reply");
    this.missing = (await this.queue.getJobCountByTypes("wait", "active")) === 0 ? sent : [];
    await this.redis.xtrim(this.queue.toKey("events"), "MINID", this.lastEventId);
    // This clears away the jobs of killed runs.
    await this.leases.runs.living();
  }

  /** The Lean processes of the workers that can serve this run. */
  async capacity(): Promise<number> {
    return [...(await this.leases.workers.living()).values()]
      .filter(({ identity }) => differences(identity, this.terms.identity).length === 0)
      .reduce((sum, { processes }) => sum + processes, 0);
  }

  /** Clears away an earlier channel, so that workers need not wait for its lease to run out. */
  supersede(id: string): Promise<void> {
    return this.leases.runs.remove(id);
  }

  async close(): Promise<void> {
    this.unanswered.clear();
    // Closing alone would wait for a connection that may never come up.
    const closing = Promise.allSettled([
      this.events.close(),
      this.events.getBackend().close(true),
      this.queue.close(),
    ]);
    if (this.redis.status === "ready") await tryBriefly(this.leases.runs.remove(this.id));
    this.redis.disconnect();
    await tryBriefly(closing);
  }

  private readonly break = (error: unknown): void => this.breaker.abort(error);
}
