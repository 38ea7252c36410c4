/** Requests that hang, and honest ones that only take long. */
import { beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { untilAborted } from "../../../src/core/abort.js";
import { PromptRefused } from "../../../src/core/policy.js";
import { Watchdog } from "../../../src/llm/server/watchdog.js";
import { openPolicy } from "../../../src/policy/open-policy.js";
import { draw } from "../../support/builtin.js";
import { configWith } from "../../support/config.js";
import { startOpenAi } from "../../support/stand-in-openai.js";

const MINUTE = 60_000;

beforeEach(() => () => void vi.useRealTimers());

function setUp() {
  vi.useFakeTimers();
  const lines: string[] = [];
  const watchdog = new Watchdog((line) => lines.push(line));
  const givenUp: Record<string, number> = {};
  const send = (name: string, minutes: number, share = 1) =>
    watchdog
      .watch({ name, origin: "server", shareOfLimit: () => share }, (signal) =>
        untilAborted(new Promise((resolve) => setTimeout(resolve, minutes * MINUTE)), signal),
      )
      .catch(() => (givenUp[name] = performance.now() / MINUTE));
  return { lines, givenUp, send };
}

it("names a hung request after a minute, and gives it up by what the others took", async () => {
  const { lines, givenUp, send } = setUp();
  void [send("hung", 999), send("a", 0.5), send("b", 1.5)];
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(lines).toEqual([
    "hung has waited 1 min 0 s for server, the longest of 2 requests; the last answer came 30 s ago",
  ]);
  await vi.advanceTimersByTimeAsync(30 * MINUTE);
  expect(Object.keys(givenUp)).toEqual(["hung"]);
  expect(givenUp.hung).toBeCloseTo(4.5, 0);
});

it("waits for a long reply among short ones, and for the end of a deep queue", async () => {
  const { givenUp, send } = setUp();
  void [send("short", 0.2, 0.01), send("long", 25)];
  await vi.advanceTimersByTimeAsync(26 * MINUTE);
  for (let place = 1; place <= 100; place++) void send(`queued ${place}`, 2 * place);
  await vi.advanceTimersByTimeAsync(201 * MINUTE);
  expect(givenUp).toEqual({});
});

it("keeps reporting a server that answers nothing", async () => {
  const { lines, givenUp, send } = setUp();
  void send("first", 999);
  await vi.advanceTimersByTimeAsync(12 * MINUTE);
  expect(lines).toEqual(
    [1, 6, 11].map(
      (minutes) =>
        `Warning: first has waited ${minutes} min 0 s for server, and nothing has been answered in that time`,
    ),
  );
  expect(givenUp).toEqual({});
});

it.each([1, Infinity])(
  "asks again for a statement that hangs %d times, and passes it over at last",
  async (times) => {
    const server = await startOpenAi();
    const lines: string[] = [];
    const config = configWith({ policy: { kind: "openai", model: "m", url: server.url } });
    const policy = await openPolicy(config, (line) => lines.push(line));
    onTestFinished(() => policy.close!());
    await policy.load(undefined);
    vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] });
    const prove = (name: string) =>
      policy.prove({ header: "", statement: `theorem ${name} : True := by` }, { ...draw(2), name });
    await prove("quick");
    let hangs = 0;
    server.fault = ({ body }) =>
      body.prompt.includes("slow") && hangs++ < times ? () => vi.advanceTimersByTime(9 * MINUTE) : undefined;
    if (times === 1) expect(await prove("slow")).toHaveLength(2);
    else await expect(prove("slow")).rejects.toThrow(PromptRefused);
    expect(lines).toContainEqual(
      expect.stringMatching(/^Warning: slow: .* no reply in 2 min.*; trying again$/),
    );
  },
);
