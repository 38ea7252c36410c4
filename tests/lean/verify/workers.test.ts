/** What a worker process can reach, and how long it lives. */
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { check, openTestVerifier, REPL, UNRULY_HEADER, verdictsOf } from "../../support/lean.js";
import { GOOD, TRUE_CLAIM } from "../../support/verifier-cases.js";

describe.each(["native", "repl"])("%s", (kind) => {
  it("gets no key from the environment", async () => {
    vi.stubEnv("OPENAI_API_KEY", "hush");
    onTestFinished(() => void vi.unstubAllEnvs());
    const verifier = await openTestVerifier({ kind, repl: REPL, sandbox: false });
    const [key, path] = await check(
      verifier,
      UNRULY_HEADER,
      TRUE_CLAIM,
      ' report "OPENAI_API_KEY"',
      ' report "PATH"',
    );
    expect(key!.message).toMatch(/^line 1: none/);
    expect(path!.message).toMatch(/^line 1: .*bin/);
  });
});

it("tries a proof again when its worker is killed from outside", async () => {
  const verifier = await openTestVerifier({ sandbox: false, timeout: 60 });
  const [report] = await check(verifier, UNRULY_HEADER, TRUE_CLAIM, " report_process");
  const verdicts = verdictsOf(verifier, UNRULY_HEADER, TRUE_CLAIM, `\n  sleep 3000${GOOD}`);
  setTimeout(() => process.kill(Number(/process (\d+)/.exec(report!.message)![1]), "SIGKILL"), 1000);
  expect(await verdicts).toEqual(["proved"]);
});
