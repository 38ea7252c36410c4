/** `npm run bench:wasserstein`: the matching at the paper's size, beside the same algorithm in NumPy. */
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import { execa } from "execa";
import { packagePath } from "../src/core/paths.js";
import { openSearch, plainSearch } from "../src/reward/nearest.js";
import { BLOCK_ROWS } from "../src/reward/vectors.js";
import { matchToTargets } from "../src/reward/wasserstein.js";
import { megabytes, report, secondsOf, times } from "./figures.js";
import { DIMENSIONS, vectorOf } from "./synthetic.js";

const CONJECTURES = 20_000;
const TARGETS = 60_000;
const CAP = 3;

interface Matched {
  seconds: number;
  weights: number[];
}

function vectors(kind: string, count: number): Float32Array[] {
  return Array.from({ length: count }, (_, index) => vectorOf(`${kind} ${index}`));
}

async function inNumpy(python: string, file: string, blockRows: number): Promise<Matched> {
  const sizes = [CONJECTURES, DIMENSIONS, CAP, blockRows].map(String);
  const { stdout } = await execa(python, [packagePath("trainer", "bench_wasserstein.py"), file, ...sizes]);
  return JSON.parse(stdout) as Matched;
}

function median(runs: readonly Matched[]): number {
  return runs.map(({ seconds }) => seconds).sort((a, b) => a - b)[runs.length >> 1]!;
}

await program
  .name("npm run bench:wasserstein --")
  .option("--python <file>", "a Python that has NumPy", "python3")
  .option("--rounds <n>", "turns for each side; the median counts", Number, 3)
  .option("--plain", "without ONNX Runtime")
  .action(async ({ python, rounds, plain }: { python: string; rounds: number; plain?: true }) => {
    const [conjectures, unproved] = [vectors("conjecture", CONJECTURES), vectors("target", TARGETS)];
    const targets = unproved.map((vector) => ({ vector, weight: 1 }));
    const folder = await mkdtemp(join(tmpdir(), "stp-bench-"));
    const file = join(folder, "vectors");
    const [ours, same, larger]: [Matched[], Matched[], Matched[]] = [[], [], []];
    try {
      await writeFile(file, [...conjectures, ...unproved]);
      for (let round = 0; round < rounds; round++) {
        let weights: number[] = [];
        const open = plain ? plainSearch : openSearch;
        const seconds = await secondsOf(
          async () => (weights = await matchToTargets(conjectures, targets, CAP, { open })),
        );
        ours.push({ seconds, weights });
        same.push(await inNumpy(python, file, BLOCK_ROWS));
        larger.push(await inNumpy(python, file, 8 * BLOCK_ROWS));
      }
    } finally {
      await rm(folder, { recursive: true });
    }
    const { weights } = ours[0]!;
    report(`${CONJECTURES} × ${TARGETS} × ${DIMENSIONS}`, `${median(ours).toFixed(1)} s`);
    for (const [blocks, runs] of [
      ["the same", same],
      ["eight times larger", larger],
    ] as const) {
      report(`NumPy, with ${blocks} blocks`, `${median(runs).toFixed(1)} s`);
      report("  our time against it", times(median(ours) / median(runs)));
      report(
        "  weights that differ",
        weights.filter((weight, index) => weight !== runs[0]!.weights[index]).length,
      );
    }
    report("Conjectures that passed the cap", weights.filter((weight) => weight > CAP).length);
    report("Peak memory, vectors included", megabytes(process.resourceUsage().maxRSS * 1024));
  })
  .parseAsync();
