/** The files that a run reads again whenever it resumes. It knows them by their content, wherever they lie. */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { open, readdir, stat } from "node:fs/promises";
import { basename, isAbsolute, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { TEMPLATE_NAMES } from "../config/model-settings.js";
import type { Config } from "../config/schema.js";
import { changesBetween } from "../core/changes.js";
import { digestOf, digestOfList } from "../core/digest.js";
import { InputError, listed } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { readText, readToml } from "../core/text-file.js";
import { HeldOut } from "../eval/held-out.js";
import type { RunFolder } from "../store/run-folder.js";
import type { Digests } from "../store/store.js";
import { storedConfig } from "./settings.js";

/** Weights may take minutes to read, so a larger file is known by this many blocks, evenly spaced. */
const BLOCKS = 64;
const BLOCK_BYTES = 2 ** 20;

interface Input {
  /** The setting's value. */
  of(config: Config): string | string[] | undefined;
  /** A digest for each file of a folder, or one under the empty name. Nothing if the value names no file. */
  read(value: string, config: Config): Promise<Digests | undefined>;
}

async function fileDigest(path: string, size: number): Promise<string> {
  const hash = createHash("sha256").update(String(size));
  const step = Math.max(BLOCK_BYTES, Math.floor((size - BLOCK_BYTES) / (BLOCKS - 1)));
  const file = await open(path);
  try {
    for (let position = 0; position < size; position += step) {
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(BLOCK_BYTES), position });
      hash.update(buffer.subarray(0, bytesRead));
    }
  } finally {
    await file.close();
  }
  return hash.digest("hex");
}

async function folderDigests(folder: string): Promise<Digests | undefined> {
  if (!existsSync(folder)) return undefined;
  const names = (await stat(folder)).isDirectory() ? await readdir(folder, { recursive: true }) : [""];
  const digests: Digests = {};
  for (const name of names.filter((name) => !/(^|\/)\./.test(name) && existsSync(join(folder, name)))) {
    const entry = await stat(join(folder, name));
    if (entry.isFile()) digests[name] = await fileDigest(join(folder, name), entry.size);
  }
  return digests;
}

/** A model's name may be that of some other folder by chance. */
async function modelDigests(name: string): Promise<Digests | undefined> {
  return existsSync(join(name, "config.json")) ? folderDigests(name) : undefined;
}

const INPUTS = {
  "eval.files": {
    of: (config) => config.eval.files,
    async read(_, config) {
      const { statements } = await HeldOut.read(config);
      const digests = statements.map(({ header, statement }) => digestOf(header, statement)).sort();
      return { "": digestOfList(digests.map((digest) => ({ digest }))) };
    },
  },
  "policy.template": {
    of: ({ policy }) => policy.template,
    async read(path) {
      if (TEMPLATE_NAMES.some((name) => name === path)) return undefined;
      // The limit is no part of the wording, and a resumed run may raise it.
      const wording = Object.entries(await readToml(path)).filter(([key]) => key !== "maxTokens");
      return { "": digestOf(wording.sort()) };
    },
  },
  "policy.header": {
    of: ({ policy }) => policy.header,
    read: async (path) => ({ "": digestOf((await readText(path)).trim()) }),
  },
  "policy.checkpoint": { of: ({ policy }) => policy.checkpoint, read: folderDigests },
  "policy.model": { of: ({ policy }) => policy.model, read: modelDigests },
  "trainer.model": { of: ({ trainer }) => trainer.model, read: modelDigests },
  "embedder.model": { of: ({ embedder }) => embedder.model, read: modelDigests },
} satisfies Record<string, Input>;

export type InputKey = keyof typeof INPUTS;
export const INPUT_KEYS = Object.keys(INPUTS) as InputKey[];

function pathsOf(key: InputKey, config: Config): string[] {
  return [INPUTS[key].of(config) ?? []].flat();
}

async function digestsOf(key: InputKey, config: Config): Promise<Digests | undefined> {
  const [first] = pathsOf(key, config);
  if (first === undefined) return undefined;
  return INPUTS[key].read(first, config).catch((error: unknown) => {
    // Whoever needs the file says what is wrong with it.
    if (!(error instanceof InputError)) throw error;
    return undefined;
  });
}

/** Of those that are not yet known, or may change. */
export async function recordInputs({ store }: RunFolder, config: Config): Promise<void> {
  const inputs = { ...store.fact("inputs") };
  delete inputs["eval.files"];
  for (const key of INPUT_KEYS) inputs[key] ??= await digestsOf(key, config);
  store.setFacts({ inputs });
}

/** A folder may gain files, and in its old place lose some, such as an optimizer's state. */
function contentChange(
  key: InputKey,
  paths: string[],
  was: Digests,
  is: Digests,
  isMoved: boolean,
): string[] {
  const differing = Object.keys(was).filter((name) => was[name] !== is[name] && (isMoved || name in is));
  if (differing.length === 0) return [];
  const what = key === "eval.files" ? "other statements or headers" : "other content";
  const files = differing[0] === "" ? "" : ` (${listed(differing, 3)})`;
  return [`${key}, ${listed(paths, 3)}, has ${what} than the run began with${files}`];
}

async function inputChange(
  run: RunFolder,
  key: InputKey,
  config: Config,
  notify?: Notify,
): Promise<string[]> {
  const before = storedConfig(run);
  const [old, now] = [pathsOf(key, before), pathsOf(key, config)];
  const isMoved = !isDeepStrictEqual(pathsOf(key, run.store.fact("config")), now);
  const recorded = run.store.fact("inputs")?.[key];
  const isCopied = key === "policy.checkpoint" && run.hasFirstCheckpoint;
  // An evaluation would pass its copy's figures off as those of a checkpoint that has since been overwritten.
  const mayDiffer = isCopied && !run.store.fact("isEvaluation");
  // More may be held out later, unless the run has trained on it, which withhold.ts finds out.
  if (!isMoved && (!recorded || mayDiffer || key === "eval.files")) return [];
  const [was, is] = [recorded ?? (await digestsOf(key, before)), await digestsOf(key, config)];
  if (was && is) return contentChange(key, now, was, is, isMoved);
  const names = (paths: string[]): string => paths.map((path) => basename(path)).join("/");
  const isAlike = old.every((path) => isAbsolute(path)) && names(old) === names(now);
  if (isDeepStrictEqual(old, now) || (mayDiffer && isAlike)) return [];
  if (!is || !isAlike)
    return changesBetween({ [key]: INPUTS[key].of(before) }, { [key]: INPUTS[key].of(config) });
  notify?.(
    `Warning: the run has no digest of ${key}, and cannot read ${listed(old, 3)} to compare; ${listed(now, 3)} is taken to be the same`,
  );
  return [];
}

/** A phrase for each of these inputs that is not what the run began with. */
export async function inputChanges(
  run: RunFolder,
  config: Config,
  notify?: Notify,
  keys: readonly InputKey[] = INPUT_KEYS,
): Promise<string[]> {
  const changes: string[] = [];
  for (const key of keys) changes.push(...(await inputChange(run, key, config, notify)));
  return changes;
}
