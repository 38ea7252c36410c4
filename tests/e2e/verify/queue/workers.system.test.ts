/** Workers come and go, and runs share them. */
import { expect, it } from "vitest";
import { InputError } from "../../../../src/core/errors.js";
import { RetryingVerifier } from "../../../../src/verify/retrying-verifier.js";
import { echo, eventually, expectEchoes, IDENTITY, jobsOn, keysOn, never } from "./support.js";
import { openRun, startWorker, testServer, THEOREM } from "./support.js";

it("waits for workers and says so, and keeps as many jobs on the server as they can use", async () => {
  const server = await testServer();
  const { verifier, log } = await openRun(server);
  const wrapped = new RetryingVerifier(verifier);
  const done = expectEchoes(verifier, 500);
  await eventually(() => expect(log.join()).toContain("Waiting for workers: start `stp worker`"));
  expect([await jobsOn(server, "wait"), wrapped.concurrency]).toEqual([4, 64]);

  const large = startWorker(server, { processes: 100, check: never });
  await eventually(async () =>
    expect([await jobsOn(server, "active"), await jobsOn(server, "wait")]).toEqual([100, 300]),
  );
  expect(wrapped.concurrency).toBe(100);
  await large.stop();
  startWorker(server, { processes: 2 });
  await done;
});

it("hands a stopped worker's jobs on without waiting for its locks, and holds that against no job", async () => {
  const server = await testServer();
  const { verifier } = await openRun(server, { queue: { lease: 3600 } });
  const done = expectEchoes(verifier, 2);
  for (let stops = 0; stops < 3; stops++) {
    const worker = startWorker(server, { processes: 2, check: never });
    await eventually(() => expect(worker.taken).toHaveLength(2));
    expect(await worker.stop()).toBeUndefined();
    expect(await jobsOn(server, "wait")).toBe(2);
  }
  startWorker(server);
  await done;
});

it("serves one run after another, and leaves nothing on the server", async () => {
  const server = await testServer();
  const worker = startWorker(server, { processes: 4 });
  await eventually(() => expect(worker.log.join()).toContain("Waiting for runs"));
  for (const label of ["first", "second"]) {
    const { verifier } = await openRun(server);
    await expectEchoes(verifier, 300, label);
    const [events] = await keysOn(server, "*:events");
    await eventually(async () => expect(await server.ask((redis) => redis.xlen(events!))).toBeLessThan(5));
    expect((await keysOn(server)).length).toBeLessThan(15);
    await verifier.close();
  }
  await eventually(async () => expect(await keysOn(server, "*:runs*")).toEqual([]));
  await worker.stop();
  expect(await keysOn(server, "*:workers*")).toEqual([]);
});

it("serves two runs at once, each on its own terms, and none of another name", async () => {
  const server = await testServer();
  const [hasty, patient] = [await openRun(server, { verify: { timeout: 1 } }), await openRun(server)];
  const elsewhere = await openRun(server, { queue: { name: "other" } });
  const waiting = expectEchoes(elsewhere.verifier, 1, "elsewhere");
  const worker = startWorker(server, { check: (_, { timeout }) => echo([{ proof: `${timeout} s` }]) });
  const answers = await Promise.all(
    [hasty, patient].map(({ verifier }) => verifier.verify(THEOREM, [{ proof: "same" }])),
  );
  expect(answers.flat().map(({ message }) => message)).toEqual(["1 s", "60 s"]);
  startWorker(server, { queue: { name: "other" } });
  await waiting;
  expect(worker.taken).not.toContain("elsewhere 0");
});

it.each([
  [{ version: "4.15.0" }, "Lean is 4.15.0 here and 4.33.0 there"],
  [{ commit: "123" }, "Lean's commit is 123 here"],
  [{ library: "456" }, "the built library (lean.project) is 456 here and none there"],
  [{ checker: "789" }, "stp's checker is 789 here"],
])("refuses a worker with %o, which takes no job", async (change, reason) => {
  const server = await testServer();
  const done = expectEchoes((await openRun(server)).verifier, 3);
  const stranger = startWorker(server, { identity: { ...IDENTITY, ...change } });
  expect(await stranger.ended).toBeInstanceOf(InputError);
  expect(String(await stranger.ended)).toContain(reason);
  expect(stranger.taken).toEqual([]);
  startWorker(server);
  await done;
});

it("keeps a worker that has served, when a run of another library comes", async () => {
  const server = await testServer();
  const worker = startWorker(server);
  const first = await openRun(server);
  await expectEchoes(first.verifier, 1);
  await first.verifier.close();
  const stray = await openRun(server, {
    identity: { ...IDENTITY, library: "456" },
    queue: { plannedWorkers: 1 },
  });
  const unserved = stray.verifier.verify(THEOREM, [{ proof: "stray" }]).catch(String);
  await eventually(() => expect(worker.log.join()).toContain("sits one out"));
  await eventually(() => expect(stray.log.join()).toContain("Waiting for workers"));
  await expectEchoes((await openRun(server)).verifier, 1);
  await stray.verifier.close();
  expect(await unserved).toContain("the verifier was closed");
});

it("loses no job to a worker whose own project is broken", async () => {
  const server = await testServer();
  const done = expectEchoes((await openRun(server)).verifier, 3);
  const broken = startWorker(server, { check: () => Promise.reject(new InputError("run `lake build`")) });
  expect(String(await broken.ended)).toContain("lake build");
  startWorker(server);
  await done;
});
