import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { runTrainer } from "../../../src/train/program.js";
import { temporaryFolder } from "../../support/files.js";

function train(script: string, out = temporaryFolder()) {
  const job = { shards: [], out, scratch: out, randomSeed: 0, signal: new AbortController().signal };
  return runTrainer([process.execPath, "-e", script, out], job);
}

const LAUNCHER_OUTPUT = `[rank1]: Traceback (most recent call last):
[rank1]: torch.OutOfMemoryError: CUDA out of memory.
torch.distributed.elastic.multiprocessing.errors.ChildFailedError:${" "}
============
`;

it.each([
  ["nothing", "", ""],
  ["a line", "step 1\nno disk\n\n", ", after it printed: no disk"],
  ["a coloured bar", " 10%\r\u001b[32m 20%\u001b[0m ", ", after it printed: 20%"],
  ["a long line", "é".repeat(20_000), `, after it printed: ${"é".repeat(300)}`],
  [
    "a fault after a warning",
    "ImportError: no x\ntrainer: no rows\n",
    ", after it printed: trainer: no rows",
  ],
  [
    "a launcher's summary",
    LAUNCHER_OUTPUT,
    ", after it printed: [rank1]: torch.OutOfMemoryError: CUDA out of memory.",
  ],
])("passes on and quotes a failed trainer that printed %s", async (_, text, quoted) => {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  await expect(
    train(`process.stderr.write(${JSON.stringify(text)}); process.exitCode = 3`),
  ).rejects.toMatchObject({
    message: `the trainer, ${process.execPath}, ended with status 3${quoted}`,
  });
  expect(write.mock.calls.map(([chunk]) => chunk).join("")).toBe(text);
});

it("does not wait for a daemon that keeps the trainer's standard error", async () => {
  const out = temporaryFolder();
  await train(
    `const daemon = child_process.spawn("sleep", ["600"], { detached: true, stdio: ["ignore", "ignore", 2] });
     daemon.unref();
     fs.writeFileSync(process.argv[1] + "/pid", String(daemon.pid));`,
    out,
  );
  expect(process.kill(Number(readFileSync(join(out, "pid"), "utf8")))).toBe(true);
});
