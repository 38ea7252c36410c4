/** `stp setup`: finds or installs Lean, and builds the checker. */
import type { Config } from "../config/schema.js";
import { installTrainer } from "../train/python.js";
import { nativeOptions } from "../verify/local-workers.js";
import { withVerifier } from "../verify/open-verifier.js";
import { identityOf } from "../verify/queue/identity.js";
import { commandWithSettings, configOf } from "./options.js";
import { notify, print } from "./output.js";

/** Returns Lean's version. A machine is readied for a queue without its server, which may not be up yet. */
async function prepareLean(config: Config): Promise<string> {
  if (config.verify.kind !== "queue")
    return withVerifier(config, notify, (verifier) => Promise.resolve(verifier.lean.version));
  return (await identityOf(await nativeOptions(config, notify), notify)).version;
}

export const setupCommand = commandWithSettings("setup", "find or install Lean, and build the checker")
  .option("--trainer", "also install the Python packages of the torch trainer")
  .action(async ({ trainer }: { trainer?: boolean }) => {
    if (trainer) print(await installTrainer(notify));
    const config = await configOf(setupCommand);
    notify(`Ready: Lean ${await prepareLean(config)}, with the ${config.verify.kind} checker.`);
  });
