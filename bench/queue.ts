/** The queue's ceiling: groups a second through a real server, to workers that answer at once. */
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { execaNode } from "execa";
import pMap from "p-map";
import { notify, print } from "../src/cli/output.js";
import { assignmentsOf } from "../src/config/load.js";
import type { Config } from "../src/config/schema.js";
import { readText } from "../src/core/text-file.js";
import type { Proof } from "../src/core/theorem.js";
import { refusal, type Verifier } from "../src/core/verifier.js";
import { STARTER } from "../src/data/starter.js";
import { resolveConfig } from "../src/selfplay/settings.js";
import { Dispatcher } from "../src/verify/queue/dispatcher.js";
import { limitsSchema } from "../src/verify/queue/protocol.js";
import { QueueVerifier } from "../src/verify/queue/queue-verifier.js";
import { serve } from "../src/verify/queue/serve.js";
import { type QueueServer, startQueueServer } from "../tests/support/queue-server.js";
import { sampleWorkload } from "./workload.js";

/** From docs/results.md. */
const PROOFS_PER_CORE_SECOND = 76.5;
const PROOFS_PER_GROUP = 25;

/** Every proof fails with a goal of this size, since a failure is the larger reply. */
const MESSAGE = "h : a + b ≤ c * d\n".repeat(16);
const PROCESSES_PER_WORKER = 64;
const WARM_UP_GROUPS = 2000;
const IDENTITY = { version: "bench", commit: "", library: "", checker: "" };

const options = new Command("npm run bench:queue --")
  .option("--groups <n>", "groups to time", Number, 20_000)
  .option("--workers <n>", "worker processes", Number, 1)
  .option("--serve <url>", "be one of those workers")
  .parse()
  .opts<{ groups: number; workers: number; serve?: string }>();

function configFor(url: string): Config {
  return resolveConfig(assignmentsOf({ queue: { url } }, "bench"));
}

function serveInstantly(url: string): Promise<void> {
  const verifier = {
    concurrency: PROCESSES_PER_WORKER,
    verify: (_, proofs) => Promise.resolve(proofs.map(() => refusal("failed", MESSAGE, 13.1))),
    close: () => Promise.resolve(),
  } satisfies Partial<Verifier> as unknown as Verifier;
  const machine = {
    processes: PROCESSES_PER_WORKER,
    identify: () => Promise.resolve(IDENTITY),
    open: () => verifier,
  };
  const stop = new AbortController();
  process.once("SIGTERM", () => stop.abort());
  return serve(configFor(url).queue, machine, () => undefined, stop.signal);
}

async function usageOf(server: QueueServer): Promise<{ runMs: number; serverMs: number; peakMb: number }> {
  const info = await server.ask((redis) => redis.info());
  const field = (name: string): number => Number(new RegExp(`^${name}:(.*)`, "m").exec(info)![1]);
  const { user, system } = process.cpuUsage();
  return {
    runMs: (user + system) / 1000,
    serverMs: 1000 * (field("used_cpu_user") + field("used_cpu_sys")),
    peakMb: field("used_memory_peak") / 2 ** 20,
  };
}

async function measure(server: QueueServer, verifier: Verifier): Promise<void> {
  const { header, groups } = await sampleWorkload(await readText(STARTER.header));
  const send = async (index: number): Promise<void> => {
    const { statement, proofs } = groups[index % groups.length]!;
    const group = Array.from({ length: PROOFS_PER_GROUP }, (_, n): Proof => ({
      proof: proofs[n % proofs.length]!,
    }));
    const verdicts = await verifier.verify({ header, statement }, group);
    if (verdicts[0]!.verdict === "error") throw new Error(verdicts[0]!.message);
  };
  const sendAll = (count: number): Promise<unknown> =>
    pMap(Array(count).keys(), send, { concurrency: 32 * verifier.concurrency });
  await sendAll(WARM_UP_GROUPS);
  const [before, start] = [await usageOf(server), performance.now()];
  await sendAll(options.groups);
  const rate = options.groups / ((performance.now() - start) / 1000);
  const after = await usageOf(server);
  const perGroup = (part: "runMs" | "serverMs"): string =>
    ((after[part] - before[part]) / options.groups).toFixed(3);
  const cores = Math.round((rate * PROOFS_PER_GROUP) / PROOFS_PER_CORE_SECOND);
  print(`${server.program}: ${Math.round(rate)} groups a second, of ${PROOFS_PER_GROUP} proofs each`);
  print(`That feeds ${cores} cores at ${PROOFS_PER_CORE_SECOND} proofs a second`);
  print(`CPU for a group: ${perGroup("runMs")} ms in the run, ${perGroup("serverMs")} ms in the server`);
  print(`The server's peak memory: ${Math.round(after.peakMb)} MB`);
}

async function main(): Promise<void> {
  const server = await startQueueServer();
  process.env.STP_QUEUE_PASSWORD = server.password;
  const { queue, verify } = configFor(server.url);
  const workers = Array.from({ length: options.workers }, () =>
    execaNode(fileURLToPath(import.meta.url), ["--serve", server.url], { stderr: "inherit", ipc: false }),
  );
  const terms = { identity: IDENTITY, limits: limitsSchema.parse(verify) };
  const verifier = new QueueVerifier(await Dispatcher.open(queue, terms, notify), queue.plannedWorkers);
  try {
    await Promise.race([measure(server, verifier), ...workers]);
  } finally {
    await verifier.close();
    for (const worker of workers) worker.kill();
    await Promise.allSettled(workers);
    await server.close();
  }
}

await (options.serve === undefined ? main() : serveInstantly(options.serve));
