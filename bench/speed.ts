/** One timed pass over the workload, start-up included: by `stp verify`, or by the bare community REPL. */
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { packagePath } from "../src/core/paths.js";
import type { Workspace } from "../src/lean/workspace.js";
import { LeanProcess, ProcessEnded } from "../src/verify/lean-process.js";
import { processTree } from "../src/verify/processes.js";
import { findSandbox } from "../src/verify/sandbox.js";
import { type Group, TIMEOUT, type Workload } from "./workload.js";

export interface Pass {
  seconds: number;
  /** For each group. The first has the start-up too. */
  groupSeconds: number[];
  outcomes: Outcome[];
}

type Outcome = "accepted" | "refused" | "timeout";

function passOf(groups: readonly Group[], start: number, answers: [Outcome, at: number][]): Pass {
  let [answered, last] = [0, start];
  const groupSeconds = groups.map(({ proofs }) => {
    const before = last;
    answered += proofs.length;
    last = answers[answered - 1]?.[1] ?? last;
    return (last - before) / 1000;
  });
  return {
    seconds: (performance.now() - start) / 1000,
    groupSeconds,
    outcomes: answers.map(([outcome]) => outcome),
  };
}

interface ReplReply {
  env?: number;
  messages?: { severity: string; data: string }[];
}

const CPU_SAMPLE_MS = 250;
const HEADER_TIMEOUT = 600;

export async function timeStp(
  { header, groups, project }: Workload,
  workers: number,
): Promise<Pass & { harnessShare: number }> {
  const folder = await mkdtemp(join(tmpdir(), "stp-bench-"));
  const file = join(folder, "workload.jsonl");
  await writeFile(file, groups.map((group) => JSON.stringify({ ...group, header })).join("\n"));
  const start = performance.now();
  const command = ["verify", file, `--workers=${workers}`, `--timeout=${TIMEOUT}`];
  if (project !== undefined) command.push(`--set=lean.project=${project}`);
  const stp = execa(process.execPath, [packagePath("bin", "stp.js"), ...command], { stderr: "inherit" });
  // Workers are killed and never waited for, so their time has to be read while they live.
  const ticks = new Map<number, number>();
  const sampler = setInterval(() => {
    for (const { pid, cpuTicks } of processTree(stp.pid!))
      ticks.set(pid, Math.max(cpuTicks, ticks.get(pid) ?? 0));
  }, CPU_SAMPLE_MS);
  try {
    const answers: [Outcome, number][] = [];
    for await (const line of stp) {
      const { ok, verdict } = JSON.parse(line) as { ok: boolean; verdict: string };
      answers.push([ok ? "accepted" : verdict === "timeout" ? "timeout" : "refused", performance.now()]);
    }
    return {
      ...passOf(groups, start, answers),
      harnessShare: ticks.get(stp.pid!)! / [...ticks.values()].reduce((sum, own) => sum + own, 0),
    };
  } finally {
    clearInterval(sampler);
    await rm(folder, { recursive: true });
  }
}

function outcomeOf({ env, messages = [] }: ReplReply): Outcome {
  const isFaulty = messages.some(({ severity, data }) => severity === "error" || /uses .sorry/.test(data));
  return env === undefined || isFaulty ? "refused" : "accepted";
}

/** As other harnesses use it: the header once, then one request a proof, with no audit. */
export async function timeRepl(
  { header, groups }: Workload,
  executable: string,
  workspace: Workspace,
): Promise<Pass> {
  const sandbox = await findSandbox(false);
  const start = performance.now();
  let repl: LeanProcess | undefined;
  const ask = async (request: object, seconds: number): Promise<ReplReply> => {
    repl!.send(`${JSON.stringify(request)}\n\n`);
    let reply = "";
    await repl!.receive(seconds * 1000, (line) => (line === "" ? true : void (reply += line)));
    return JSON.parse(reply) as ReplReply;
  };
  const answers: [Outcome, number][] = [];
  for (const cmd of groups.flatMap(({ statement, proofs }) => proofs.map((proof) => statement + proof))) {
    if (!repl?.alive) {
      repl = new LeanProcess([executable], { workspace, sandbox });
      await ask({ cmd: header }, HEADER_TIMEOUT);
    }
    const outcome = await ask({ cmd, env: 0 }, TIMEOUT).then(outcomeOf, (error: unknown): Outcome => {
      if (!(error instanceof ProcessEnded)) throw error;
      return error.how === "overdue" ? "timeout" : "refused";
    });
    answers.push([outcome, performance.now()]);
  }
  await repl?.stop();
  return passOf(groups, start, answers);
}
