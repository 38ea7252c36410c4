/** Workers in and out of bubblewrap. */
import { existsSync, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { jsonLines, stp, temporaryFolder } from "../../support/files.js";
import { check, openTestVerifier, REPL, UNRULY_HEADER } from "../../support/lean.js";
import { requireProgram } from "../../support/programs.js";
import { GOOD, TRUE_CLAIM } from "../../support/verifier-cases.js";

requireProgram("bwrap", "bubblewrap");

/** The live processes whose working folder this is. Workers inherit the harness's. */
function processesIn(folder: string): string[] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`) === folder
        ? [readFileSync(`/proc/${pid}/cmdline`, "utf8")]
        : [];
    } catch {
      return [];
    }
  });
}

describe.each(["native", "repl"])("%s", (kind) => {
  it("can write a file only without the sandbox", async () => {
    const path = join(temporaryFolder(), "note");
    for (const sandbox of [true, false]) {
      const verifier = await openTestVerifier({ kind, repl: REPL, sandbox });
      await check(verifier, UNRULY_HEADER, TRUE_CLAIM, ` write "${path}"`);
      expect(existsSync(path)).toBe(!sandbox);
    }
  });

  it("has a network of its own in the sandbox", async () => {
    const header = `${UNRULY_HEADER}elab "network" : tactic => do
  throwError (← IO.Process.run { cmd := "readlink", args := #["/proc/self/ns/net"] })`;
    const [answer] = await check(
      await openTestVerifier({ kind, repl: REPL }),
      header,
      TRUE_CLAIM,
      " network",
    );
    expect(answer!.message).toMatch(/net:\[\d+\]/);
    expect(answer!.message).not.toContain(readlinkSync("/proc/self/ns/net"));
  });

  it.each([true, false])("ends when the harness is killed (sandbox %s)", async (sandbox) => {
    const rows = [GOOD, " sleep 600000"].map((proof, id) => ({
      id,
      statement: TRUE_CLAIM + " ".repeat(id),
      proof,
    }));
    const folder = realpathSync(temporaryFolder({ "rows.jsonl": jsonLines(rows) }));
    const settings = `--set verify.kind=${kind} --set verify.sandbox=${sandbox}`.split(" ");
    const harness = stp(folder, [
      "verify",
      "rows.jsonl",
      "--timeout=600",
      "--workers=1",
      ...settings,
      `--set=verify.repl=${REPL}`,
    ]);
    await new Promise((resolve) => harness.stdout.once("data", resolve));
    expect(processesIn(folder).join()).toMatch(/stp-checker|repl/i);
    expect(processesIn(folder).length).toBeGreaterThan(1);
    harness.kill("SIGKILL");
    await harness;
    await vi.waitFor(() => expect(processesIn(folder)).toEqual([]), 20_000);
  });
});
