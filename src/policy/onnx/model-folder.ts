/** An ONNX model's files, in a folder of the user's or fetched from Hugging Face into the cache. */
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { ReadableStream } from "node:stream/web";
import { downloadFile, HUB_URL, listFiles } from "@huggingface/hub";
import { InputError, messageOf, RunError } from "../../core/errors.js";
import { cachePath } from "../../core/paths.js";
import { createFolder } from "../../data/folders.js";

const GRAPHS = ["onnx/model.onnx", "model.onnx"];
const REQUIRED = ["config.json", "tokenizer.json", "tokenizer_config.json"];
const OPTIONAL = ["generation_config.json", "chat_template.jinja"];
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

/** Returns the file of the graph. */
function inspect(folder: string, name: string): string {
  const graph = GRAPHS.find((file) => existsSync(join(folder, file)));
  const missing = REQUIRED.find((file) => !existsSync(join(folder, file)));
  if (graph === undefined || missing !== undefined)
    throw new InputError(
      `${name} has no ${missing ?? `${GRAPHS[0]}; \`stp train\` exports one with trainer.kind = "torch"`}`,
    );
  return join(folder, graph);
}

async function download(repo: string, folder: string): Promise<void> {
  const { HF_ENDPOINT: hubUrl = HUB_URL, HF_TOKEN: accessToken } = process.env;
  const sizes = new Map<string, number>();
  for await (const { path, size } of listFiles({ repo, hubUrl, accessToken, recursive: true }))
    sizes.set(path, size);
  const graph = GRAPHS.find((file) => sizes.has(file));
  for (const [path, size] of sizes) {
    // Weights over 2 GB lie beside the graph, in numbered files.
    if (![...REQUIRED, ...OPTIONAL, graph].includes(path.replace(/(?<=\.onnx)_data(_\d+)?$/, ""))) continue;
    // Without this the library asks for an ETag, which not every mirror sends.
    const downloadInfo = { size, etag: "", url: `${hubUrl}/${repo}/resolve/main/${path}` };
    const file = await downloadFile({ repo, path, accessToken, downloadInfo });
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), file!.stream() as ReadableStream<Uint8Array>);
  }
}

export async function locateModel(name: string): Promise<{ folder: string; graph: string }> {
  const isLocal = existsSync(name) || !HUB_NAME.test(name);
  const folder = isLocal ? name : cachePath("models", name);
  if (!isLocal && !existsSync(folder))
    await createFolder(folder, async (staging) => {
      await download(name, staging).catch((error: unknown) => {
        throw new RunError(`${name} is no folder, and Hugging Face does not give it: ${messageOf(error)}`);
      });
      inspect(staging, name);
    });
  return { folder, graph: inspect(folder, name) };
}
