/** Fills a file's holes in the test's own process. */
import { execa } from "execa";
import { join } from "node:path";
import type { Config } from "../../src/config/schema.js";
import { closing } from "../../src/core/closing.js";
import type { Policy } from "../../src/core/policy.js";
import type { Sample, Theorem } from "../../src/core/theorem.js";
import type { Verifier } from "../../src/core/verifier.js";
import { openWorkspace } from "../../src/lean/workspace.js";
import { FileChecker } from "../../src/prove/file-checker.js";
import { HoleFiller } from "../../src/prove/fill-holes.js";
import { readLeanFile } from "../../src/prove/lean-file.js";
import { nativeOptions } from "../../src/verify/local-workers.js";
import { quiet } from "./config.js";
import { temporaryFile } from "./files.js";

/** The policy gives every goal these samples. `asked` has the signatures that it was asked about. */
export async function fillWith(
  { config, verifier, repair }: { config: Config; verifier: Verifier; repair?: Policy["repair"] },
  text: string,
  samples: (string | Sample)[] | ((theorem: Theorem) => (string | Sample)[]),
) {
  const asked: string[] = [];
  const policy: Policy = {
    load: async () => {},
    conjecture: async () => [],
    repair,
    prove: async (theorem) => {
      asked.push(theorem.statement.replace(/^theorem \w+'*\s*| := by$/g, "").replace(/\s+/g, " "));
      const given = typeof samples === "function" ? samples(theorem) : samples;
      return given.map((sample) => (typeof sample === "string" ? { proof: sample } : sample));
    },
  };
  const file = await readLeanFile(temporaryFile("File.lean", text));
  const context = { config, verifier, policy, emit: () => {}, signal: new AbortController().signal };
  return closing(await FileChecker.open(file, await nativeOptions(config, quiet)), async (checker) => {
    const filler = await HoleFiller.open(context, file, checker);
    while (await filler.pass());
    const result = filler.result();
    return { ...result, asked, reasons: result.left.map(({ line, reason }) => `${line}: ${reason}`) };
  });
}

/** All that plain `lean` prints for the file. */
export async function leanSays(path: string, project?: string) {
  const { toolchain, environment } = await openWorkspace(project, quiet);
  const lean = join(toolchain.prefix, "bin", "lean");
  return (await execa(lean, [path], { env: environment, reject: false, all: true })).all;
}
