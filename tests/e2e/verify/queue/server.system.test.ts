/** The server restarts, forgets, hangs, or will not have us. */
import { expect, it, vi } from "vitest";
import { InputError, RunError } from "../../../../src/core/errors.js";
import { configWith } from "../../../support/config.js";
import { temporaryFile, temporaryFolder } from "../../../support/files.js";
import { makeCertificate } from "../../../support/queue-server.js";
import { echo, eventually, expectEchoes, jobsOn, keysOn, never } from "./support.js";
import { openRun, startWorker, testServer, THEOREM } from "./support.js";

it.each([false, true])("answers every job across a restart (persistent: %s)", async (persistent) => {
  const server = await testServer({ persistent });
  const { verifier, log } = await openRun(server);
  let release!: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  const worker = startWorker(server, { processes: 2, check: (proofs) => held.then(() => echo(proofs)) });
  const done = expectEchoes(verifier, 40);
  await eventually(() => expect(worker.taken).toHaveLength(2));
  await server.kill();
  release();
  await eventually(() => expect(log.join()).toContain("Waiting for the queue's server"));
  await server.start();
  await done;
  expect(log.join()).toMatch(/The queue is back; \d+ jobs were sent again/);
  await verifier.close();
  await eventually(async () => expect(await keysOn(server, "*:runs*")).toEqual([]));
});

it.each([
  ["*", "lease ran out"],
  ["*:wait", "lost a job or its reply"],
])("sends jobs again when the keys %s vanish under a live connection", async (pattern, reason) => {
  const server = await testServer();
  const { verifier, log } = await openRun(server, { queue: { lease: 600 } });
  const done = expectEchoes(verifier, 3);
  await eventually(async () => expect(await jobsOn(server, "wait")).toBe(3));
  await server.ask(async (redis) => redis.del(await redis.keys(pattern)));
  await eventually(() => expect(log.join()).toContain(reason));
  startWorker(server);
  await done;
});

it.each(["kill", "freeze"] as const)("closes both ends while the server is down (%s)", async (fault) => {
  const server = await testServer();
  const { verifier } = await openRun(server);
  const worker = startWorker(server, { check: never });
  const requests = Array.from({ length: 9 }, () => verifier.verify(THEOREM, [{ proof: "a" }]).catch(String));
  await eventually(() => expect(worker.taken).not.toEqual([]));
  await server[fault]();
  expect(await Promise.all([verifier.close(), worker.stop()])).toEqual([undefined, undefined]);
  expect(new Set(await Promise.all(requests))).toEqual(new Set(["Error: the verifier was closed"]));
});

it("works over TLS, and names what is wrong with a password, a certificate or an address", async () => {
  const server = await testServer({ tls: true });
  const worker = startWorker(server);
  const { verifier } = await openRun(server);
  await expectEchoes(verifier, 3);
  await Promise.all([verifier.close(), worker.stop()]);

  const expectRefusal = async (queue: object, kind: typeof RunError, message: RegExp) => {
    const error = await openRun(server, { queue }).catch((error: unknown) => error);
    expect(error).toBeInstanceOf(kind);
    expect(String(error)).toMatch(message);
    expect(String(error)).not.toContain(process.env.STP_QUEUE_PASSWORD ?? server.password);
  };
  const { certificate } = await makeCertificate(temporaryFolder());
  const plain = server.url.replace("rediss", "redis");
  await expectRefusal({ caFile: certificate }, InputError, /TLS failed; check queue.caFile/);
  await expectRefusal({ caFile: undefined }, InputError, /TLS failed; check queue.caFile/);
  await expectRefusal({ caFile: temporaryFile("ca.pem", "text") }, InputError, /cannot read a PEM/);
  await expectRefusal({ url: plain }, InputError, /must start with rediss/);
  await expectRefusal({ url: plain, caFile: undefined }, RunError, /whether it needs redis:\/\/ or rediss/);
  await expectRefusal({ url: `${server.url}/99` }, RunError, /DB index/);
  await expectRefusal({ url: undefined }, InputError, /set queue.url/);
  await expectRefusal({ user: "nobody" }, InputError, /refused the password/);
  vi.stubEnv("STP_QUEUE_PASSWORD", "not-the-password");
  await expectRefusal({}, InputError, /refused the password/);
  vi.stubEnv("STP_QUEUE_PASSWORD", undefined);
  await expectRefusal({}, InputError, /wants a password; set STP_QUEUE_PASSWORD/);
  await server.kill();
  await expectRefusal({}, RunError, /no working server answers.*ECONNREFUSED/);
});

it.each(["redis://:secret@127.0.0.1", "redis://127.0.0.1?password=secret", "secret"])(
  "keeps %s out of the settings and out of the message",
  (url) => {
    expect(() => configWith({ queue: { url } })).toThrow(/^test: queue.url: (?!.*secret)/);
  },
);
