/** Folders that appear whole or not at all. */
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { mkdir, open, readdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { InputError } from "../core/errors.js";

export function assertUnused(folder: string): void {
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
    throw new InputError(`${folder}: exists and is not an empty folder; stp never overwrites one`);
  }
}

async function flush(path: string): Promise<void> {
  const file = await open(path);
  await file.sync().finally(() => file.close());
}

function stagingOf(folder: string): string {
  return join(dirname(folder), `.${basename(folder)}.partial`);
}

/** `fill` writes to a folder beside `folder`, which takes its name only when `fill` is done. */
export async function createFolder<T>(folder: string, fill: (staging: string) => Promise<T>): Promise<T> {
  assertUnused(folder);
  const target = existsSync(folder) ? realpathSync(folder) : resolve(folder);
  if (existsSync(target) && statSync(target).dev !== statSync(dirname(target)).dev)
    throw new InputError(
      `${folder}: is a mount point, which cannot be renamed into; name a folder inside it`,
    );
  const staging = stagingOf(target);
  await rm(staging, { recursive: true, force: true });
  await mkdir(staging, { recursive: true });
  try {
    const result = await fill(staging);
    for (const file of await readdir(staging, { recursive: true })) await flush(join(staging, file));
    await rename(staging, target);
    return result;
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/** It loses its name first, so that a half-deleted folder is never taken for a whole one. */
export async function removeFolder(folder: string): Promise<void> {
  if (existsSync(folder)) await rename(folder, stagingOf(folder));
  await rm(stagingOf(folder), { recursive: true, force: true });
}
