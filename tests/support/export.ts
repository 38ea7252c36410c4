/** `stp export` in the test's own process, which needs no build. */
import { join } from "node:path";
import { vi } from "vitest";
import { exportCommand } from "../../src/cli/export.js";
import { readJsonLines, temporaryFolder } from "./files.js";

export async function exported(run: string, flags: string, out = join(temporaryFolder(), "out")) {
  let said = "";
  const spies = [process.stdout, process.stderr].map((stream) =>
    vi.spyOn(stream, "write").mockImplementation((text) => Boolean((said += String(text)))),
  );
  try {
    await exportCommand
      .exitOverride()
      .parseAsync(["--run", run, "--out", out, ...flags.split(" ")], { from: "user" });
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  return { out, said, rows: () => readJsonLines(out, "part-00000.jsonl") };
}
