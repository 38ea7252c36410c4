import { setImmediate } from "node:timers/promises";
import { expect, it } from "vitest";
import { PoolClosed, WorkerPool } from "../../../src/verify/pool.js";

function countingPool(size: number) {
  const workers: { imports: string; alive: boolean; stop: () => Promise<void> }[] = [];
  const pool = new WorkerPool(size, async (imports) => {
    const worker = { imports, alive: true, stop: async () => void (worker.alive = false) };
    workers.push(worker);
    return worker;
  });
  const order: string[] = [];
  const run = (header: string) =>
    pool.run(header, async (worker) => {
      const { imports } = await worker();
      await setImmediate();
      order.push(header);
      return imports;
    });
  return { pool, workers, order, run };
}

it("shares one import among headers with the same imports", async () => {
  const { workers, run } = countingPool(1);
  await Promise.all(["import A\ndef x := 1", "-- note\nimport A\ndef x := 2"].map(run));
  expect(workers).toHaveLength(1);
});

it("routes interleaved work to the worker that has its imports", async () => {
  const { workers, run } = countingPool(2);
  const headers = Array.from({ length: 40 }, (_, index) => `import ${"AB"[index % 2]}\n`);
  expect(await Promise.all(headers.map(run))).toEqual(headers);
  expect(workers).toHaveLength(2);
});

it("lets no job wait for ever behind others that suit the worker", async () => {
  const { order, run } = countingPool(1);
  await Promise.all(["import A", "import B", ...Array(1000).fill("import A")].map(run));
  expect(order.indexOf("import B")).toBeLessThan(300);
});

it("stops its workers and refuses waiting jobs when it closes", async () => {
  const { pool, workers, run } = countingPool(1);
  await run("");
  const jobs = Promise.allSettled([run(""), run("")]);
  await pool.close();
  expect(await jobs).toEqual(Array(2).fill({ status: "rejected", reason: new PoolClosed() }));
  expect(workers.map(({ alive }) => alive)).toEqual([false]);
});
