/** A fixed number of workers. Each imports once, so work goes to the one that already has its header. */
import { splitImports } from "../lean/header.js";

export interface Worker {
  readonly alive: boolean;
  stop(): Promise<void>;
}

interface Slot<W> {
  busy: boolean;
  worker?: W;
  imports?: string;
  /** The header of its latest job. */
  header?: string;
}

interface Job<W> {
  header: string;
  imports: string;
  /** How many younger jobs have gone ahead while this one was the oldest. */
  overtaken: number;
  grant: (slot: Slot<W>) => void;
  refuse: (reason: Error) => void;
}

/** How far a worker looks for a job that suits it, and how often the oldest job lets one pass. */
const LOOKAHEAD = 256;

export class PoolClosed extends Error {
  constructor() {
    super("the verifier was closed");
  }
}

export class WorkerPool<W extends Worker> {
  private readonly slots: Slot<W>[];
  private readonly waiting: Job<W>[] = [];
  private closed = false;

  constructor(
    size: number,
    private readonly start: (imports: string) => Promise<W>,
  ) {
    this.slots = Array.from({ length: size }, () => ({ busy: false }));
  }

  /**
   * Gives `work` a slot to itself. Its argument returns the slot's worker, a new one if the last has ended.
   * `signal` stops that worker, and the work rejects.
   */
  async run<T>(
    header: string,
    work: (worker: () => Promise<W>) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    this.assertOpen();
    const { imports } = splitImports(header);
    const slot = await new Promise<Slot<W>>((grant, refuse) => {
      this.waiting.push({ header, imports, overtaken: 0, grant, refuse });
      this.dispatch();
    });
    const stop = (): void => void slot.worker?.stop();
    signal?.addEventListener("abort", stop);
    try {
      const result = await work(async () => {
        signal?.throwIfAborted();
        const worker = await this.workerFor(slot, imports);
        signal?.throwIfAborted();
        return worker;
      });
      // What a worker said while it was being stopped is no verdict.
      this.assertOpen();
      signal?.throwIfAborted();
      return result;
    } finally {
      signal?.removeEventListener("abort", stop);
      Object.assign(slot, { busy: false, header });
      this.dispatch();
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const job of this.waiting.splice(0)) job.refuse(new PoolClosed());
    await Promise.all(this.slots.map(async (slot) => slot.worker?.stop()));
  }

  assertOpen(): void {
    if (this.closed) throw new PoolClosed();
  }

  private async workerFor(slot: Slot<W>, imports: string): Promise<W> {
    this.assertOpen();
    if (slot.worker?.alive && slot.imports === imports) return slot.worker;
    await slot.worker?.stop();
    const worker = await this.start(imports);
    Object.assign(slot, { worker, imports });
    if (this.closed) await worker.stop();
    this.assertOpen();
    return worker;
  }

  private dispatch(): void {
    for (;;) {
      const idle = this.slots.filter((slot) => !slot.busy);
      const oldest = this.waiting[0];
      if (idle.length === 0 || !oldest) return;
      const jobs = this.waiting.slice(0, oldest.overtaken < LOOKAHEAD ? LOOKAHEAD : 1);
      const match = (suits: (slot: Slot<W>, job: Job<W>) => boolean): [Slot<W>, Job<W>] | undefined => {
        for (const job of jobs) {
          const slot = idle.find((candidate) => suits(candidate, job));
          if (slot) return [slot, job];
        }
        return undefined;
      };
      const [slot, job] = match((slot, job) => slot.worker?.alive === true && slot.header === job.header) ??
        match((slot, job) => slot.worker?.alive === true && slot.imports === job.imports) ??
        match((slot) => !slot.worker?.alive) ?? [idle[0]!, oldest];
      if (job !== oldest) oldest.overtaken++;
      this.waiting.splice(this.waiting.indexOf(job), 1);
      slot.busy = true;
      job.grant(slot);
    }
  }
}
