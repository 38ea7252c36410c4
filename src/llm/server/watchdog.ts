/** Reports requests that wait long, and gives up those that wait far longer than the others took. */
import { duration } from "../../core/format.js";
import type { Notify } from "../../core/notify.js";
import { LostReply } from "./endpoint.js";

const CHECK_MS = 5000;
const FIRST_REPORT_MS = 60_000;
const QUIET_MS = 300_000;
const LEAST_PATIENCE_MS = 120_000;
/** In times that the longest reply would take. A server that answers nobody may just have got a heavier load. */
const PATIENCE = { whileAnswering: 3, whileSilent: 12 };
const REMEMBERED_ANSWERS = 256;

/** The request was given up. */
export class HungRequest extends LostReply {}

export interface Watched<T> {
  /** What waits, such as a statement. */
  name: string;
  origin: string;
  /** How often it was given up before. Each time doubles the patience. */
  hangs?: number;
  /** How much of its token limit the longest reply took. Without this, the request is never given up. */
  shareOfLimit?(answer: T): number;
}

interface Pending extends Watched<never> {
  sentAt: number;
  giveUp: AbortController;
}

export class Watchdog {
  /** The oldest first. */
  private readonly pending = new Set<Pending>();
  private readonly answers: { ms: number; share: number }[] = [];
  private answeredAt = -Infinity;
  private quietUntil = 0;
  private timer?: NodeJS.Timeout;

  constructor(private readonly notify?: Notify) {}

  async watch<T>(watched: Watched<T>, send: (givenUp: AbortSignal) => Promise<T>): Promise<T> {
    const request = { ...watched, sentAt: performance.now(), giveUp: new AbortController() };
    if (this.pending.size === 0) this.timer = setInterval(() => this.check(), CHECK_MS).unref();
    this.pending.add(request);
    try {
      const answer = await send(request.giveUp.signal);
      this.answeredAt = performance.now();
      const share = watched.shareOfLimit?.(answer);
      if (share) this.answers.push({ ms: this.answeredAt - request.sentAt, share });
      if (this.answers.length > REMEMBERED_ANSWERS) this.answers.shift();
      return answer;
    } finally {
      this.pending.delete(request);
      if (this.pending.size === 0) clearInterval(this.timer);
    }
  }

  private check(): void {
    const now = performance.now();
    if (this.answers.length > 0) this.giveUpHung(now);
    const [oldest] = this.pending;
    if (!oldest || now - oldest.sentAt < FIRST_REPORT_MS || now < this.quietUntil) return;
    this.quietUntil = now + QUIET_MS;
    const among = this.pending.size > 1 ? `, the longest of ${this.pending.size} requests` : "";
    const wait = `${oldest.name} has waited ${duration((now - oldest.sentAt) / 1000)} for ${oldest.origin}${among}`;
    this.notify?.(
      this.answeredAt < oldest.sentAt
        ? `Warning: ${wait}, and nothing has been answered in that time`
        : `${wait}; the last answer came ${duration((now - this.answeredAt) / 1000)} ago`,
    );
  }

  private giveUpHung(now: number): void {
    // That time includes queueing. Where all replies were short, one that reaches the limit takes longer in proportion.
    const slowest = Math.max(...this.answers.map(({ ms }) => ms));
    const longestReply = slowest / Math.min(1, Math.max(...this.answers.map(({ share }) => share)));
    for (const request of this.pending) {
      const { origin, sentAt, hangs = 0, giveUp } = request;
      const times = this.answeredAt < sentAt ? PATIENCE.whileSilent : PATIENCE.whileAnswering;
      const patience = Math.max(LEAST_PATIENCE_MS, times * longestReply) * 2 ** hangs;
      if (!request.shareOfLimit || now - sentAt < patience) continue;
      const waits = `${duration((now - sentAt) / 1000)}, where others took up to ${duration(slowest / 1000)}`;
      giveUp.abort(new HungRequest(`${origin}: no reply in ${waits}`));
    }
  }
}
