/** What is particular to the community REPL. */
import { chmodSync } from "node:fs";
import { expect, it, onTestFinished } from "vitest";
import { InputError } from "../../../src/core/errors.js";
import { openWorkspace } from "../../../src/lean/workspace.js";
import { checkAxioms } from "../../../src/verify/repl/audit.js";
import { SINGLE_COMMAND_MACRO, singleCommandCheck } from "../../../src/verify/repl/declaration.js";
import { refuseForbiddenWords, refuseLocalDefinitions } from "../../../src/verify/repl/forbidden-words.js";
import { replPool } from "../../../src/verify/repl/repl-pool.js";
import { type CpuClock, firstError, type Script } from "../../../src/verify/repl/session.js";
import { findSandbox } from "../../../src/verify/sandbox.js";
import { configWith, quiet } from "../../support/config.js";
import { temporaryFile } from "../../support/files.js";
import { check, openTestVerifier, REPL, UNRULY_HEADER, verdictsOf } from "../../support/lean.js";
import { GOOD, TRUE_CLAIM } from "../../support/verifier-cases.js";

function shellScript(body: string): string {
  const path = temporaryFile("repl", `#!/bin/sh\n${body}`);
  chmodSync(path, 0o755);
  return path;
}

/** A REPL that gives one reply to everything. */
function parrot(reply: string): string {
  return shellScript(`while read -r line && read -r blank; do printf '%s\\n\\n' '${reply}'; done`);
}

async function openPool(repl: string, timeout = 60, clock?: CpuClock) {
  const pool = replPool({
    settings: configWith({ verify: { repl } }).verify,
    workers: 1,
    workspace: await openWorkspace(undefined, quiet),
    sandbox: await findSandbox(false),
  });
  onTestFinished(() => pool.close());
  return (...script: Script) => pool.withSession("", (session) => session(script, timeout, clock));
}

it.each([
  ["a failure with no messages", '{"message": "Unknown environment."}'],
  ["text that is not JSON", "oops"],
  ["silence about axioms", '{"env": 0}'],
])("takes %s for a fault, never for a proof", async (_, reply) => {
  const verifier = await openTestVerifier({ kind: "repl", repl: parrot(reply) });
  expect(await verdictsOf(verifier, "", TRUE_CLAIM, GOOD)).toEqual(["error"]);
});

it("names the setting when the executable is missing", async () => {
  await expect(openTestVerifier({ kind: "repl" })).rejects.toThrow("set verify.repl");
  await expect(openTestVerifier({ kind: "repl", repl: "/no/repl" })).rejects.toThrow(
    "/no/repl is not an executable",
  );
});

it("refuses a REPL that does not flush, and names the remedy", async () => {
  // Like the REPL, sed buffers what it writes to a pipe.
  const repl = shellScript(`exec sed 's/^{.*/{"message": "Unknown environment."}/'`);
  const opening = openTestVerifier({ kind: "repl", repl });
  await expect(opening).rejects.toThrow(/does not flush.*git cherry-pick 4fc1e6d/);
  await expect(opening).rejects.toBeInstanceOf(InputError);
});

it("does not take a slow start or a slow reply for that", async () => {
  const repl = shellScript(`read -r line; sleep 3; printf '{"message": "late"}\\n\\n'; exec cat`);
  await expect(openTestVerifier({ kind: "repl", repl })).resolves.toMatchObject({ concurrency: 1 });
});

it.runIf(process.platform === "linux")("charges a proof its own CPU time, and no index", async () => {
  const verifier = await openTestVerifier({ kind: "repl", repl: REPL, timeout: 0.5 });
  const proofs = [`\n  sleep 1000${GOOD}`, " exact?", " repeat skip"];
  const [waiting, search, endless] = await check(
    verifier,
    "set_option maxHeartbeats 0",
    TRUE_CLAIM,
    ...proofs,
  );
  expect([waiting!.verdict, search!.verdict]).toEqual(["proved", "proved"]);
  expect(waiting!.ms).toBeLessThanOrEqual(500);
  expect(endless).toMatchObject({ verdict: "timeout", message: "over the time limit of 500 ms" });
  expect(endless!.ms).toBeGreaterThan(500);
});

it.runIf(process.platform === "linux")("ends by the wall clock a proof that only sleeps", async () => {
  const run = await openPool(
    shellScript(`read -r line; printf '{"env": 0}\\n\\n'; exec sleep 600`),
    0.01,
    {},
  );
  await expect(run("import Init", "sleep")).rejects.toMatchObject({
    verdict: "timeout",
    message: "no answer from Lean in 5.1 s",
  });
});

it("replaces a REPL after 2,000 commands", async () => {
  const run = await openPool(
    parrot(`{"env": 0, "messages": [{"severity": "info", "pos": {"line": 1}, "data": "'$$'"}]}`),
  );
  const processes: string[] = [];
  for (let index = 0; index < 2500; index++) processes.push((await run("import Init", `${index}`))[0]!.data);
  expect(new Set(processes).size).toBe(2);
  expect(processes.lastIndexOf(processes[0]!)).toBe(1998);
});

it.runIf(process.platform === "linux")("replaces a REPL that has grown", async () => {
  const header = `${UNRULY_HEADER}elab "leak" : tactic => do
  let held := Array.replicate 80000000 (← getGoals).length
  discard <| IO.asTask (prio := .dedicated) do IO.sleep 100000; IO.println held[(← IO.monoMsNow) % 9]!`;
  const verifier = await openTestVerifier({ kind: "repl", repl: REPL, sandbox: false, timeout: 60 });
  const proofs = [" report_process", " (report_process)", " leak", " ((report_process))"];
  const [first, second, , third] = (await check(verifier, header, TRUE_CLAIM, ...proofs)).map(
    ({ message }) => message,
  );
  expect(first).toMatch(/process \d+/);
  expect(second).toBe(first);
  expect(third).not.toBe(first);
});

it("has Lean's parser find code that the search for words might miss", async () => {
  const run = await openPool(REPL);
  const objection = async (proof: string) =>
    firstError(await run("import Lean", SINGLE_COMMAND_MACRO, singleCommandCheck(TRUE_CLAIM + proof)));
  expect(await objection(GOOD)).toBeUndefined();
  expect(await objection(" run_tac pure ()")).toContain("refused");
  expect(await objection(" set_option debug.skipKernelTC true in decide")).toContain("refused");
});

it.each([
  "x <-- run_tac",
  "{ k //-k = by_elab x } -- -/",
  "/-/- -/ run_tac x -- -/",
  '/--/ " -/ run_tac x -- "',
  `1'"' run_tac x -- "`,
  String.raw`1r"\" run_tac x -- "`,
  'm!"{"" ++ by_elab x}"',
  "exact 0xFrun_tac",
  "exact 1.unsafe x",
  "set_option «debug».skipKernelTC true in x",
  "exact «unsafeIO» x",
])("sees the code in %s", (text) => {
  expect(() => refuseForbiddenWords(text, false)).toThrow("is not allowed");
});

it("takes a local definition only where nothing could run it", () => {
  const local = "theorem one : True := by\n  let rec step := 1\n  trivial";
  const after = "theorem one : True := trivial\nwhere step := 1";
  for (const text of [local, after]) {
    expect(() => refuseLocalDefinitions(text, false)).not.toThrow();
    expect(() => refuseLocalDefinitions(text, true)).toThrow("`let rec`");
    expect(() => refuseLocalDefinitions(`${text}\ndecreasing_by omega`, false)).toThrow("`let rec`");
  }
  const fields = "theorem one : True ↔ True where -- let rec\n  mp := id\n  mpr := True.rec id";
  expect(() => refuseLocalDefinitions(fields, true)).not.toThrow();
});

it("reads the axioms whatever the theorem is called", () => {
  const allowed = ["propext", "Lean.ofReduceBool"];
  expect(() =>
    checkAxioms(["'t' depends on axioms: [propext,\n t._native.bv_decide.ax_1_2]"], allowed),
  ).not.toThrow();
  expect(() =>
    checkAxioms(["'«' does not depend on any axioms»' depends on axioms: [sorryAx]"], allowed),
  ).toThrow("sorry");
  expect(() =>
    checkAxioms(["'«' depends on axioms: [propext]»' depends on axioms: [cheat]"], allowed),
  ).toThrow("axiom");
  expect(() => checkAxioms(["'t' uses nothing"], allowed)).toThrow("cannot read");
});
