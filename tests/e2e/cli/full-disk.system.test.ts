/** A run on a disk that fills up. Bubblewrap mounts the small file system. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { STARTER, STARTER_HEADER } from "../../support/builtin.js";
import { jsonLines, stp, temporaryFolder } from "../../support/files.js";
import { requireProgram } from "../../support/programs.js";

requireProgram("bwrap", "bubblewrap");

const RUN =
  "run --dataset set.jsonl --header header.lean --samples 4 --set reward.timePenalty=0 --set verify.timeout=120";
const FILES = {
  "header.lean": STARTER_HEADER,
  "set.jsonl": jsonLines(STARTER.filter((_, index) => index % 20 === 0)),
};

/** Frees a little more of a small file system after each failure, so that the disk fills at many points. */
const FILL_AND_FREE = `
for free in 0 200 400 500 600 700 800 1000 1300 1600 2000 2500 3000 8000; do
  rm -f disk/ballast
  head -c $(( (16384 - free - $(du -sk disk | cut -f1)) * 1024 )) /dev/zero > disk/ballast
  "$@" --run disk/run > /dev/null && break
  echo $?
done
cat disk/run/shards/*/manifest.json > manifests`;

it("stops with a message on a full disk, and resumes to the same shards", async () => {
  const folder = temporaryFolder({ ...FILES, "disk/.keep": "" });
  const command = `${RUN} --iterations 2`;
  const mount = ["--dev-bind", "/", "/", "--size", String(16 * 2 ** 20), "--tmpfs", join(folder, "disk")];
  const script = [
    "sh",
    "-c",
    FILL_AND_FREE,
    "sh",
    process.execPath,
    packagePath("bin", "stp.js"),
    ...command.split(" "),
  ];
  const { stdout, stderr } = await execa("bwrap", [...mount, ...script], { cwd: folder });
  const statuses = stdout.split("\n");
  expect(statuses.length).toBeGreaterThan(3);
  expect(new Set(statuses)).toEqual(new Set(["1"]));
  expect(stderr.match(/^stp: disk\/run: the disk is full/gm), stderr).toHaveLength(statuses.length);

  await stp(folder, `${command} --run whole`);
  const manifest = (iteration: number) =>
    readFileSync(join(folder, `whole/shards/iteration-000${iteration}/manifest.json`), "utf8");
  expect(readFileSync(join(folder, "manifests"), "utf8")).toBe(manifest(0) + manifest(1));
});
