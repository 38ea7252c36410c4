/** An id of its own for each statement of a set. */
import { basename, dirname, relative, resolve, sep } from "node:path";
import { theoremName } from "../lean/statement-text.js";
import type { Placed } from "./statement-sources.js";

function ownName({ id, statement }: Placed): string | undefined {
  return String(id ?? "").trim() || theoremName(statement);
}

export function nameOf(entry: Placed): string {
  // A slice keeps alive the whole file that it was cut from.
  return structuredClone(ownName(entry) ?? `${basename(entry.file)}:${entry.position}`);
}

function commonFolder(folder: string, file: string): string {
  while (relative(folder, file).startsWith(`..${sep}`)) folder = dirname(folder);
  return folder;
}

/** The names that several files have, each with the folder that holds all of those. */
export async function sharedNames(
  entries: AsyncIterable<Placed> | Iterable<Placed>,
): Promise<Map<string, string>> {
  const firstFiles = new Map<string, string>();
  const folders = new Map<string, string>();
  for await (const entry of entries) {
    const name = nameOf(entry);
    const first = firstFiles.get(name);
    if (first === undefined) firstFiles.set(name, entry.file);
    else if (resolve(first) !== resolve(entry.file))
      folders.set(name, commonFolder(folders.get(name) ?? dirname(resolve(first)), entry.file));
  }
  return folders;
}

export class StatementIds {
  private readonly repeats = new Map<string, number>();

  constructor(private readonly shared: ReadonlyMap<string, string>) {}

  /** Its name; after its file's, if other files have it too; and with `#2`, `#3` and so on, if its own file repeats it. */
  next(entry: Placed): string {
    const folder = this.shared.get(nameOf(entry));
    const name =
      folder === undefined
        ? nameOf(entry)
        : `${relative(folder, entry.file)}:${ownName(entry) ?? entry.position}`;
    let id = name;
    while (this.repeats.has(id)) {
      this.repeats.set(name, this.repeats.get(name)! + 1);
      id = `${name}#${this.repeats.get(name)}`;
    }
    this.repeats.set(id, 1);
    return id;
  }
}
