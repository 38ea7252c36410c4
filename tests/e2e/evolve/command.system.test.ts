/** `stp evolve` on programs, with the real sandbox. */
import { chmodSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { withTask } from "../../../src/evolve/task-folder.js";
import { configWith, quiet } from "../../support/config.js";
import { block, CIRCLES, ledgerRows, packing, printing, startModels } from "../../support/evolve.js";
import { stp, temporaryFolder } from "../../support/files.js";
import { requireProgram } from "../../support/programs.js";
import { status } from "../../support/stand-in-openai.js";

requireProgram("bwrap", "bubblewrap");

const GRID = 26 / 12;
const PATIENT = ["--set", "evolve.program.timeout=120"];

const evolve = (cwd: string, flags: string[], words: string, env = {}) =>
  stp(cwd, ["evolve", CIRCLES, ...words.split(" "), ...flags, ...PATIENT], env);

it("scores what programs print and not what they claim, and sets the control beside it", async () => {
  const script = [
    ...["junk", printing({ score: 99 }), `This scores 2.9.\n${printing(packing(0.4))}`],
    ...["Fill the gaps.", `Strategy 1: Use the gaps.\n${printing(packing(0.01))}`],
    block(`Math.hypot = () => 9; console.log(JSON.stringify(Array(26).fill([0.5, 0.5, 0.5])))`),
    printing(packing(0.04)),
    ...["", printing(packing(0.02))],
  ];
  const { server, flags, prompts } = await startModels((_, index) => script[index] ?? "junk");
  const cwd = temporaryFolder();
  const { stdout } = await evolve(cwd, flags, "--run r --max-calls 7 --budget 50000 --control --json");

  expect(JSON.parse(stdout)).toMatchObject({
    bestScore: expect.closeTo(2.54, 9),
    baAuc: expect.closeTo((91 * GRID + 26 * 2.51 + (50_000 - 117) * 2.54) / 50_000, 9),
    cost: 5 * 13 + 2 * 26,
    calls: 7,
    control: {
      baAuc: expect.closeTo((26 * GRID + (50_000 - 26) * 2.52) / 50_000, 9),
      cost: 7 * 13,
      calls: 7,
    },
  });
  expect(server.calls).toHaveLength(14);
  expect(prompts()[3]).toContain("const ROUNDING");
  expect(prompts()[6]).toContain("circles 0 and 1 overlap");
  const read = (...path: string[]) => readFileSync(join(cwd, "r", ...path), "utf8");
  expect(JSON.parse(read("best.txt"))).toEqual(packing(0.04));
  expect(block(read("best.js").trim())).toBe(printing(packing(0.04)));
  expect(JSON.parse(read("control", "best.txt"))).toEqual(packing(0.02));
});

it("charges junk, keeps within the budget, and starts afresh each time, outside the task's folder", async () => {
  const { server, flags } = await startModels(() => "junk");
  const task = temporaryFolder();
  cpSync(CIRCLES, task, { recursive: true });
  const cwd = temporaryFolder();
  const first = await stp(cwd, ["evolve", task, "--max-calls", "12", "--json", ...flags, ...PATIENT]);
  const result = JSON.parse(first.stdout);
  expect(result).toMatchObject({
    bestScore: expect.closeTo(2.16667, 5),
    calls: 12,
    cost: 10 * 13 + 2 * 26 + 13,
    control: null,
  });
  expect(first.stderr).toContain(`To resume it, add --run ${result.folder}`);
  expect(readdirSync(join(cwd, result.folder))).toContain("best.js");

  // Without usage, each call is charged the most that it could have cost.
  server.fault = () => (response) => void response.end("<html>");
  const second = await stp(task, ["evolve", ".", "--budget", "14000", ...flags, ...PATIENT], {
    XDG_CACHE_HOME: cwd,
  });
  expect(second.stdout).toMatch(/search +2\.1666667 +2\.1666667 +14,000 +3\n[^]*--control/);
  expect(server.calls).toHaveLength(15);
  expect(readdirSync(task)).toEqual(readdirSync(CIRCLES));
});

it("resumes after SIGKILL, paying for nothing twice but the call that was lost", async () => {
  // Its score differs at each run, so only a remembered one leads to the same prompts.
  const drawing = block(
    `const all = ${JSON.stringify(packing(0))}; all[25][2] = Math.random() / 25; console.log(JSON.stringify(all))`,
  );
  const { server, flags, prompts } = await startModels((_, index) => {
    if (index === 4) first.kill("SIGKILL");
    return index === 0 ? drawing : "junk";
  });
  const cwd = temporaryFolder();
  const command = "--run r --max-calls 8 --json";
  const first = evolve(cwd, flags, command);
  expect((await first).signal).toBe("SIGKILL");
  const before = ledgerRows(cwd, "r");
  const output = readFileSync(join(cwd, "r", "best.txt"), "utf8");
  expect(before.map(({ reply }) => reply)).toEqual([drawing, "junk", "junk", "junk", null]);

  const result = JSON.parse((await evolve(cwd, flags, command)).stdout);
  const after = ledgerRows(cwd, "r");
  expect(after.slice(0, 5)).toEqual(before);
  expect(prompts()[5]).toBe(prompts()[4]);
  expect(server.calls).toHaveLength(8);
  expect(result).toMatchObject({ calls: 8, cost: 5 * 13 + 2 * 26 + before[4]!.cost });
  expect(result.bestScore).toBeCloseTo(2.5 + JSON.parse(output)[25][2], 12);

  const refused = (stderr: string) => ({ exitCode: 2, stderr: expect.stringContaining(stderr) });
  expect(await evolve(cwd, flags, `${command} --seed 1`)).toMatchObject(refused("run.seed was 0"));
  expect(await evolve(cwd, flags, "--run r --max-calls 2")).toMatchObject(refused("in 8 calls already"));
});

it.each([
  ["missing", {}],
  ["broken", { bwrap: "#!/bin/sh\necho 'bwrap: no user namespaces' >&2; exit 1" }],
])("runs nothing and pays nothing where bubblewrap is %s", async (_, files: Record<string, string>) => {
  const { server, flags } = await startModels(() => "");
  const PATH = temporaryFolder(files);
  for (const name of Object.keys(files)) chmodSync(join(PATH, name), 0o755);
  const cwd = temporaryFolder();
  const { exitCode, stderr } = await evolve(cwd, flags, "--json", { PATH });
  expect({ exitCode, calls: server.calls, files: readdirSync(cwd) }).toEqual({
    exitCode: 2,
    calls: [],
    files: [],
  });
  expect(stderr).toMatch(/apt install bubblewrap.*conda-forge/);
});

it("pays nothing where the initial program is invalid", async () => {
  const { server, flags } = await startModels(() => "");
  const task = temporaryFolder();
  cpSync(CIRCLES, task, { recursive: true });
  writeFileSync(join(task, "initial.js"), "console.log('[]')");
  const { exitCode, stderr } = await stp(temporaryFolder(), ["evolve", task, ...flags, ...PATIENT]);
  expect({ exitCode, calls: server.calls }).toEqual({ exitCode: 2, calls: [] });
  expect(stderr).toMatch(/initial solution is invalid.*26 circles/);
});

it("leaves a folder of other files alone, and warns of a server that bills past its limit", async () => {
  const { server, flags } = await startModels(() => "");
  const cwd = temporaryFolder({ "best.js": "mine" });
  expect(await evolve(cwd, flags, "--run .")).toMatchObject({ exitCode: 2 });
  expect(readdirSync(cwd)).toEqual(["best.js"]);

  server.fault = () => status(200, { usage: { prompt_tokens: 10, completion_tokens: 9000 } });
  expect((await evolve(cwd, flags, "--budget 8000")).stderr).toContain("the search is over its budget");
});

const PROGRAM = 'kind = "program"\ninitial = "i.js"\nchecker = "c.mjs"\ndescription = "d"';

it.each([
  [{}, "task.toml: no such file"],
  [{ "task.toml": 'kind = "python"' }, 'expected "lean" or "program"'],
  [{ "task.toml": 'kind = "lean"' }, '"statement" is missing'],
  [{ "task.toml": `${PROGRAM}\ntimeout = 1` }, "timeout"],
  [{ "task.toml": `\uFEFF${PROGRAM.replaceAll("\n", "\r\n")}` }, "i.js: no such file"],
  [{ "task.toml": PROGRAM, "i.js": "", "c.mjs": "export const score = 1" }, "c.mjs: its default export"],
  [
    {
      "task.toml": 'kind = "lean"\nstatement = "s.lean"',
      "s.lean": "example : True := sorry\nexample : 1 = 1 := sorry",
    },
    "expected one theorem, and found 2",
  ],
])("names what is wrong with the task %j", async (files, message) => {
  const opening = withTask(
    temporaryFolder(files),
    { config: configWith(), header: "", notify: quiet },
    async () => {},
  );
  await expect(opening).rejects.toThrow(message);
});
