/** The commands that need no run, and what every command does with bad input. */
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readConfigFile } from "../../../src/config/load.js";
import { packagePath } from "../../../src/core/paths.js";
import { resolveConfig, SETTINGS } from "../../../src/selfplay/settings.js";
import { configWith } from "../../support/config.js";
import { jsonLines, parseLines, stp, temporaryFolder } from "../../support/files.js";
import { settingsTable } from "../../support/settings-table.js";

const FILES = {
  "set.jsonl": jsonLines([{ statement: "theorem a : size = 1" }, { statement: "theorem b : absent" }]),
  "header.lean": "def size := 1",
  "broken.lean": "\ndef size := absent",
  "cut.jsonl": '{"statement": "theorem a : True"}\n{"stat',
  "typo.toml": "[prove]\nsample = 4",
  "cut.toml": "[prove]\nsamples =",
  "notes/todo.txt": "",
};

it("prints the package's version", async () => {
  const { version } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  expect(await stp(temporaryFolder(), "--version")).toMatchObject({ exitCode: 0, stdout: version });
});

it("verifies a file, one line a proof in its order, and exits 0 whatever the verdicts", async () => {
  const statement = "theorem t : size ≤ 1 := by";
  const rows = [
    { id: "many", statement, proofs: [" sorry", " exact Nat.le_refl _", " sorry"] },
    { id: 7, header: "def size := 2", statement, proof: " decide" },
  ];
  const { exitCode, stdout } = await stp(
    temporaryFolder({ ...FILES, "p.jsonl": jsonLines(rows) }),
    "verify p.jsonl --header header.lean",
  );
  const lines = parseLines(stdout);
  expect(exitCode).toBe(0);
  expect(lines.map(({ id, index, verdict }) => `${id} ${index} ${verdict}`)).toEqual([
    "many 0 sorry",
    "many 1 proved",
    "many 2 sorry",
    "7 0 failed",
  ]);
  expect(lines[1]).toEqual({
    id: "many",
    index: 1,
    ok: true,
    verdict: "proved",
    message: "",
    premises: ["Nat.le_refl"],
    ms: expect.any(Number),
  });
});

it("prints statements, and with --check what Lean makes of them", async () => {
  const folder = temporaryFolder(FILES);
  const first = { id: "a", header: "def size := 1", statement: "theorem a : size = 1 := by" };
  expect(parseLines((await stp(folder, "statements set.jsonl --header header.lean")).stdout)[0]).toEqual(
    first,
  );
  const { stdout, stderr } = await stp(folder, "statements set.jsonl --header header.lean --check");
  expect(stderr).toContain("1 set aside, by cause:\n  1  unknown name: `absent` (1)");
  expect(parseLines(stdout)).toMatchObject([
    { ...first, ok: true, type: "size = 1" },
    { id: "b", ok: false, verdict: "bad-statement", message: expect.stringContaining("absent") },
  ]);
});

it("writes a config that holds the defaults, also once they are uncommented", async () => {
  const folder = temporaryFolder();
  const path = join(folder, "stp.toml");
  await stp(folder, "init --set prove.samples=5");
  writeFileSync(path, readFileSync(path, "utf8").replace(/^# (\w+ = .+)$/gm, "$1"));
  expect(resolveConfig(await readConfigFile(path))).toEqual(configWith({ prove: { samples: 5 } }));
  expect((await stp(folder, "init")).stderr).toBe("stp: stp.toml: already exists");
});

it("lets a flag beat --set, and --set the file, whose paths start from its folder", async () => {
  const folder = temporaryFolder({
    ...FILES,
    "conf/stp.toml": '[dataset]\nheader = "own.lean"',
    "conf/own.lean": "-- file",
    "set.lean": "-- set",
  });
  const header = async (flags: string) =>
    parseLines((await stp(folder, `statements set.jsonl --config conf/stp.toml${flags}`)).stdout)[0].header;
  expect(await header("")).toBe("-- file");
  expect(await header(" --set dataset.header=set.lean")).toBe("-- set");
  expect(await header(" --header header.lean --set dataset.header=set.lean")).toBe("def size := 1");
});

it.each([
  ["run --run r --dataset absent.jsonl", /^stp: .*absent.jsonl: no such file or directory$/],
  ["run --run r --dataset cut.jsonl", /^stp: .*cut.jsonl:2: not valid JSON/],
  [
    "run --run r --dataset set.jsonl --header broken.lean",
    /^stp: no statement elaborates.*broken.lean: line 2: .*absent/,
  ],
  ["run --run r --dataset set.jsonl", /^stp: no statement elaborates; check --header/],
  ["run --run r --config typo.toml", /^stp: typo.toml: there is no setting prove.sample; try prove.samples/],
  ["run --run r --config cut.toml", /^stp: cut.toml:2: /],
  ["run --run r --samples 0", /^stp: --samples: prove.samples = 0: /],
  ["run --run r --method best", /^stp: --method: run.method = "best": .*expert-iteration/],
  ["run --run r --set verify.memory=lots", /^stp: --set: verify.memory = "lots": expected gigabytes/],
  ["run --run r --set policy.checkpoint=notes", /^stp: .*model.json: cannot read/],
  ["run --run notes", /^stp: notes: exists and is not an empty folder/],
  ["status --run notes", /^stp: notes: not a run folder/],
  ["verify set.jsonl", /^stp: set.jsonl:1: "id" is missing$/],
  ["verify notes", /^stp: notes: illegal operation on a directory$/],
  ["run", /required option '--run/],
])("answers `%s` with one message and status 2, and makes nothing", async (command, message) => {
  const folder = temporaryFolder(FILES);
  const before = readdirSync(folder, { recursive: true });
  const { exitCode, stdout, stderr } = await stp(folder, command);
  expect({ exitCode, stdout, stderr }).toEqual({
    exitCode: 2,
    stdout: "",
    stderr: expect.stringMatching(message),
  });
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(readdirSync(folder, { recursive: true })).toEqual(before);
});

it.runIf(process.platform === "linux")(
  "says what to install where there is neither Lean nor an installer",
  async () => {
    const folder = temporaryFolder();
    expect(await stp(folder, "setup", { PATH: folder, XDG_CACHE_HOME: folder })).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(
        /^stp: Lean 4.33.0 is needed.* Install elan .* micromamba, mamba or conda[^\n]*$/,
      ),
    });
  },
);

it("documents every setting, and ships examples that load", async () => {
  await expect(
    `# Settings\n\n${readFileSync(packagePath("docs", "settings.md"), "utf8").split("\n\n")[1]}\n\n${settingsTable(SETTINGS)}\n`,
  ).toMatchFileSnapshot(packagePath("docs", "settings.md"));
  for (const name of readdirSync(packagePath("examples")).filter((file) => file.endsWith(".toml")))
    expect(resolveConfig(await readConfigFile(packagePath("examples", name)))).not.toEqual(configWith());
});
