/** `npm run bench:long-file`: one Lean file with definitions before each theorem, at a size and at ten times that. */
import { mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import { execa } from "execa";
import { packagePath } from "../src/core/paths.js";
import { anonymousMemory, cpuMs, processTree } from "../src/verify/processes.js";
import { megabytes, report } from "./figures.js";

const { theorems, chained } = program
  .option("--theorems <n>", "in the smaller file", Number, 100)
  .option("--chained", "each definition uses the one before")
  .parse()
  .opts<{ theorems: number; chained?: true }>();

function part(n: number): string {
  return `structure Point${n} where
  x : Nat
def steps${n} : Nat → Nat
  | 0 => ${chained && n > 0 ? `steps${n - 1} 0` : n}
  | k + 1 => steps${n} k + 2
theorem grows${n} (p : Point${n}) : p.x ≤ steps${n} p.x := by sorry
`;
}

/** Of the command and its Lean processes together, read five times a second. */
async function cost(folder: string, args: string): Promise<string> {
  const words = [packagePath("bin", "stp.js"), ...args.split(" "), "--workers", "1"];
  const command = execa(process.execPath, words, { cwd: folder, stdout: "ignore" });
  const msByProcess = new Map<number, number>();
  let peak = 0;
  const timer = setInterval(() => {
    const tree = processTree(command.pid!);
    for (const entry of tree)
      msByProcess.set(entry.pid, Math.max(cpuMs([entry]), msByProcess.get(entry.pid) ?? 0));
    peak = Math.max(peak, anonymousMemory(tree));
  }, 200);
  await command.finally(() => clearInterval(timer));
  const seconds = [...msByProcess.values()].reduce((sum, ms) => sum + ms / 1000, 0);
  return `${seconds.toFixed(1)} s of CPU, ${megabytes(peak)}`;
}

for (const size of [theorems, 10 * theorems]) {
  const folder = await mkdtemp(join(tmpdir(), "stp-bench-"));
  try {
    await writeFile(join(folder, "Long.lean"), Array.from({ length: size }, (_, n) => part(n)).join("\n"));
    report(`${size} theorems: statements --check`, await cost(folder, "statements Long.lean --check"));
    const run = "run --run run --dataset Long.lean --iterations 1 --samples 1 --method sampling";
    report(`${size} theorems: run`, await cost(folder, run));
    report(`${size} theorems: run.db`, `${(await stat(join(folder, "run", "run.db"))).size / 1024} KB`);
  } finally {
    await rm(folder, { recursive: true });
  }
}
