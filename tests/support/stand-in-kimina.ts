/** A local server that speaks Kimina's `/api/check`, on real Lean, and makes faults on request. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { openWorkspace } from "../../src/lean/workspace.js";
import { replPool } from "../../src/verify/repl/repl-pool.js";
import { movedDown, Refused } from "../../src/verify/repl/session.js";
import { findSandbox } from "../../src/verify/sandbox.js";
import { configWith, quiet } from "./config.js";
import { REPL } from "./lean.js";

/** A status, a body for a 200, or "drop" to cut the connection. */
export type Fault = number | object | "drop";

export async function startKimina(key?: string) {
  const repls = replPool({
    settings: configWith({ verify: { repl: REPL } }).verify,
    workers: 1,
    workspace: await openWorkspace(undefined, quiet),
    sandbox: await findSandbox(false),
  });

  async function run(code: string, timeout: number) {
    const lines = code.split("\n");
    const count = lines.findIndex((line) => line.trim() !== "" && !line.startsWith("import "));
    const imports = lines.slice(0, count).join("\n");
    try {
      const messages = await repls.withSession(imports, (session) =>
        session([imports, lines.slice(count).join("\n")], timeout),
      );
      const shifted = messages.map((message) => movedDown(message, count));
      return { response: { env: 1, messages: shifted } };
    } catch (error) {
      if (!(error instanceof Refused && error.verdict === "timeout")) return 500;
      return { error: `Lean REPL command timed out in ${timeout} seconds` };
    }
  }

  const kimina = {
    url: "",
    /** Asked before each snippet runs. */
    fault: ((): undefined => undefined) as (code: string) => Fault | undefined,
    async close() {
      server.close().closeAllConnections();
      await repls.close();
    },
  };
  const server = createServer(async (request, response) => {
    const reply = (status: number, body: object) => response.writeHead(status).end(JSON.stringify(body));
    if (request.url !== "/api/check") return reply(404, { detail: "Not Found" });
    if (key && request.headers.authorization !== `Bearer ${key}`)
      return reply(401, { detail: "Invalid API key" });
    const { snippets, timeout } = (await json(request)) as {
      snippets: { id: string; code: string }[];
      timeout: number;
    };
    if (!Number.isInteger(timeout)) return reply(422, { detail: "timeout is not an integer" });
    const results = [];
    for (const { id, code } of snippets) {
      const result = kimina.fault(code) ?? (await run(code, timeout));
      if (result === "drop") return request.socket.destroy();
      if (typeof result === "number") return reply(result, { detail: "the whole batch is lost" });
      results.push({ id, time: 0, ...result });
    }
    reply(200, { results });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  kimina.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return kimina;
}
