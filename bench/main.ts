/** `npm run bench`: the checker's and the sampler's figures, side by side. Linux only; run it on an idle machine. */
import { cpus } from "node:os";
import { resolve } from "node:path";
import { Option, program } from "commander";
import { notify, print } from "../src/cli/output.js";
import { assignmentsOf } from "../src/config/load.js";
import type { Config } from "../src/config/schema.js";
import { listed } from "../src/core/errors.js";
import { percent } from "../src/core/format.js";
import { readText } from "../src/core/text-file.js";
import { STARTER } from "../src/data/starter.js";
import { splitImports } from "../src/lean/header.js";
import { openWorkspace } from "../src/lean/workspace.js";
import { resolveConfig } from "../src/selfplay/settings.js";
import { withVerifier } from "../src/verify/open-verifier.js";
import { NEW_TOKENS, SAMPLES, timeDecoding } from "./decoding.js";
import { megabytes, report, times } from "./figures.js";
import { watchMemory } from "./memory.js";
import { timeOverlap } from "./overlap.js";
import { type Pass, timeRepl, timeStp } from "./speed.js";
import { readWorkload, sampleWorkload, TIMEOUT, type Workload } from "./workload.js";

interface Options {
  header?: string;
  dataset?: string;
  checkpoint?: string;
  only?: string;
}

const MEMORY_MARKS = [5000, 50_000];

function configFor({ project }: Workload, verify: object): Config {
  return resolveConfig(
    assignmentsOf({ verify: { timeout: TIMEOUT, ...verify }, lean: { project } }, "bench"),
  );
}

function reportPass<P extends Pass>(name: string, pass: P): P {
  const { seconds, outcomes } = pass;
  const count = (wanted: string): number => outcomes.filter((outcome) => outcome === wanted).length;
  const pace = `${seconds.toFixed(1)} s, ${(outcomes.length / seconds).toFixed(1)} proofs a second`;
  report(name, `${pace}; ${count("accepted")} accepted, ${count("timeout")} timed out`);
  return pass;
}

function reportAgainstRepl({ groups }: Workload, ours: Pass, repl: Pass): void {
  report("  stp against it", times(repl.seconds / ours.seconds));
  for (const model of new Set(groups.flatMap((group) => group.model ?? []))) {
    const seconds = ({ groupSeconds }: Pass): number =>
      groupSeconds.reduce((sum, own, index) => sum + (groups[index]!.model === model ? own : 0), 0);
    report(
      `    on ${model}`,
      `${times(seconds(repl) / seconds(ours))} (${seconds(repl).toFixed(1)} s against ${seconds(ours).toFixed(1)} s)`,
    );
  }
  const names = groups.flatMap(({ id, proofs }) => proofs.map((_, index) => `${id}[${index}]`));
  const reportWhere = (figure: string, holds: (isAccepted: boolean, there: string) => boolean): void => {
    const found = names.filter((_, index) =>
      holds(ours.outcomes[index] === "accepted", repl.outcomes[index]!),
    );
    report(figure, `${found.length} ${listed(found)}`);
  };
  reportWhere("  accepted here and refused there", (isAccepted, there) => isAccepted && there === "refused");
  reportWhere(
    "  accepted here and timed out there",
    (isAccepted, there) => isAccepted && there === "timeout",
  );
  reportWhere("  accepted there and not here", (isAccepted, there) => !isAccepted && there === "accepted");
}

async function benchSpeed(workload: Workload): Promise<void> {
  // What is done once for a library is not timed: compiling its tactics, and reading it from disk.
  await withVerifier(configFor(workload, {}), notify, (verifier) =>
    verifier.checkStatement({ header: workload.header, statement: workload.groups[0]!.statement }),
  );
  const one = reportPass("stp verify, one worker", await timeStp(workload, 1));
  const two = reportPass("stp verify, two workers", await timeStp(workload, 2));
  report("Two workers against one", times(one.seconds / two.seconds));
  report("The harness's share of CPU time", `${percent(one.harnessShare)} and ${percent(two.harnessShare)}`);
  const expected = workload.groups.flatMap((group) => group.expected ?? []);
  const differing = expected.filter((isRight, index) =>
    [one, two].some(({ outcomes }) => (outcomes[index] === "accepted") !== isRight),
  );
  if (expected.length > 0) report("Verdicts that differ from `expected`", differing.length);

  if (process.env.LEAN_REPL === undefined) return notify("Set LEAN_REPL to compare with the community REPL.");
  const workspace = await openWorkspace(workload.project, notify);
  const untuned = { ...workspace, environment: { ...workspace.environment, GLIBC_TUNABLES: "" } };
  const repl = await timeRepl(workload, resolve(process.env.LEAN_REPL), untuned);
  reportAgainstRepl(workload, one, reportPass("One worker of the REPL", repl));
}

async function benchMemory(workload: Workload): Promise<void> {
  const config = configFor(workload, { workers: 1 });
  const [early, late] = await withVerifier(config, notify, (verifier) =>
    watchMemory(workload, verifier, MEMORY_MARKS),
  );
  const sizes = [early!, late!].map(({ bytes }) => megabytes(bytes)).join(" and ");
  report(`A worker's memory after ${MEMORY_MARKS.join(" and ")} proofs`, sizes);
  report("  the second against the first", times(late!.bytes / early!.bytes));
  report("  one process throughout", early!.pid === late!.pid ? "yes" : "no");
}

async function benchOverlap(workload: Workload): Promise<void> {
  const config = configFor(workload, {});
  const iterations = await withVerifier(config, notify, (verifier) =>
    timeOverlap(workload, config, verifier),
  );
  for (const [which, { alone, together }] of Object.entries(iterations)) {
    report(`The checker alone, in a ${which} iteration`, `${alone.toFixed(1)} s`);
    report("  with a sampler paced to take as long", times(together / alone));
  }
}

async function benchDecoding(workload: Workload, { checkpoint }: Options): Promise<void> {
  if (checkpoint === undefined) return notify("Give --checkpoint to time ONNX decoding.");
  const { batch, alone, transformers } = await timeDecoding(workload, checkpoint);
  report(`ONNX, ${SAMPLES} samples of ${NEW_TOKENS} tokens`, `${batch.toFixed(1)} tokens a second`);
  report(`  against one at a time (${alone.toFixed(1)})`, times(batch / alone));
  report(`  against Transformers' generate (${transformers.toFixed(1)})`, times(batch / transformers));
}

function projectFor(header: string): string | undefined {
  if (!/\bMathlib\b/.test(splitImports(header).imports)) return undefined;
  const project = process.env.MATHLIB_PROJECT;
  return project
    ? resolve(project)
    : program.error("The header imports Mathlib: set MATHLIB_PROJECT to a built project.");
}

const PARTS = { speed: benchSpeed, memory: benchMemory, overlap: benchOverlap, decoding: benchDecoding };

await program
  .name("npm run bench --")
  .argument(
    "[workload]",
    "JSON Lines with id, statement, proofs, and perhaps model and expected; by default, starter samples",
  )
  .option("--header <file>", "the statements' header; by default, the starter set's")
  .option("--dataset <file>", "without a workload, sample one for all of these statements")
  .option("--checkpoint <folder>", "a whole model from the torch trainer, with its ONNX export")
  .addOption(new Option("--only <part>", "one part of the benchmark").choices(Object.keys(PARTS)))
  .action(async (path: string | undefined, options: Options) => {
    const header = await readText(options.header ?? STARTER.header);
    const proofsOf =
      path === undefined ? sampleWorkload(header, options.dataset) : readWorkload(path, header);
    const workload = { ...(await proofsOf), project: projectFor(header) };
    const proofs = workload.groups.flatMap((group) => group.proofs).length;
    print(
      `${proofs} proofs of ${workload.groups.length} statements, on ${cpus().length} cores of ${cpus()[0]?.model}`,
    );
    for (const [part, bench] of Object.entries(PARTS)) {
      if ((options.only ?? part) === part) await bench(workload, options);
    }
  })
  .parseAsync();
