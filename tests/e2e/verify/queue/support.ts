/** Both ends of a queue in this process, on a real server, with a script in place of Lean. */
import { setMaxListeners } from "node:events";
import { expect, onTestFinished, vi } from "vitest";
import { untilAborted } from "../../../../src/core/abort.js";
import type { Proof } from "../../../../src/core/theorem.js";
import type { Verdict, Verifier } from "../../../../src/core/verifier.js";
import { Dispatcher } from "../../../../src/verify/queue/dispatcher.js";
import type { Machine } from "../../../../src/verify/queue/machine.js";
import { limitsSchema } from "../../../../src/verify/queue/protocol.js";
import { QueueVerifier } from "../../../../src/verify/queue/queue-verifier.js";
import { serve } from "../../../../src/verify/queue/serve.js";
import { configWith } from "../../../support/config.js";
import { type QueueServer, startQueueServer } from "../../../support/queue-server.js";

export const IDENTITY = { version: "4.33.0", commit: "abc", library: "none", checker: "def" };
export const THEOREM = { header: "", statement: "theorem goal : True := by" };

export const eventually = <T>(check: () => T) => vi.waitFor(check, { timeout: 60_000, interval: 50 });

/** A server that ends with the test. Its password is in the environment. */
export async function testServer(options?: Parameters<typeof startQueueServer>[0]) {
  const server = await startQueueServer(options);
  vi.stubEnv("STP_QUEUE_PASSWORD", server.password);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await server.close();
  });
  return server;
}

function settingsFor({ url, caFile }: QueueServer, queue = {}) {
  return configWith({ queue: { url, caFile, lease: 2, ...queue } }).queue;
}

export const keysOn = (server: QueueServer, pattern = "*") => server.ask((redis) => redis.keys(pattern));

export function jobsOn(server: QueueServer, state: "wait" | "active") {
  return server.ask(async (redis) => {
    const lengths = await Promise.all((await redis.keys(`*:${state}`)).map((key) => redis.llen(key)));
    return lengths.reduce((sum, length) => sum + length, 0);
  });
}

export async function openRun(server: QueueServer, { identity = IDENTITY, verify = {}, queue = {} } = {}) {
  const log: string[] = [];
  const settings = settingsFor(server, queue);
  const terms = { identity, limits: limitsSchema.parse(configWith({ verify }).verify) };
  const dispatcher = await Dispatcher.open(settings, terms, (line) => log.push(line));
  const verifier = new QueueVerifier(dispatcher, settings.plannedWorkers);
  onTestFinished(() => verifier.close());
  return { verifier, log };
}

/** Each verdict's message is its proof, so that a reply that went astray shows. */
export function echo(proofs: readonly Proof[]): Verdict[] {
  return proofs.map(({ proof }) => ({ verdict: "failed", message: proof, premises: [], ms: 1 }));
}

export const never = () => new Promise<never>(() => undefined);

interface Script {
  identity?: typeof IDENTITY;
  processes?: number;
  queue?: object;
  check?: (proofs: readonly Proof[], limits: Parameters<Machine["open"]>[0]["limits"]) => unknown;
}

export function startWorker(server: QueueServer, script: Script = {}) {
  const { identity = IDENTITY, processes = 1, check = echo, queue } = script;
  const taken: string[] = [];
  const log: string[] = [];
  const open: Machine["open"] = ({ limits }) => {
    const closed = new AbortController();
    setMaxListeners(processes, closed.signal);
    const verify = async (_: unknown, proofs: readonly Proof[]) => {
      taken.push(proofs[0]!.proof);
      return untilAborted(Promise.resolve(check(proofs, limits)), closed.signal);
    };
    return { concurrency: processes, verify, close: async () => closed.abort() } as unknown as Verifier;
  };
  const stopping = new AbortController();
  const machine = { processes, identify: async () => identity, open };
  /** Resolves to its error, if it ends with one. */
  const ended = serve(settingsFor(server, queue), machine, (line) => log.push(line), stopping.signal).catch(
    (error: unknown) => error,
  );
  const stop = () => (stopping.abort(), ended);
  onTestFinished(async () => void (await stop()));
  return { taken, log, ended, stop };
}

/** Sends `count` groups at once, and resolves when each has had its own echo. */
export async function expectEchoes(verifier: Verifier, count: number, label = "proof") {
  const groups = Array.from({ length: count }, (_, index) => [
    { proof: `${label} ${index}` },
    { proof: "∀ 𝓝" },
  ]);
  expect(await Promise.all(groups.map((proofs) => verifier.verify(THEOREM, proofs)))).toEqual(
    groups.map(echo),
  );
}
