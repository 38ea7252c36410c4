/** An ONNX model's files, in a folder of the user's or fetched from Hugging Face into the cache. */
import { existsSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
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
  const fetchFile = async (path: string): Promise<boolean> => {
    const { HF_ENDPOINT = "https://huggingface.co", HF_TOKEN } = process.env;
    const headers = HF_TOKEN ? { authorization: `Bearer ${HF_TOKEN}` } : undefined;
    const { status, body } = await fetch(`${HF_ENDPOINT}/${repo}/resolve/main/${path}`, { headers });
    if (status === 404) return false;
    if (status !== 200) throw new Error(`HTTP ${status} for ${path}`);
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), body!);
    return true;
  };
  try {
    for (const file of [...REQUIRED, ...OPTIONAL]) await fetchFile(file);
    for (const graph of GRAPHS) {
      if (!(await fetchFile(graph))) continue;
      // Weights over 2 GB lie beside the graph, in numbered files.
      for (let part = 0; await fetchFile(`${graph}_data${part === 0 ? "" : `_${part}`}`); part++);
      break;
    }
  } catch (error) {
    throw new RunError(`${repo} is no folder, and Hugging Face does not give it: ${messageOf(error)}`);
  }
  inspect(folder, repo);
}

export async function locateModel(name: string): Promise<{ folder: string; graph: string }> {
  const isLocal = existsSync(name) || !HUB_NAME.test(name);
  const folder = isLocal ? name : cachePath("models", name);
  if (!isLocal && !existsSync(folder)) await createFolder(folder, (staging) => download(name, staging));
  return { folder, graph: inspect(folder, name) };
}
