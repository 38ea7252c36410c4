/** `npm run bench`: the checker's and the sampler's figures, side by side. Linux only; run it on an idle machine. */
import { cpus } from "node:os";
import { resolve } from "node:path";
import { Option, program } from "commander";
import { notify, print } from "../src/cli/output.js";
import { assignmentsOf, resolveConfig } from "../src/config/load.js";
import { STARTER } from "../src/data/starter.js";
import { readText } from "../src/data/text-file.js";
import { openWorkspace } from "../src/lean/workspace.js";
import { percent } from "../src/report/status.js";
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

function reportPass<P extends Pass>(name: string, pass: P): P {
  report(
    name,
    `${pass.seconds.toFixed(1)} s, ${(pass.accepted.length / pass.seconds).toFixed(1)} proofs a second`,
  );
  return pass;
}

function differences(expected: readonly boolean[], passes: readonly Pass[]): number {
  return expected.filter((isRight, index) => passes.some(({ accepted }) => accepted[index] !== isRight))
    .length;
}

async function benchSpeed(workload: Workload): Promise<void> {
  const one = reportPass("stp verify, one worker", await timeStp(workload, 1));
  const two = reportPass("stp verify, two workers", await timeStp(workload, 2));
  report("Two workers against one", times(one.seconds / two.seconds));
  report("The harness's share of CPU time", `${percent(one.harnessShare)} and ${percent(two.harnessShare)}`);
  const expected = workload.groups.flatMap((group) => group.expected ?? []);
  if (expected.length > 0) report("Verdicts that differ from `expected`", differences(expected, [one, two]));

  if (process.env.LEAN_REPL === undefined) return notify("Set LEAN_REPL to compare with the community REPL.");
  const executable = resolve(process.env.LEAN_REPL);
  const tuned = await openWorkspace(undefined, notify);
  const plain = { ...tuned, environment: { ...tuned.environment, GLIBC_TUNABLES: "" } };
  for (const [name, workspace] of [
    ["the REPL", plain],
    ["the REPL with our allocator settings", tuned],
  ] as const) {
    const repl = reportPass(`One worker of ${name}`, await timeRepl(workload, executable, workspace));
    report("  stp against it", times(repl.seconds / one.seconds));
    report("  verdicts that differ from it", differences(repl.accepted, [one, two]));
  }
}

async function benchMemory(workload: Workload): Promise<void> {
  const config = resolveConfig(assignmentsOf({ verify: { workers: 1, timeout: TIMEOUT } }, "bench"));
  const [early, late] = await withVerifier(config, notify, (verifier) =>
    watchMemory(workload, verifier, MEMORY_MARKS),
  );
  const sizes = [early!, late!].map(({ bytes }) => megabytes(bytes)).join(" and ");
  report(`A worker's memory after ${MEMORY_MARKS.join(" and ")} proofs`, sizes);
  report("  the second against the first", times(late!.bytes / early!.bytes));
  report("  one process throughout", early!.pid === late!.pid ? "yes" : "no");
}

async function benchOverlap(workload: Workload): Promise<void> {
  const config = resolveConfig(assignmentsOf({ verify: { timeout: TIMEOUT } }, "bench"));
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

const PARTS = { speed: benchSpeed, memory: benchMemory, overlap: benchOverlap, decoding: benchDecoding };

await program
  .name("npm run bench --")
  .argument(
    "[workload]",
    "JSON Lines with id, statement, proofs and perhaps expected; by default, starter samples",
  )
  .option("--header <file>", "the statements' header; by default, the starter set's")
  .option("--dataset <file>", "without a workload, sample one for all of these statements")
  .option("--checkpoint <folder>", "a whole model from the torch trainer, with its ONNX export")
  .addOption(new Option("--only <part>", "one part of the benchmark").choices(Object.keys(PARTS)))
  .action(async (path: string | undefined, options: Options) => {
    const header = await readText(options.header ?? STARTER.header);
    const workload =
      path === undefined ? await sampleWorkload(header, options.dataset) : await readWorkload(path, header);
    const proofs = workload.groups.flatMap((group) => group.proofs).length;
    print(
      `${proofs} proofs of ${workload.groups.length} statements, on ${cpus().length} cores of ${cpus()[0]?.model}`,
    );
    for (const [part, bench] of Object.entries(PARTS)) {
      if ((options.only ?? part) === part) await bench(workload, options);
    }
  })
  .parseAsync();
