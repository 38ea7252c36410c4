/** Who is alive on a queue. Leases run out by the server's clock, so the machines' clocks need not agree. */
import type { Redis } from "ioredis";
import type { z } from "zod";
import type { QueueSettings } from "./connection.js";
import { type RunEntry, runEntry, type WorkerEntry, workerEntry } from "./protocol.js";

/** All keys of the member `ID` start with `PREFIX:ID:`, as do those of a BullMQ queue named `ID`. */
export class Leases<Entry> {
  constructor(
    private readonly redis: Redis,
    readonly prefix: string,
    private readonly schema: z.ZodType<Entry>,
  ) {}

  async join(id: string, entry: Entry, leaseMs: number): Promise<void> {
    await this.redis.set(this.leaseKey(id), JSON.stringify(entry), "PX", leaseMs);
    await this.redis.sadd(this.prefix, id);
  }

  /** False if the lease has run out. */
  async renew(id: string, leaseMs: number): Promise<boolean> {
    return (await this.redis.pexpire(this.leaseKey(id), leaseMs)) === 1;
  }

  /** Deletes a member and all its keys. It stays listed to the last, so that anyone can finish the job. */
  async remove(id: string): Promise<void> {
    await this.redis.del(this.leaseKey(id));
    const batches = this.redis.scanStream({ match: `${this.prefix}:${id}:*`, count: 1000 });
    for await (const keys of batches as AsyncIterable<string[]>) {
      if (keys.length > 0) await this.redis.unlink(keys);
    }
    await this.redis.srem(this.prefix, id);
  }

  /** The living members. The dead are removed. */
  async living(): Promise<Map<string, Entry>> {
    const ids = await this.redis.smembers(this.prefix);
    const texts = ids.length === 0 ? [] : await this.redis.mget(ids.map((id) => this.leaseKey(id)));
    const members = new Map<string, Entry>();
    for (const [index, text] of texts.entries()) {
      if (text === null) await this.remove(ids[index]!);
      const entry = this.schema.safeParse(JSON.parse(text ?? "null"));
      if (entry.success) members.set(ids[index]!, entry.data);
    }
    return members;
  }

  private leaseKey(id: string): string {
    return `${this.prefix}:${id}:lease`;
  }
}

export interface QueueLeases {
  runs: Leases<RunEntry>;
  workers: Leases<WorkerEntry>;
}

export function leasesOf(redis: Redis, { name }: QueueSettings): QueueLeases {
  return {
    runs: new Leases(redis, `stp:${name}:runs`, runEntry),
    workers: new Leases(redis, `stp:${name}:workers`, workerEntry),
  };
}

export function leaseTimes({ lease }: QueueSettings): { leaseMs: number; beatMs: number } {
  const leaseMs = Math.round(lease * 1000);
  return { leaseMs, beatMs: Math.min(1000, leaseMs / 5) };
}
