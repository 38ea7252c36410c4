/** Many clients on one `stp serve` whose workers are killed: whether every request is rightly answered, and its memory. */
import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { Random } from "../src/core/random.js";
import { anonymousMemory, processTree } from "../src/verify/processes.js";
import { megabytes, report } from "./figures.js";
import { withServer } from "./server.js";

interface Result {
  error?: string;
  response?: { messages?: { severity: string }[]; sorries?: unknown[] };
}

const options = new Command("bench:serve-load")
  .option("--clients <n>", "each has one request open at a time", Number, 64)
  .option("--minutes <n>", "how long they send", Number, 10)
  .option("--pause <seconds>", "the mean time between a client's requests", Number, 5)
  .option("--kill <seconds>", "the time between two kills of a worker", Number, 20)
  .option("--workers <n>", "Lean processes", "1")
  .parse()
  .opts<Record<"clients" | "minutes" | "pause" | "kill", number> & { workers: string }>();

const PROOFS = { valid: "rw [Nat.add_comm]", lean_error: "exact Nat.le_refl a", sorry: "sorry" };

function statusOf({ error, response: { messages = [], sorries = [] } = {} }: Result): string {
  if (error !== undefined) return error;
  return messages.some(({ severity }) => severity === "error")
    ? "lean_error"
    : sorries.length > 0
      ? "sorry"
      : "valid";
}

const tally = { sent: 0, right: 0, kills: 0, killsUnderLoad: 0 };
let open = 0;

/** Every request has its own options, definition and statement, so that whatever is kept for one would pile up. */
async function request(url: string): Promise<void> {
  const turn = tally.sent++;
  const start = `set_option maxHeartbeats ${200_000 + turn}\ndef n${turn} := ${turn}\ntheorem t (a : Nat) : a + n${turn} = n${turn} + a := by`;
  const snippets = Object.entries(PROOFS).map(([id, proof]) => ({ id, code: `${start}\n  ${proof}` }));
  open++;
  try {
    const response = await fetch(`${url}/api/check`, { method: "POST", body: JSON.stringify({ snippets }) });
    const statuses = ((await response.json()) as { results: Result[] }).results.map(statusOf).join();
    if (statuses === Object.keys(PROOFS).join()) tally.right++;
    else report(`Request ${turn} got`, statuses);
  } catch (error) {
    report(`Request ${turn} was lost`, String(error));
  }
  open--;
}

await withServer(["--workers", options.workers], async (url, pid) => {
  const end = performance.now() + options.minutes * 60_000;
  const repeat = async (seconds: () => number, work: () => unknown): Promise<void> => {
    for (let ms = 1000 * seconds(); performance.now() + ms < end; ms = 1000 * seconds()) {
      await sleep(ms);
      await work();
    }
  };
  const random = new Random("serve-load");
  const kill = async (): Promise<void> => {
    // An idle worker has no work to lose.
    while (open === 0 && performance.now() < end) await sleep(1);
    await sleep(12);
    const [lean] = processTree(pid)
      .slice(1)
      .toSorted((a, b) => anonymousMemory([b]) - anonymousMemory([a]));
    if (lean === undefined) return;
    process.kill(lean.pid, "SIGKILL");
    tally.kills++;
    if (open > 0) tally.killsUnderLoad++;
  };
  const readMemory = (): void => {
    const [server, ...workers] = processTree(pid);
    report(
      `After ${tally.sent} requests`,
      `server ${megabytes(anonymousMemory([server!]))}, workers ${megabytes(anonymousMemory(workers))}`,
    );
  };
  await Promise.all([
    ...Array.from({ length: options.clients }, () =>
      repeat(
        () => 2 * options.pause * random.next(),
        () => request(url),
      ),
    ),
    repeat(() => options.kill, kill),
    repeat(() => 59, readMemory),
  ]);
});
report("Requests rightly answered", `${tally.right} of ${tally.sent}`);
report("Workers killed", `${tally.kills}, ${tally.killsUnderLoad} with requests open`);
process.exitCode = tally.right === tally.sent ? 0 : 1;
