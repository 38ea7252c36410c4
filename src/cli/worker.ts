/** `stp worker`: checks proofs for the runs on a queue, until it is stopped. */
import { commandWithSettings, configOf } from "./options.js";
import { notify } from "./output.js";

export const workerCommand = commandWithSettings("worker", "check proofs for the runs on a queue", [
  "workers",
]).action(async () => {
  const config = await configOf(workerCommand);
  // Loaded on use, since BullMQ would slow the start of every command.
  const [{ assertReachable }, { thisMachine }, { serve }] = await Promise.all([
    import("../verify/queue/connection.js"),
    import("../verify/queue/machine.js"),
    import("../verify/queue/serve.js"),
  ]);
  await assertReachable(config.queue);
  const machine = await thisMachine(config, notify);
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stop.abort());
  await serve(config.queue, machine, notify, stop.signal);
  notify("Stopped.");
});
