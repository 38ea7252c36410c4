/** A Lean file that statements are cut from: a `.lean` file, or a whole file in a table's cell. */
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Block, FileTheorem } from "../lean/blocks.js";
import { withoutComments } from "../lean/source.js";

export interface SourceFile {
  text: string;
  blocks: readonly Block[];
  /** Puts the user's header and the options before some of the file's text. */
  complete: (own: string) => string;
}

/** Where a statement was cut from. Lean holds it to what it means there. */
export interface Origin {
  file: SourceFile;
  theorem: FileTheorem;
}

/** The options that bear on what a statement means, as either kind of lakefile sets them. */
const OPTION =
  /\b(autoImplicit|relaxedAutoImplicit|maxSynthPendingDepth)\b(?:[\s"=,]|\.ofNat|\.ofBool)+(true|false|\d+)/g;

/** The nearest above the file, without its comments. */
function lakefileOf(path: string): string {
  for (let folder = dirname(resolve(path)); ; folder = dirname(folder)) {
    const [lean, toml] = [join(folder, "lakefile.lean"), join(folder, "lakefile.toml")];
    if (existsSync(lean)) return withoutComments(readFileSync(lean, "utf8"));
    if (existsSync(toml)) return readFileSync(toml, "utf8").replace(/#.*/g, "");
    if (folder === dirname(folder)) return "";
  }
}

/** What a header has to say for the checker, which has `autoImplicit` off, to read this file as Lean does. */
export function optionsOf(path: string): string {
  // A package's own options come before those of its libraries.
  const given = [...lakefileOf(path).matchAll(OPTION)].map(([, name, value]) => [name!, value!] as const);
  const options = new Map<string, string>([["autoImplicit", "true"], ...given.reverse()]);
  if (options.get("autoImplicit") === "false") options.delete("autoImplicit");
  return [...options].map(([name, value]) => `set_option ${name} ${value}\n`).join("");
}
