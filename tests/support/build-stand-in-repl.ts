/** Vitest's global set-up for the projects that use Lean. Lake does nothing once the stand-in is built. */
import { join } from "node:path";
import { execa } from "execa";
import { packagePath } from "../../src/core/paths.js";
import { openWorkspace } from "../../src/lean/workspace.js";

export async function setup() {
  const { toolchain, environment } = await openWorkspace(undefined, console.error);
  await execa(join(toolchain.prefix, "bin", "lake"), ["build"], {
    cwd: packagePath("tests", "support", "stand-in-repl"),
    env: environment,
  });
}
