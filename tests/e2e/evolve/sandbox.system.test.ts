/** Each guard of the real sandbox. Every program is bounded, so that a guard which fails harms nothing. */
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, expect, it, onTestFinished, vi } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { type Limits, ProgramSandbox } from "../../../src/evolve/program/sandbox.js";
import { processTree } from "../../../src/verify/processes.js";
import { temporaryFolder } from "../../support/files.js";
import { requireProgram } from "../../support/programs.js";

requireProgram("bwrap", "bubblewrap");

const LIMITS: Limits = { timeout: 120, memory: 0.1, maxOutput: 100_000 };
const LINGER = "setTimeout(() => {}, 90_000)";

// Shorter than any program lingers, so that a test fails if its program is left to end by itself.
vi.setConfig({ testTimeout: 60_000 });

let sandbox: ProgramSandbox;
beforeAll(async () => void (sandbox = await ProgramSandbox.open()));

const run = (code: string, limits: Partial<Limits> = {}) => sandbox.run(code, { ...LIMITS, ...limits });
const fault = (text: string | RegExp) => ({ fault: expect.stringMatching(text) });

/** The code of the error that each expression throws. */
async function errorsOf(expressions: string[]) {
  const tries = expressions.map(
    (code) => `try { ${code}; console.log("done") } catch (e) { console.log(e.code) }`,
  );
  const { output } = (await run(`const fs = require("fs");\n${tries.join("\n")}`)) as { output: string };
  return output.trim().split("\n");
}

it("runs a script or a module, whatever its text would mean to a shell", async () => {
  expect(await run(`require("os"); console.log('$(echo é) %s \\\\')`)).toEqual({
    output: "$(echo é) %s \\\n",
  });
  expect(await run(`import os from "node:os"; console.log(await os.hostname())`)).toEqual({
    output: "sandbox\n",
  });
});

it("gives no output of a program that fails, and gives its error without Node's own frames", async () => {
  const execution = await run(`console.log(1); throw new Error("bwrap: no")`);
  expect(execution).toEqual(fault(/status 1[^]*Error: bwrap: no/));
  expect(execution).not.toEqual(fault("node:internal"));
});

it("shows none of the user's files, and lets nothing be written", async () => {
  const folder = temporaryFolder({ "secret.txt": "secret" });
  const hidden = [join(folder, "secret.txt"), packagePath("package.json")];
  const written = [join(folder, "new.txt"), "/new.txt", "/program.js", "/tmp/new.txt", "/dev/shm/new.txt"];
  const errors = await errorsOf([
    ...hidden.map((path) => `fs.readFileSync(${JSON.stringify(path)})`),
    ...written.map((path) => `fs.writeFileSync(${JSON.stringify(path)}, "x")`),
    `fs.accessSync(process.execPath, fs.constants.W_OK)`,
  ]);
  expect(errors).toEqual(["ENOENT", "ENOENT", "ENOENT", "EROFS", "EROFS", "ENOENT", "ENOENT", "EROFS"]);
  expect(readdirSync(folder)).toEqual(["secret.txt"]);
});

it("passes on no environment", async () => {
  vi.stubEnv("OPENAI_API_KEY", "secret");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await run("console.log(JSON.stringify(process.env))")).toEqual({ output: '{"PWD":"/"}\n' });
});

it("cannot reach a server on the loopback", async () => {
  let connections = 0;
  const server = createServer((socket) => void (connections++, socket.destroy()));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const { port } = server.address() as AddressInfo;
  const code = `require("net").connect(${port}, "127.0.0.1").on("error", (e) => console.log(e.code))`;
  expect(await run(code)).toEqual({ output: "ECONNREFUSED\n" });
  expect(connections).toBe(0);
});

it("starts no other process, even as root", async () => {
  const start = `require("child_process").execFileSync(process.execPath, ["--version"])`;
  expect(await errorsOf([start, start, start])).toEqual(["EPERM", "EPERM", "EPERM"]);
});

it.each([
  ["Buffers", "Buffer.alloc(8e6, 1)"],
  ["the heap", "new Array(1e6).fill(0.5)"],
  ["shared buffers", "new Uint8Array(new SharedArrayBuffer(8e6)).fill(1)"],
])("limits the memory in %s", async (_, eightMegabytes) => {
  const holding = (count: number) =>
    `console.log(Array.from({ length: ${count} }, () => ${eightMegabytes}).length)`;
  expect(await run(holding(4))).toEqual({ output: "4\n" });
  expect(await run(holding(30))).toEqual(fault(/allocation failed|out of memory/i));
});

it.each(["log", "error"])("ends a program that prints too much with console.%s", async (method) => {
  const code = `for (let line = 0; line < 200; line++) console.${method}("x".repeat(1000)); ${LINGER}`;
  expect(await run(code)).toEqual({ fault: "It printed over the limit of 100000 bytes." });
});

it.each([0.001, 0.5])("ends a busy program after %s s, though it ignores SIGTERM", async (timeout) => {
  const code = `process.on("SIGTERM", () => {}); for (const end = Date.now() + 90_000; Date.now() < end; );`;
  expect(await run(code, { timeout })).toEqual({ fault: `It ran past the limit of ${timeout} s.` });
});

it("leaves no process behind when it is stopped", async () => {
  const stop = new AbortController();
  const running = sandbox.run(`process.title = "lingering"; ${LINGER}`, LIMITS, stop.signal);
  const titleOf = (pid: number) => readFileSync(`/proc/${pid}/cmdline`, "utf8");
  const started = await vi.waitFor(
    () => {
      const pids = processTree(process.pid)
        .slice(1)
        .map(({ pid }) => pid);
      expect(pids.map(titleOf).join()).toContain("lingering");
      return pids;
    },
    { timeout: 30_000 },
  );
  stop.abort(new Error("stopped"));
  await expect(running).rejects.toThrow("stopped");
  // A process that has ended and is not yet reaped has no command line.
  const alive = () => started.filter((pid) => existsSync(`/proc/${pid}`) && titleOf(pid) !== "");
  await vi.waitFor(() => expect(alive()).toEqual([]), { timeout: 10_000 });
});
