/** The recipes in examples/, and their scripts around stand-ins for `vllm` and `stp`. */
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { readConfigFile } from "../../../src/config/load.js";
import { packagePath } from "../../../src/core/paths.js";
import { lengthWeight } from "../../../src/reward/prover-reward.js";
import { resolveConfig } from "../../../src/selfplay/settings.js";
import { unusedSettings } from "../../../src/selfplay/unused-settings.js";
import { temporaryFolder } from "../../support/files.js";

/** Without that flag, the real one may have no room for new weights. */
const VLLM = `#!/bin/bash
trap 'echo "$6" >>stopped; kill $!; exit' TERM
[[ $* == *--gpu-memory-utilization* ]] || exit 3
sleep 60 &
echo "$CUDA_VISIBLE_DEVICES http://$4:$6 $2" >>started
wait`;

/** A run lasts until its servers have started. */
const STP = `#!/bin/bash
touch started
until [ "$(wc -l <started)" = "$SERVERS" ]; do sleep 0.1; done
echo "$1" >>commands
exit $STATUS`;

async function job(servers: number, { vllm = VLLM, status = 0 } = {}) {
  const folder = temporaryFolder({ vllm, stp: STP, commands: "", stopped: "" });
  for (const program of ["vllm", "stp"]) chmodSync(join(folder, program), 0o755);
  const words = ["stp.toml", "night", packagePath("examples", "start-vllm.sh"), String(servers)];
  const { exitCode } = await execa("bash", [packagePath("examples", "overnight.sbatch"), ...words], {
    cwd: folder,
    env: {
      PATH: `${folder}:${process.env.PATH}`,
      VLLM: "./vllm",
      SERVERS: String(servers),
      STATUS: String(status),
      CUDA_VISIBLE_DEVICES: "",
    },
    reject: false,
  });
  const lines = (name: string) => readFileSync(join(folder, name), "utf8").split("\n").filter(Boolean);
  return { exitCode, lines };
}

it.each(["one-gpu.toml", "eight-gpus.toml"])("starts and stops the servers that %s asks", async (name) => {
  const given = await readConfigFile(packagePath("examples", name));
  const config = resolveConfig(given);
  const { policy, trainer, reward } = config;
  expect(unusedSettings(config, given, []).size).toBe(0);
  expect(lengthWeight(12_000, reward)).toBeGreaterThan(0.1);

  const { exitCode, lines } = await job(trainer.gpus);
  expect([exitCode, lines("commands")]).toEqual([0, ["run", "report"]]);
  expect(lines("started").sort()).toEqual(policy.url.map((url, gpu) => `${gpu} ${url} ${policy.model}`));
  expect(lines("stopped")).toHaveLength(trainer.gpus);
});

it("ends the job when its server fails, and stops the server when the run fails", async () => {
  const noServer = await job(1, { vllm: "#!/bin/bash\nexit 7" });
  expect([noServer.exitCode, noServer.lines("commands")]).toEqual([7, []]);
  const { exitCode, lines } = await job(1, { status: 2 });
  expect([exitCode, lines("commands"), lines("stopped")]).toEqual([2, ["run"], ["8000"]]);
});
