/** The checker over HTTP. */
import { once, setMaxListeners } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { promisify } from "node:util";
import express, { type ErrorRequestHandler, type RequestHandler } from "express";
import { ZodError } from "zod";
import { untilAborted } from "../core/abort.js";
import { messageOf, RunError } from "../core/errors.js";
import { guard } from "./access.js";
import { checkRoute, olderCheckRoute } from "./kimina-routes.js";
import { Limits, OverLimit } from "./limits.js";
import type { Route, Service } from "./service.js";
import { verifyRoute } from "./verify-route.js";

/** Longer than clients keep an idle connection, so that none sends on one that is just closing. */
const KEEP_ALIVE_MS = 75_000;

export interface Address {
  host: string;
  port: number;
  key?: string;
}

export interface RunningServer {
  url: string;
  /** Takes no new request, and returns once the open ones are answered. */
  drain: () => Promise<void>;
}

function handler(service: Service, limits: Limits, route: Route): RequestHandler {
  return async (request, response) => {
    const hold = limits.hold();
    const leaving = new AbortController();
    const { signal } = leaving;
    // Each batch that has some of its proofs listens.
    setMaxListeners(0, signal);
    response.on("close", () => response.writableEnded || leaving.abort());
    try {
      hold.take("requests", 1);
      // A compressed or chunked body does not say how large it is.
      const { "content-length": length, "content-encoding": encoding } = request.headers;
      hold.take("bytes", Math.min((!encoding && Number(length)) || Infinity, limits.maxBodyBytes));
      const readBody = promisify(express.json({ limit: limits.maxBodyBytes, type: () => true }));
      await readBody(request, response);
      const admit = (proofs: number): void => hold.take("proofs", proofs);
      response.json(await untilAborted(route(service, { body: request.body, signal, admit }), signal));
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      hold.release();
    }
  };
}

function refusals({ notify }: Service, { maxBodyBytes }: Limits): ErrorRequestHandler {
  return (error: Error & { status?: number }, _request, response, next) => {
    const refuse = (status: number, detail: string): void => void response.status(status).json({ detail });
    if (response.headersSent) return next(error);
    if (error instanceof OverLimit && error.isTemporary) response.set("Retry-After", "1");
    if (error instanceof OverLimit) return refuse(429, error.message);
    if (error.status === 413)
      return refuse(429, `the request has over ${maxBodyBytes} bytes (serve.maxSize); split it`);
    if (error instanceof ZodError) {
      const { path, message } = error.issues[0]!;
      return refuse(422, `${path.join(".") || "the body"}: ${message}`);
    }
    if (error.status !== undefined && error.status < 500)
      return refuse(422, `the body is not JSON: ${error.message}`);
    notify(`Warning: a request failed: ${error.stack ?? messageOf(error)}`);
    refuse(500, messageOf(error));
  };
}

export async function startServer(service: Service, { host, port, key }: Address): Promise<RunningServer> {
  const limits = new Limits(service.config.serve);
  const app = express()
    .disable("x-powered-by")
    .disable("etag")
    .get(["/", "/health"], (_, response) => response.json({ status: "ok" }))
    .use(guard(key))
    .post("/api/check", handler(service, limits, checkRoute))
    .post(["/verify", "/one_pass_verify_batch"], handler(service, limits, olderCheckRoute))
    .post("/api/verify", handler(service, limits, verifyRoute))
    .use((_, response) => response.status(404).json({ detail: "Not Found" }))
    .use(refusals(service, limits));
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, app);
  // A connection that is kept alive would otherwise go on sending while the server drains.
  server.on("request", (_, response) =>
    response.on("close", () => server.listening || server.closeIdleConnections()),
  );
  try {
    await once(server.listen({ host, port, backlog: service.config.serve.maxRequests }), "listening");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EADDRINUSE") throw error;
    throw new RunError(`port ${port} is in use; choose another with --port, or any free one with --port 0`);
  }
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    drain: promisify(server.close.bind(server)),
  };
}
