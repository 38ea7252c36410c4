/** `stp verify -`, and what `stp serve` refuses to start with. */
import { createInterface } from "node:readline";
import { expect, it, onTestFinished } from "vitest";
import { stp, temporaryFolder } from "../../support/files.js";

it("answers each row of standard input before the next is written", async () => {
  const child = stp(temporaryFolder(), "verify - --workers 1");
  onTestFinished(() => void child.kill("SIGKILL"));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = async (line: string) => {
    child.stdin.write(line);
    return JSON.parse((await lines.next()).value);
  };
  const row = (id: string, proof: string) =>
    JSON.stringify({ id, statement: "theorem t : 1 ≤ 2 := by", proof });
  expect(await ask(`\uFEFF${row("a", " decide")}\r\n\r\n`)).toMatchObject({ id: "a", index: 0, ok: true });
  expect(await ask("{broken\n")).toEqual({
    ok: false,
    error: expect.stringContaining("stdin:3: not valid JSON"),
  });
  expect(await ask(`${row("b", " sorry")}\n`)).toMatchObject({ id: "b", verdict: "sorry" });
  child.stdin.end(row("c", " omega"));
  expect(JSON.parse((await lines.next()).value)).toMatchObject({ id: "c", ok: true });
  expect((await child).exitCode).toBe(2);
});

it("does not serve in front of a back end that cannot screen a whole file", async () => {
  const { exitCode, stderr } = await stp(
    temporaryFolder(),
    "serve --port 0 --set verify.kind=repl --set verify.repl=repl",
  );
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('needs "native" or "queue"')]);
});
