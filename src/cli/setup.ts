/** `stp setup`: finds or installs Lean, and builds the checker. */
import type { Config } from "../config/schema.js";
import { splitImports } from "../lean/header.js";
import { openWorkspace } from "../lean/workspace.js";
import { installTrainer } from "../train/python.js";
import { nativeOptions } from "../verify/local-workers.js";
import { Imports } from "../verify/native/imports.js";
import { withVerifier } from "../verify/open-verifier.js";
import { identityOf } from "../verify/queue/identity.js";
import { commandWithSettings, configOf, defaultHeader } from "./options.js";
import { notify, print } from "./output.js";

/** Returns Lean's version. A machine is readied for a queue without its server, which may not be up yet. */
async function prepareLean(config: Config): Promise<string> {
  if (config.verify.kind !== "queue")
    return withVerifier(config, notify, (verifier) => Promise.resolve(verifier.lean.version));
  return (await identityOf(await nativeOptions(config, notify), notify)).version;
}

/** Otherwise the first proof under this header would wait for it. */
async function compileHeader(config: Config): Promise<void> {
  const { verify, lean, dataset } = config;
  if (!["native", "queue"].includes(verify.kind) || !lean.project || !dataset.header) return;
  const imports = new Imports(await openWorkspace(lean.project, notify), verify.compileTactics, notify);
  await imports.librariesFor(splitImports(await defaultHeader(config)).imports);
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
    await compileHeader(config);
    notify(`Ready: Lean ${version}, with the ${config.verify.kind} checker.`);
  });
