/** `stp dashboard`: a live page of one or more runs, served until it is stopped. */
import type { AddressInfo } from "node:net";
import { nameRuns } from "../report/named-runs.js";
import { collect, commandWithSettings, configOf, parsePort } from "./options.js";
import { print } from "./output.js";

export const dashboardCommand = commandWithSettings("dashboard", "serve a live, read-only page on 127.0.0.1")
  .requiredOption("--run <folder>", "a run's folder; may be repeated", collect)
  .option("--port <n>", "the port; 0 takes any free one", parsePort, 7878)
  .action(async (options: { run: string[]; port: number }) => {
    await configOf(dashboardCommand);
    const runs = nameRuns(options.run);
    // Express would slow the start of every other command.
    const { serveDashboard } = await import("../report/server.js");
    const server = await serveDashboard(runs, options.port);
    for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => server.close().closeAllConnections());
    print(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  });
