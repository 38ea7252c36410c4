/** `stp worker` and the commands that use it, as processes, with real Lean. */
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { cachePath } from "../../../../src/core/paths.js";
import { openQueue } from "../../../../src/verify/queue/open-queue.js";
import { STARTER, STARTER_HEADER } from "../../../support/builtin.js";
import { configWith, quiet } from "../../../support/config.js";
import { jsonLines, parseLines, stp, temporaryFolder } from "../../../support/files.js";
import { check, openTestVerifier } from "../../../support/lean.js";
import type { QueueServer } from "../../../support/queue-server.js";
import { CASES, GOOD, TRUE_CLAIM } from "../../../support/verifier-cases.js";
import { eventually, jobsOn, keysOn, testServer } from "./support.js";

const ENDLESS = " sleep 600000";

function folderFor({ url, caFile }: QueueServer, files = {}) {
  const authority = caFile === undefined ? "" : `caFile = "${caFile}"`;
  const config = `[verify]\nkind = "queue"\n[queue]\nurl = "${url}"\nlease = 2\n${authority}`;
  return temporaryFolder({ "queue.toml": config, ...files });
}

/** A command on the queue, with what it has printed so far. */
function launch(folder: string, command: string, env = {}) {
  const child = stp(folder, `${command} --config queue.toml`, env);
  onTestFinished(() => void child.kill("SIGKILL"));
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) child[name].on("data", (text) => (printed[name] += text));
  const says = (text: string) => eventually(() => expect(printed.stderr).toContain(text));
  return { child, printed, says };
}

it("serves snippets over HTTP from a queue's worker", async () => {
  const folder = folderFor(await testServer());
  const { printed } = launch(folder, "serve --port 0");
  launch(folder, "worker --workers 1");
  await eventually(() => expect(printed.stdout).toContain("\n"));
  const snippets = ["decide", "sorry", "exact h"].map((id) => ({
    id,
    code: `example : 1 < 2 := by\n  ${id}`,
  }));
  const reply = await fetch(`${printed.stdout.trim()}/api/check`, {
    method: "POST",
    body: JSON.stringify({ snippets }),
  });
  const { results } = JSON.parse(await reply.text());
  expect(results[0].response).toEqual({ env: 0 });
  expect(results[1].response.sorries).toMatchObject([{ pos: { line: 2, column: 2 }, goal: "⊢ 1 < 2" }]);
  expect(results[2].response.messages).toMatchObject([{ severity: "error", endPos: { line: 2, column: 9 } }]);
});

it("gives a local run's verdicts though one worker is killed, one is stopped and the server restarts", async () => {
  const server = await testServer();
  const cases = CASES.filter(({ header = "" }) => header === "").map(
    ({ title, statement, proof, lemmas }) => ({
      id: title,
      statement: statement ?? TRUE_CLAIM,
      proof,
      lemmas,
    }),
  );
  const slow = Array.from({ length: 12 }, (_, index) => ({
    id: `slow ${index}`,
    statement: `theorem slow : ${index} < 6 := by`,
    proofs: ["\n  sleep 300\n  decide", " sorry"],
  }));
  const folder = folderFor(server, { "proofs.jsonl": jsonLines([...slow, ...cases]) });
  const harness = launch(folder, "verify proofs.jsonl --timeout 120");
  const progress = async () => {
    const before = harness.printed.stdout;
    await eventually(() => expect(harness.printed.stdout).not.toBe(before));
  };
  const killed = launch(folder, "worker --workers 1");
  await progress();
  killed.child.kill("SIGKILL");
  const stopped = launch(folder, "worker --workers 1");
  await stopped.says("Serving");
  await progress();
  await server.kill();
  await harness.says("Waiting for the queue's server");
  await server.start();
  await harness.says("The queue is back");
  await progress();
  stopped.child.kill("SIGTERM");
  expect((await stopped.child).exitCode).toBe(0);
  // Its own limits would change the verdicts.
  launch(
    folder,
    "worker --workers 1 --set verify.axioms=sorryAx --set verify.timeout=0.1 --set verify.messages=false",
  );

  const [remote, local] = [
    await harness.child,
    await stp(folder, "verify proofs.jsonl --timeout 120 --workers 1"),
  ];
  const untimed = (text: string) => parseLines(text).map((row) => ({ ...row, ms: 0 }));
  expect(remote.exitCode, remote.stderr).toBe(0);
  expect(untimed(remote.stdout)).toEqual(untimed(local.stdout));
  expect(untimed(remote.stdout).map(({ verdict }) => verdict)).toEqual(
    expect.arrayContaining(["proved", "failed", "sorry", "forbidden"]),
  );
});

it("gives a dead worker's job to another, and calls it an error when that one dies too", async () => {
  const server = await testServer();
  const folder = folderFor(server);
  const config = configWith({ verify: { timeout: 3600 }, queue: { url: server.url, lease: 3 } });
  const verifier = await openQueue(config, quiet);
  onTestFinished(() => verifier.close());
  const verdicts = check(verifier, "", TRUE_CLAIM, GOOD, ENDLESS);
  const holders = new Set<string | null>([null]);
  for (let deaths = 0; deaths < 2; deaths++) {
    const worker = launch(folder, "worker --workers 1");
    await eventually(async () => {
      const holder = await server.ask(async (redis) => redis.get((await redis.keys("*:lock"))[0] ?? "none"));
      expect(holders).not.toContain(holder);
      holders.add(holder);
    });
    worker.child.kill("SIGKILL");
  }
  launch(folder, "worker --workers 1");
  expect(await verdicts).toMatchObject([
    { verdict: "error" },
    { verdict: "error", message: expect.stringContaining("stalled") },
  ]);

  const [module, source] = ["Init.Core", "theorem two : 1 + 1 = 2 := by\n  exact Nat.add_comm 1 1\n"];
  const local = await openTestVerifier();
  expect(await verifier.extract(module, source)).toEqual(await local.extract(module, source));
  const restated = [
    { header: "", statement: "theorem t (n : Nat) : n + 1 = 2 := by" },
    { count: 2, seed: 0 },
  ] as const;
  const rewriting = await verifier.rewrite!(...restated);
  expect(rewriting.variants).toHaveLength(2);
  expect(rewriting).toEqual(await local.rewrite!(...restated));
  const refused = [restated[0], { proof: " exact absent" }] as const;
  expect(await verifier.listErrors!(...refused)).toMatchObject([{ start: { line: 1, column: 44 } }]);
});

it("runs self-play and the doctor over TLS, and stores no password", async () => {
  const server = await testServer({ tls: true });
  const rows = STARTER.filter((_, index) => index % 60 === 0);
  const folder = folderFor(server, { "set.jsonl": jsonLines(rows), "header.lean": STARTER_HEADER });
  const data = "--dataset set.jsonl --header header.lean --set prove.samples=4 --set verify.timeout=120";
  const alone = await launch(folder, `doctor ${data}`).child;
  expect([alone.exitCode, alone.stdout]).toEqual([1, expect.stringContaining("no `stp worker`")]);

  const worker = launch(folder, "worker --workers 1");
  await worker.says("Waiting for runs");
  const selfPlay = `run ${data} --iterations 2 --set reward.timePenalty=0`;
  const remote = await launch(folder, `${selfPlay} --run remote`).child;
  expect(remote.exitCode, remote.stderr).toBe(0);
  await stp(folder, `${selfPlay} --run local --workers 1`);
  const proofsOf = async (run: string) => {
    await stp(folder, `export --run ${run} --proofs --out ${run}-proofs`);
    const out = join(folder, `${run}-proofs`);
    return readFileSync(
      join(
        out,
        readdirSync(out).find((name) => name.endsWith(".jsonl"))!,
      ),
      "utf8",
    );
  };
  const proofs = await proofsOf("remote");
  expect([proofs, proofs.length > 0]).toEqual([await proofsOf("local"), true]);

  const doctor = await launch(folder, `doctor ${data}`).child;
  expect(doctor.exitCode, doctor.stdout).toBe(0);
  expect(doctor.stdout).toContain("queue, Lean 4.33.0, 1 workers");
  const stored = readdirSync(join(folder, "remote"), { withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ name }) => readFileSync(join(folder, "remote", name), "latin1"));
  expect(stored.join()).toContain(server.url);
  expect([...stored, remote.stderr, doctor.stdout, worker.printed.stderr].join()).not.toContain(
    server.password,
  );
});

it("refuses a worker of another library with status 2, and clears away a killed run's jobs", async () => {
  const server = await testServer();
  const folder = folderFor(server, {
    "proofs.jsonl": jsonLines([{ id: "a", statement: TRUE_CLAIM, proof: ENDLESS }]),
    "app/lakefile.toml": 'name = "app"',
    "app/.lake/build/lib/lean/App.olean": "another library",
  });
  const harness = launch(folder, "verify proofs.jsonl --timeout 3600");
  await harness.says("Waiting for workers");
  expect(await launch(folder, "worker --set lean.project=app").child).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/this worker is refused: .* the built library/),
  });
  expect(await jobsOn(server, "wait")).toBe(1);
  harness.child.kill("SIGKILL");
  launch(folder, "worker --workers 1");
  await eventually(async () => expect(await keysOn(server, "*:runs*")).toEqual([]));
});

it("ends a run and a worker on Ctrl-C while the server is down, and needs none for setup", async () => {
  const server = await testServer();
  const folder = folderFor(server);
  const [worker, harness] = [launch(folder, "worker --workers 1"), launch(folder, "run --run run")];
  await eventually(async () => expect((await stp(folder, "status --run run")).exitCode).toBe(0));
  await server.kill();
  await Promise.all([harness, worker].map(({ says }) => says("Waiting for the queue's server")));
  for (const { child } of [harness, worker]) child.kill("SIGINT");
  expect((await harness.child).stderr).toMatch(/stopped by SIGINT. The same command resumes it.$/);
  expect(await worker.child).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/Stopped.$/) });
  expect((await launch(folder, "setup").child).stderr).toContain("Ready: Lean 4.33.0");
});

it("loses no job to a worker whose checker is deleted under it", async () => {
  const rows = jsonLines([{ id: "a", statement: TRUE_CLAIM, proof: GOOD }]);
  const folder = folderFor(await testServer(), { "proofs.jsonl": rows });
  const checkers = join(folder, "stp", "checkers");
  mkdirSync(checkers, { recursive: true });
  for (const name of readdirSync(cachePath()).filter((name) => name !== "checkers"))
    symlinkSync(cachePath(name), join(folder, "stp", name));
  for (const name of readdirSync(cachePath("checkers")))
    symlinkSync(cachePath("checkers", name), join(checkers, name));
  const broken = launch(folder, "worker --workers 1", { XDG_CACHE_HOME: folder });
  await broken.says("Waiting for runs");
  rmSync(checkers, { recursive: true });
  const harness = launch(folder, "verify proofs.jsonl");
  expect(await broken.child).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("Lean does not work on this machine"),
  });
  launch(folder, "worker --workers 1");
  expect(parseLines((await harness.child).stdout)).toMatchObject([{ verdict: "proved" }]);
});
