/** A run that is stopped from outside: by a signal, or by its hours. */
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it, vi } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { STARTER, STARTER_HEADER } from "../../support/builtin.js";
import { jsonLines, stp, temporaryFolder, unpackedReport } from "../../support/files.js";

const RUN =
  "run --dataset set.jsonl --header header.lean --samples 4 --set reward.timePenalty=0 --set verify.timeout=120";
const FILES = {
  "header.lean": STARTER_HEADER,
  "set.jsonl": jsonLines(STARTER.filter((_, index) => index % 20 === 0)),
};

it("stops its trainer on SIGTERM, leaves no half checkpoint, and resumes", async () => {
  const folder = temporaryFolder({
    ...FILES,
    "stp.toml": `trainer = { kind = "command", command = ["sh", "train.sh"] }`,
    "train.sh": "echo $$ > pid.partial; mv pid.partial pid; exec sleep 600",
  });
  const harness = stp(
    folder,
    `${RUN} --config stp.toml --run run --iterations 1 --set reward.proverMaxPassRate=1`,
  );
  const pid = await vi.waitFor(() => Number(readFileSync(join(folder, "pid"), "utf8")), 120_000);
  harness.kill("SIGTERM");
  expect(await harness).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("stopped by SIGTERM. The same command resumes it."),
  });
  await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow("ESRCH"), 30_000);
  expect(
    ["shards", "checkpoints"].map((part) => existsSync(join(folder, "run", part, "iteration-0000"))),
  ).toEqual([true, false]);

  const copy = `trainer.command=["sh", "-c", "touch $4/weights", "sh"]`;
  const resumed = await stp(folder, ["run", "--run", "run", "--set", copy]);
  expect(resumed.exitCode, resumed.stderr).toBe(0);
  expect(existsSync(join(folder, "run/checkpoints/iteration-0000/weights"))).toBe(true);
});

it("ends with status 0 when its hours are up, and does not keep them for the next night", async () => {
  const folder = temporaryFolder(FILES);
  await stp(folder, `${RUN} --run run --iterations 1`);
  expect(await stp(folder, "run --run run --iterations 100000 --hours 0.002")).toMatchObject({
    exitCode: 0,
    stderr: expect.stringContaining("The run's time is up. The same command resumes it."),
  });
  const { iterations } = JSON.parse((await stp(folder, "status --run run --json")).stdout);
  const next = await stp(folder, `run --run run --iterations ${iterations.length + 1}`);
  expect(next.stderr).toContain(`iteration ${iterations.length}: `);
  expect(readFileSync(join(folder, "run", "config.toml"), "utf8")).not.toContain("hours");
});

it("runs the sbatch example as a shell script, to its report", async () => {
  const settings =
    'dataset = { files = ["set.jsonl"], header = "header.lean" }\nrun.iterations = 1\nprove.samples = 2';
  const folder = temporaryFolder({ ...FILES, "stp.toml": settings });
  symlinkSync(packagePath("bin", "stp.js"), join(folder, "stp"));
  const env = { PATH: `${folder}:${process.env.PATH}` };
  await execa("bash", [packagePath("examples", "overnight.sbatch"), "stp.toml", "night/"], {
    cwd: folder,
    env,
  });
  expect(unpackedReport(join(folder, "night.html"))).toContain(STARTER[0]!.id);
});
