/** `stp setup`: finds or installs Lean, and builds the checker. */
import type { Config } from "../config/schema.js";
import { splitImports } from "../lean/header.js";
import { installTrainer } from "../train/python.js";
import { nativeOptions } from "../verify/local-workers.js";
import { Imports } from "../verify/native/imports.js";
import { withVerifier } from "../verify/open-verifier.js";
import { identityOf } from "../verify/queue/identity.js";
import { VerdictCache } from "../verify/verdict-cache.js";
import { commandWithSettings, configOf, defaultHeader } from "./options.js";
import { notify, print } from "./output.js";

/** Returns Lean's version. A machine is readied for a queue without its server, which may not be up yet. */
async function prepareLean(config: Config): Promise<string> {
  const { verify, lean, dataset } = config;
  if (verify.kind !== "native" && verify.kind !== "queue")
    return withVerifier(config, notify, (verifier) => Promise.resolve(verifier.lean.version));
  const local = await nativeOptions(config, notify);
  if (verify.kind === "queue") await identityOf(local, notify);
  else if (verify.cache !== undefined) new VerdictCache(verify.cache, notify).close();
  // Otherwise the first proof under this header would wait for its tactics to be compiled.
  if (lean.project && dataset.header) {
    const { imports } = splitImports(await defaultHeader(config));
    await new Imports(local.workspace, verify.compileTactics, notify).librariesFor(imports);
  }
  return local.workspace.toolchain.version;
}

export const setupCommand = commandWithSettings(
  "setup",
  "find or install Lean, build the checker, and compile a header's tactics",
  ["header"],
)
  .option("--trainer", "also install the Python packages of the torch trainer")
  .action(async ({ trainer }: { trainer?: boolean }) => {
    if (trainer) print(await installTrainer(notify));
    const config = await configOf(setupCommand);
    const version = await prepareLean(config);
    notify(`Ready: Lean ${version}, with the ${config.verify.kind} checker.`);
  });
