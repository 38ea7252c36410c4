/** `stp serve`: the checker over HTTP, until it is stopped. */
import { once } from "node:events";
import { InputError } from "../core/errors.js";
import { withPlainSpaces } from "../lean/source.js";
import { hasModule, openWorkspace } from "../lean/workspace.js";
import { assertMayListen, KEY_VARIABLE } from "../serve/access.js";
import { Batcher } from "../serve/batcher.js";
import { watchForOlderMathlib } from "../verify/older-mathlib-warning.js";
import { withVerifier } from "../verify/open-verifier.js";
import { commandWithSettings, configOf, defaultHeader, parsePort, reportUnusedIn } from "./options.js";
import { notify, print, warn } from "./output.js";

export const serveCommand = commandWithSettings(
  "serve",
  "check proofs over HTTP, with Kimina's API and our own",
  ["header", "workers", "timeout"],
)
  .option("--port <n>", "the port; 0 takes any free one", parsePort, 8000)
  .option("--host <address>", `any other needs a key in ${KEY_VARIABLE}`, "127.0.0.1")
  .action(async ({ host, port }: { host: string; port: number }) => {
    const config = await configOf(serveCommand);
    const key = process.env[KEY_VARIABLE]?.trim();
    assertMayListen(host, key);
    if (!["native", "queue"].includes(config.verify.kind))
      throw new InputError(`verify.kind: stp serve needs "native" or "queue", not "${config.verify.kind}"`);
    await reportUnusedIn(serveCommand, ["verify", "queue", "lean"]);
    const header = withPlainSpaces(await defaultHeader(config));
    const workspace = await openWorkspace(config.lean.project, notify);
    // Express would slow the start of every other command.
    const { startServer } = await import("../serve/server.js");
    await withVerifier(config, notify, async (verifier) => {
      const batcher = new Batcher(watchForOlderMathlib(verifier, warn));
      const service = {
        config,
        batcher,
        header,
        notify,
        hasModule: (name: string) => hasModule(workspace, name),
      };
      const server = await startServer(service, { host, port, key });
      const listening = new AbortController();
      const stopped = Promise.race(
        ["SIGINT", "SIGTERM"].map((name) => once(process, name, { signal: listening.signal })),
      );
      print(server.url);
      await stopped;
      listening.abort();
      notify("Answering the open requests, and taking no more. Signal again to stop at once.");
      await server.drain();
    });
  });
