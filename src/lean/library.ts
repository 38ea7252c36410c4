/** The source files of a library's modules. */
import { existsSync, readdirSync } from "node:fs";
import { delimiter, join, sep } from "node:path";
import { InputError } from "../core/errors.js";
import type { Workspace } from "./workspace.js";

export interface LibraryModule {
  name: string;
  path: string;
}

/** The named module, and all the modules under it. */
export function findModules({ toolchain, environment }: Workspace, name: string): LibraryModule[] {
  const roots = [
    ...(environment.LEAN_SRC_PATH?.split(delimiter) ?? []),
    join(toolchain.prefix, "src", "lean"),
  ];
  const stem = name.split(".").join(sep);
  for (const root of roots) {
    const folder = join(root, stem);
    const inside = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
    const files = [`${stem}.lean`, ...inside.sort().map((file) => join(stem, file))].filter(
      (file) => file.endsWith(".lean") && existsSync(join(root, file)),
    );
    if (files.length > 0)
      return files.map((file) => ({
        name: file.slice(0, -".lean".length).split(sep).join("."),
        path: join(root, file),
      }));
  }
  throw new InputError(
    `${name}: no such module in the toolchain or in lean.project; expected a name such as Init.Data.Nat`,
  );
}
