/** Holds a run's requests until they are answered, and keeps as many on the server as its workers can use. */
import { randomUUID } from "node:crypto";
import pLimit from "p-limit";
import { untilAborted } from "../../core/abort.js";
import { InputError, RunError } from "../../core/errors.js";
import type { Notify } from "../../core/notify.js";
import { PoolClosed } from "../pool.js";
import { Channel, type Outcome } from "./channel.js";
import { connect, type QueueSettings, reasonOf, RECONNECT_MS } from "./connection.js";
import { leaseTimes } from "./live-workers.js";
import type { Request, Terms } from "./protocol.js";
import { pause } from "./waiting.js";

/** Jobs on the server for each Lean process: one at work, and enough behind it to cover the run's pauses. */
const JOBS_PER_PROCESS = 4;
const REMINDER_MS = 60_000;

interface Job {
  request: Request;
  resolve: (outcome: Outcome) => void;
  reject: (reason: Error) => void;
}

export class Dispatcher {
  /** The Lean processes of the workers that have joined. */
  capacity = 0;
  private readonly window = pLimit(JOBS_PER_PROCESS);
  private readonly jobs = new Map<string, Job>();
  private readonly closing = new AbortController();
  private channel?: Channel;
  private lastChannelId?: string;
  private tending?: Promise<void>;
  private reminder?: { text: string; at: number };

  private constructor(
    private readonly settings: QueueSettings,
    readonly terms: Terms,
    private readonly notify: Notify,
  ) {}

  /** Fails if the server cannot be used now. Later faults are waited out. */
  static async open(settings: QueueSettings, terms: Terms, notify: Notify): Promise<Dispatcher> {
    const dispatcher = new Dispatcher(settings, terms, notify);
    await dispatcher.openChannel().catch((error: unknown) => {
      if (error instanceof InputError || error instanceof RunError) throw error;
      throw new RunError(`queue.url: ${settings.url} cannot be used: ${reasonOf(error)}`);
    });
    dispatcher.tending = dispatcher.tend();
    return dispatcher;
  }

  submit(request: Request): Promise<Outcome> {
    return this.window(
      () =>
        new Promise<Outcome>((resolve, reject) => {
          this.closing.signal.throwIfAborted();
          const jobId = randomUUID();
          this.jobs.set(jobId, { request, resolve, reject });
          this.channel?.send(jobId, request);
        }),
    );
  }

  async close(): Promise<void> {
    this.closing.abort(new PoolClosed());
    for (const { reject } of this.jobs.values()) reject(new PoolClosed());
    this.jobs.clear();
    await this.tending;
  }

  private async tend(): Promise<void> {
    const { signal } = this.closing;
    while (!signal.aborted) {
      try {
        await pause(this.channel ? leaseTimes(this.settings).beatMs : RECONNECT_MS, signal);
        signal.throwIfAborted();
        await (this.channel ? this.beat(this.channel) : this.reopenChannel());
      } catch (error) {
        await this.closeChannel();
        if (!signal.aborted) this.remind(`Waiting for the queue's server: ${reasonOf(error)}`);
      }
    }
    await this.closeChannel();
  }

  private async beat(channel: Channel): Promise<void> {
    const before = this.capacity;
    await this.on(channel, channel.beat());
    await this.countWorkers(channel);
    if (this.capacity !== before && this.capacity > 0)
      this.notify(`The queue's workers now have ${this.capacity} Lean processes.`);
    if (this.capacity > 0) this.reminder = undefined;
    else if (this.jobs.size > 0)
      this.remind(
        `Waiting for workers: start \`stp worker\` on ${this.settings.url} with queue.name "${this.settings.name}", and this run's Lean and library.`,
      );
  }

  private async countWorkers(channel: Channel): Promise<void> {
    this.capacity = await this.on(channel, channel.capacity());
    this.window.concurrency = JOBS_PER_PROCESS * Math.max(1, this.capacity);
  }

  private async openChannel(): Promise<void> {
    const redis = await connect(this.settings, this.closing.signal);
    const channel = new Channel(redis, this.settings, this.terms, (jobId, outcome) => {
      this.jobs.get(jobId)?.resolve(outcome);
      this.jobs.delete(jobId);
    });
    // Listed before any job is sent, so that no job can be left where nobody would clear it away.
    try {
      if (this.lastChannelId) await this.on(channel, channel.supersede(this.lastChannelId));
      this.lastChannelId = channel.id;
      await this.on(channel, channel.announce());
      await this.countWorkers(channel);
    } catch (error) {
      await channel.close();
      throw error;
    }
    this.channel = channel;
    for (const [jobId, { request }] of this.jobs) channel.send(jobId, request);
  }

  private async reopenChannel(): Promise<void> {
    await this.openChannel();
    this.notify(`The queue is back; ${this.jobs.size} jobs were sent again.`);
  }

  private async closeChannel(): Promise<void> {
    const { channel } = this;
    this.channel = undefined;
    await channel?.close();
  }

  /** Waits for the server only while that can still help. */
  private on<T>(channel: Channel, work: Promise<T>): Promise<T> {
    return untilAborted(untilAborted(work, channel.broken), this.closing.signal);
  }

  /** Says what is new at once, and what is not now and then. */
  private remind(text: string): void {
    if (this.reminder?.text === text && Date.now() - this.reminder.at < REMINDER_MS) return;
    this.reminder = { text, at: Date.now() };
    this.notify(text);
  }
}
