/** Downloads of a model, from a local server that answers as a mirror of Hugging Face does. */
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, it, onTestFinished, vi } from "vitest";
import { locateModel } from "../../../src/policy/onnx/model-folder.js";
import { temporaryFolder } from "../../support/files.js";

const CONFIGS = ["config.json", "tokenizer.json", "tokenizer_config.json"];

/** Each file holds its own path. */
async function startHub(paths: string[]) {
  const hub = { tokens: [] as unknown[], breaksOff: "" };
  const server = createServer(({ url, headers }, response) => {
    hub.tokens.push(headers.authorization);
    const path = url!.split("/a/b/resolve/main/")[1];
    if (path === hub.breaksOff) response.write("x", () => response.destroy());
    else
      response.end(path ?? JSON.stringify(paths.map((path) => ({ type: "file", path, size: path.length }))));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  vi.stubEnv("HF_ENDPOINT", `http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  vi.stubEnv("HF_TOKEN", "hf_test");
  vi.stubEnv("XDG_CACHE_HOME", temporaryFolder());
  onTestFinished(() => {
    vi.unstubAllEnvs();
    server.close().closeAllConnections();
  });
  return hub;
}

it("fetches one graph with its weights from HF_ENDPOINT with HF_TOKEN, and then asks nothing", async () => {
  const wanted = [...CONFIGS, "onnx/model.onnx", "onnx/model.onnx_data", "onnx/model.onnx_data_1"];
  const hub = await startHub([...wanted, "model.onnx", "onnx/model_q4.onnx", "model.safetensors"]);
  const { folder, graph } = await locateModel("a/b");
  expect(readdirSync(folder, { recursive: true }).sort()).toEqual([...wanted, "onnx"].sort());
  expect(readFileSync(graph, "utf8")).toBe("onnx/model.onnx");
  expect(new Set(hub.tokens.splice(0))).toEqual(new Set(["Bearer hf_test"]));
  expect(await locateModel("a/b")).toEqual({ folder, graph });
  expect(hub.tokens).toEqual([]);
});

it("keeps nothing of a download that broke off", async () => {
  const hub = await startHub([...CONFIGS, "model.onnx"]);
  hub.breaksOff = "model.onnx";
  await expect(locateModel("a/b")).rejects.toThrow("Hugging Face does not give it");
  hub.breaksOff = "";
  expect(readFileSync((await locateModel("a/b")).graph, "utf8")).toBe("model.onnx");
});

it("names what a model lacks", async () => {
  await startHub(CONFIGS);
  await expect(locateModel("a/b")).rejects.toThrow("a/b has no onnx/model.onnx");
});
