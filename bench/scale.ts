/** `npm run bench:scale`: the harness alone on an iteration of the paper's size, and on a tenth of that. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { program } from "commander";
import { execa } from "execa";
import { print } from "../src/cli/output.js";
import { packagePath } from "../src/core/paths.js";
import { selfPlay } from "../src/index.js";
import type { IterationSummary } from "../src/store/iteration-summary.js";
import { megabytes, report, secondsOf, times } from "./figures.js";
import { embedder, HEADER, policy, statementOf, verifier } from "./synthetic.js";

interface Options {
  statements: number;
  preset: "paper" | "default";
  keep?: true;
  runIn?: string;
}

interface Measured {
  summary: IterationSummary;
  seconds: number;
  peakBytes: number;
  /** The longest that a signal would have waited. */
  stallSeconds: number;
}

/** A sixth are provable, so five sixths of the number stay unproved, and as many conjectures are kept. */
async function writeDataset(path: string, statements: number): Promise<void> {
  const correct = (number: number): number => (number % 6 > 0 ? 0 : number % 24 === 0 ? 4 : 20);
  const row = (number: number): string =>
    JSON.stringify({ header: HEADER, statement: statementOf(`s${number}`, number, correct(number)) });
  await writeFile(path, Array.from({ length: statements }, (_, number) => row(number)).join("\n"));
}

/** The first iteration has no seeds, so the second is the one that is timed. */
async function runIn(folder: string, { statements, preset }: Options): Promise<Measured> {
  const files = [join(folder, "set.jsonl")];
  await writeDataset(files[0]!, statements);
  const delays = monitorEventLoopDelay();
  delays.enable();
  let start = 0;
  const summaries = await selfPlay({
    ...{
      run: join(folder, "run"),
      settings: { dataset: { files }, run: { iterations: 2, preset } },
      policy,
      verifier,
      embedder,
    },
    onEvent: ({ type }) => void (type === "iteration-started" && (start = performance.now())),
  });
  const seconds = (performance.now() - start) / 1000;
  return {
    summary: summaries[1]!,
    seconds,
    peakBytes: process.resourceUsage().maxRSS * 1024,
    stallSeconds: delays.max / 1e9,
  };
}

async function folderBytes(folder: string): Promise<number> {
  const names = await readdir(folder, { recursive: true });
  return (await Promise.all(names.map((name) => stat(join(folder, name))))).reduce(
    (sum, { size }) => sum + size,
    0,
  );
}

/** Returns the seconds for one sample. Each size has a process of its own, for the sake of its peak memory. */
async function measure({ statements, preset, keep }: Options): Promise<number> {
  const folder = await mkdtemp(join(tmpdir(), "stp-bench-"));
  const run = join(folder, "run");
  try {
    const child = fork(process.argv[1]!, [
      "--statements",
      String(statements),
      "--preset",
      preset,
      "--run-in",
      folder,
    ]);
    const [[{ summary, seconds, peakBytes, stallSeconds }]] = (await Promise.all([
      once(child, "message"),
      once(child, "exit"),
    ])) as [[Measured], unknown];
    const { samples, conjectures, funnel, rows, stages = {} } = summary;
    print(
      `${statements} statements, ${conjectures} conjectures (${funnel.elegant} matched), ${samples} samples, ${rows} rows`,
    );
    report("  samples a second", Math.round(samples / seconds));
    for (const [stage, spent] of Object.entries(stages))
      if (spent >= 0.05) report(`  ${stage}`, `${spent.toFixed(1)} s`);
    report("  peak memory", megabytes(peakBytes));
    report("  the longest wait for a signal", `${stallSeconds.toFixed(1)} s`);
    report("  the folder, after two iterations", megabytes(await folderBytes(run)));
    const status = await secondsOf(() =>
      execa(process.execPath, [packagePath("bin", "stp.js"), "status", "--run", run]),
    );
    report("  stp status", `${status.toFixed(2)} s`);
    return seconds / samples;
  } finally {
    if (keep) print(`The run is in ${run}`);
    else await rm(folder, { recursive: true });
  }
}

await program
  .name("npm run bench:scale --")
  .option("--statements <n>", "the size of the larger run", Number, 90_000)
  .option("--preset <name>", "paper, or default for the additions", "paper")
  .option("--keep", "leave the runs in the temporary folder")
  .option("--run-in <folder>", "make one run there, as the benchmark's own child processes do")
  .action(async (options: Options) => {
    if (options.runIn !== undefined) {
      const measured = await runIn(options.runIn, options);
      return void process.send?.(measured, () => process.disconnect());
    }
    const small = await measure({ ...options, statements: options.statements / 10 });
    report("Time for a sample, the larger against the smaller", times((await measure(options)) / small));
  })
  .parseAsync();
