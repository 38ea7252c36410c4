import { setImmediate, setTimeout } from "node:timers/promises";
import { expect, it } from "vitest";
import type { Sampling } from "../../../src/sampling/context.js";
import { drawAndCheck } from "../../../src/sampling/work.js";

const ITEMS = Array.from({ length: 1000 }, (_, id) => ({ id }));
const CONTEXT = {
  policy: {},
  verifier: { concurrency: 1 },
  signal: new AbortController().signal,
  emit: () => {},
} as unknown as Sampling;

function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

it("draws everything while no check has ended, and then checks each once", async () => {
  const allDrawn = gate();
  const checked: number[] = [];
  await drawAndCheck(CONTEXT, "proving", ITEMS, {
    draw: async (item) => void (item === ITEMS.at(-1) && allDrawn.open()),
    check: async ({ id }) => {
      await allDrawn.opened;
      checked.push(id);
    },
  });
  expect(checked.toSorted((a, b) => a - b)).toEqual(ITEMS.map(({ id }) => id));
});

it("checks the others while the first draw is still out", async () => {
  const lastChecked = gate();
  const checked: number[] = [];
  await drawAndCheck(CONTEXT, "proving", ITEMS, {
    draw: async ({ id }) => (id === 0 ? lastChecked.opened : undefined),
    check: async (item) => {
      checked.push(item.id);
      if (item === ITEMS.at(-1)) lastChecked.open();
    },
  });
  expect(checked.at(-1)).toBe(0);
});

it.each(["draw", "check"])("starts nothing more once a %s has failed", async (failing) => {
  let started = 0;
  const step =
    (name: string) =>
    async ({ id }: { id: number }) => {
      started++;
      if (name === failing && id === 100) throw new Error("broken");
    };
  const steps = { draw: step("draw"), check: step("check") };
  await expect(drawAndCheck(CONTEXT, "proving", ITEMS, steps)).rejects.toThrow("broken");
  const atFailure = started;
  await setTimeout(50);
  expect(started).toBe(atFailure);
  expect(started).toBeLessThan(ITEMS.length);
});

it("lets the event loop turn between draws that never wait", async () => {
  const turns = new Set<number>();
  let turn = 0;
  const work = drawAndCheck(CONTEXT, "proving", ITEMS, {
    draw: async () => void turns.add(turn),
    check: async () => {},
  }).then(() => "ended");
  while ((await Promise.race([work, setImmediate()])) !== "ended") turn++;
  expect(turns.size).toBe(ITEMS.length);
});
