/** `stp dashboard` and `stp report` as commands: their answers, their refusals, and what they leave alone. */
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { stp, temporaryFolder, unpackedReport } from "../../support/files.js";
import { RunWriter, samplingRun, selfPlayRun, writeRun } from "../../support/report-runs.js";
import { startDashboard } from "./support.js";

const REQUESTS = [
  "overview",
  "iteration?run=0&id=1",
  "failures?run=0&id=1",
  "statements?run=0&text=a",
  "statement?run=0&id=7",
  "samples?run=0&id=7",
];

async function served() {
  const folder = temporaryFolder();
  const run = selfPlayRun(join(folder, "run"));
  const before = readFileSync(join(run, "run.db"));
  const dashboard = await startDashboard([run]);
  onTestFinished(async () => void (await dashboard.stop()));
  const status = async (path: string, options = {}) => {
    const [response] = await once(request(dashboard.url + path, options).end(), "response");
    return response.resume().statusCode;
  };
  return { ...dashboard, folder, run, before, status };
}

it("answers only GET, under a local name, with sound parameters", async () => {
  const { url, status } = await served();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/$/);
  const hosts = {
    "localhost:9000": 200,
    "127.0.0.1": 200,
    "[::1]:1": 200,
    "site.example": 403,
    "localhost.site.example": 403,
  };
  for (const [host, code] of Object.entries(hosts))
    for (const path of ["", "api/overview"])
      expect(await status(path, { headers: { host } }), host).toBe(code);
  for (const method of ["POST", "PUT", "DELETE", "HEAD", "OPTIONS"])
    expect(await status("api/overview", { method })).toBe(405);
  for (const query of ["limit=101", "offset=-1", "group=constructor", "text=a&text=b"])
    expect(await status(`api/statements?run=0&${query}`), query).toBe(400);
  for (const path of ["api/statement?run=0&id=99", "api/statement?run=1&id=1", "run.db"])
    expect(await status(path), path).toBe(404);
});

it("leaves the database as it was, and ends cleanly on SIGTERM", async () => {
  const { folder, run, before, status, stop } = await served();
  for (const path of REQUESTS) expect(await status(`api/${path}`)).toBe(200);
  expect(await stp(folder, "report --run run")).toMatchObject({ exitCode: 0, stdout: "stp-report.html" });
  expect(await stop()).toMatchObject({ exitCode: 0, stderr: "" });
  expect(readFileSync(join(run, "run.db")).equals(before)).toBe(true);
  expect(statSync(join(run, "run.db-wal"), { throwIfNoEntry: false })?.size ?? 0).toBe(0);
  expect(readdirSync(folder).sort()).toEqual(["run", "stp-report.html"]);
});

it("holds no transaction that would keep the run from emptying its log", async () => {
  const { run, status } = await served();
  const { store } = new RunWriter(run);
  onTestFinished(() => store.close());
  store.setFacts({ prunedBefore: 2 });
  for (const path of REQUESTS) expect(await status(`api/${path}`)).toBe(200);
  store.sql.first("PRAGMA busy_timeout = 0");
  expect(store.sql.first("PRAGMA wal_checkpoint(TRUNCATE)")).toEqual({ busy: 0, log: 0, checkpointed: 0 });
});

it("explains a busy port, and a run that has gone", async () => {
  const { folder, run, port, url } = await served();
  expect(await stp(folder, `dashboard --run run --port ${port}`)).toMatchObject({
    exitCode: 1,
    stderr: `stp: port ${port} is in use; choose another with --port, or any free one with --port 0`,
  });
  rmSync(run, { recursive: true });
  const response = await fetch(`${url}api/overview`);
  expect(await response.json()).toMatchObject({
    runs: [{ name: "run", error: `${run}: not a run folder (it has no run.db)` }],
  });
});

it.each([
  ["dashboard --run run --port 70000", "from 0 to 65535"],
  ["dashboard --run run --run absent", "absent: not a run folder"],
  ["report --run absent", "absent: not a run folder"],
  ["report --run run --out run/run.db", "is not replaced"],
  ["report --run run --out run", "is not replaced"],
])("refuses %s", async (command, message) => {
  const folder = temporaryFolder();
  selfPlayRun(join(folder, "run"));
  expect(await stp(folder, command)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  expect(readdirSync(folder)).toEqual(["run"]);
});

it("replaces a report with one that has its libraries' notices, and none of the run's addresses or paths", async () => {
  const folder = temporaryFolder({ "out/page.html": "old" });
  writeRun(selfPlayRun(join(folder, "run")), undefined, (run) => {
    for (const status of ["error", "bad-header"])
      run.statement(status, "theorem t", {
        status,
        reason: "private-server has no Mathlib in\n/private-path/lib",
      });
  });
  await stp(folder, "report --run run --run ./run/ --out out/page.html");
  const html = unpackedReport(join(folder, "out", "page.html"));
  const has = (text: string) => html.includes(text);
  expect(
    [
      "Apache ECharts",
      "Mike Bostock",
      "Jason Miller",
      "zrender",
      "default-src 'none'",
      "connect-src 'none'",
    ].filter((text) => !has(text)),
  ).toEqual([]);
  expect(["private-path", "private-host", "private-server", folder].filter(has)).toEqual([]);
  expect(html.match(/"plannedIterations":/g)).toHaveLength(1);
});

it("bounds the report of a run whose few samples are very long", async () => {
  const folder = temporaryFolder();
  samplingRun(join(folder, "run"), 30, "x".repeat(500_000));
  await stp(folder, "report --run run --out new/page.html");
  const html = unpackedReport(join(folder, "new", "page.html"));
  // Three failed samples of the first statement, and one of each other.
  expect(html.match(/"x{2000}… \[cut for the report]"/g)).toHaveLength(3 + 29);
  expect(html.length).toBeLessThan(1_000_000);
});
