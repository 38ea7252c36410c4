/** A local server that speaks the OpenAI protocol and the admin routes around it, and makes faults on request. */
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Call {
  path: string;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  body: any;
  key?: string;
}

/** Answers in place of the server. */
export type Fault = (response: ServerResponse) => void;

export const status =
  (code: number, body: object | string = "", headers = {}): Fault =>
  (response) =>
    response.writeHead(code, headers).end(typeof body === "string" ? body : JSON.stringify(body));

export async function startOpenAi(owner = "vllm") {
  const service = {
    url: "",
    /** Every POST. */
    calls: [] as Call[],
    /** As vLLM does it, choice i has the seed plus i. */
    sample: (_: Call, seed: number): string | Promise<string> => ` seed ${seed}`,
    fault: ((): undefined => undefined) as (call: Call) => Fault | undefined,
    /** Answers every GET. */
    modelList: status(200, { data: [{ owned_by: owner }] }),
    paths: () => service.calls.map(({ path }) => path),
    stop() {
      server.close().closeAllConnections();
    },
    async start(port = Number(new URL(service.url).port)) {
      await once(server.listen(port, "127.0.0.1"), "listening");
      service.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    },
  };

  async function answer(call: Call) {
    const { path, body } = call;
    if (path === "/v1/embeddings") {
      const data = body.input.map((input: string, index: number) => ({
        index,
        embedding: [input.length, 0.5],
      }));
      return { data: data.reverse() };
    }
    if (!path.endsWith("completions")) return { success: true };
    const texts = await Promise.all(
      Array.from({ length: body.n }, (_, index) => service.sample(call, body.seed + index)),
    );
    const choices = texts.map((content) => ({
      finish_reason: "stop",
      ...(body.messages ? { message: { content } } : { text: content }),
    }));
    return { choices, usage: { prompt_tokens: 10, completion_tokens: 3 * body.n } };
  }

  const server = createServer(async (request, response) => {
    if (request.method === "GET") return service.modelList(response);
    const call = {
      path: request.url!,
      body: JSON.parse(await text(request)),
      key: request.headers.authorization,
    };
    service.calls.push(call);
    (service.fault(call) ?? status(200, await answer(call)))(response);
  });
  await service.start(0);
  onTestFinished(service.stop);
  return service;
}
