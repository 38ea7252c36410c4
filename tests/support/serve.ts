/** `stp serve` in the test's own process, in front of any verifier. */
import type { Verifier } from "../../src/core/verifier.js";
import { Batcher } from "../../src/serve/batcher.js";
import { startServer } from "../../src/serve/server.js";
import { configWith } from "./config.js";

interface Options {
  settings?: object;
  header?: string;
  key?: string;
}

/** The caller drains it. */
export async function serveWith(verifier: Verifier, { settings, header = "", key }: Options = {}) {
  const notices: string[] = [];
  const service = {
    config: configWith(settings),
    batcher: new Batcher(verifier),
    header,
    hasModule: (name: string) => ["Init", "Std", "Lean"].includes(name),
    notify: (line: string) => notices.push(line),
  };
  const { url, drain } = await startServer(service, { host: "127.0.0.1", port: 0, key });
  const post = async (path: string, body: object | string, init: RequestInit = {}) => {
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const response = await fetch(url + path, { method: "POST", body: text, ...init });
    return { status: response.status, headers: response.headers, body: JSON.parse(await response.text()) };
  };
  const check = (codes: string[], more = {}, init: RequestInit = {}) =>
    post("/api/check", { snippets: codes.map((code, index) => ({ id: `s${index}`, code })), ...more }, init);
  return { url, drain, notices, post, check };
}
