/** Sessions on a pool of community REPLs. */
import { statSync } from "node:fs";
import which from "which";
import { digestOf } from "../../core/digest.js";
import { InputError } from "../../core/errors.js";
import type { LocalWorkers } from "../lean-process.js";
import { WorkerPool } from "../pool.js";
import { ReplProcess } from "./repl-process.js";
import type { SessionSource } from "./session.js";

export function replPool(local: LocalWorkers): SessionSource {
  const { settings, workers, workspace } = local;
  const { repl } = settings;
  if (repl === undefined)
    throw new InputError('verify.kind is "repl", so set verify.repl to the REPL\'s executable');
  if (!which.sync(repl, { nothrow: true }))
    throw new InputError(`verify.repl: ${repl} is not an executable; the REPL's is .lake/build/bin/repl`);
  const pool = new WorkerPool(workers, () => Promise.resolve(new ReplProcess(repl, local)));
  return {
    lean: {
      version: workspace.toolchain.version,
      fingerprint: digestOf("repl", workspace.fingerprint, statSync(repl).mtimeMs),
    },
    concurrency: workers,
    withSession: (header, work) =>
      pool.run(header, (worker) =>
        work(async (script, timeoutSeconds, clock) => {
          const current = await worker();
          if (current.isWornOut) await current.stop();
          return (await worker()).run(script, timeoutSeconds, clock);
        }),
      ),
    close: () => pool.close(),
  };
}
