/** The dashboard's server: read-only, and only for this machine. */
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import express, { type RequestHandler } from "express";
import { RunError } from "../core/errors.js";
import { api } from "./api.js";
import { pageHtml } from "./html.js";
import type { NamedRun } from "./named-runs.js";

/** Any other name may be a web site's that now resolves to this machine. Any port may be an ssh tunnel's. */
const LOCAL_HOST = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/i;

const HEADERS = {
  // The page carries the rest of its policy itself; this part works only as a header.
  "Content-Security-Policy": "frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

const guard: RequestHandler = (request, response, next) => {
  response.set(HEADERS);
  if (!LOCAL_HOST.test(request.headers.host ?? ""))
    response.status(403).type("text").send("The dashboard answers only as localhost or 127.0.0.1.");
  else if (request.method !== "GET") response.set("Allow", "GET").sendStatus(405);
  else next();
};

export async function serveDashboard(runs: readonly NamedRun[], port: number): Promise<Server> {
  const html = pageHtml();
  const app = express()
    .disable("x-powered-by")
    .disable("etag")
    .use(guard)
    .get("/", (_, response) => response.type("html").send(html))
    .use("/api", api(runs));
  const server = createServer(app).listen(port, "127.0.0.1");
  try {
    await once(server, "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    throw new RunError(`port ${port} is in use; choose another with --port, or any free one with --port 0`);
  }
  return server;
}
