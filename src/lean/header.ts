/** A header as text: its imports, and joining two. */
import { maskSource } from "./source.js";
import { NAME_CHARACTER } from "./tokens.js";

/** A command may follow a name with no space between, and must not pass for a part of it. */
const MODULE_PART = String.raw`(?:«[^»\n]*»|[\p{L}_][${NAME_CHARACTER}]*)`;
const MODULE = new RegExp(String.raw`${MODULE_PART}(?:\.${MODULE_PART})*`, "uy");

/** The checker screens what follows this comment in a header. It has it too, in lean-project/StpChecker/Header.lean. */
export const UNTRUSTED_MARK = "\n-- What follows is untrusted.\n";

/** A header's `import` lines, without comments, and the rest of it. */
export function splitImports(header: string): { imports: string; body: string } {
  const masked = maskSource(header);
  const line = /\s*((?:(?:public|meta)\s+)*import\s+(?:all\s+)?(?=\S)|module\b|prelude\b)/y;
  let imports = "";
  let end = 0;
  for (let match = line.exec(masked); match; match = line.exec(masked)) {
    MODULE.lastIndex = line.lastIndex;
    const name = match[1]!.includes("import") ? MODULE.exec(header)?.[0] : "";
    if (name === undefined) break;
    end = line.lastIndex += name.length;
    imports += `${match[1]}${name}\n`;
  }
  return { imports, body: header.slice(end) };
}

/** `outer` goes between the imports of `inner` and its other commands. */
export function mergeHeaders(outer: string, inner: string): string {
  if (!outer || !inner) return outer || inner;
  const [first, second] = [splitImports(outer), splitImports(inner)];
  return `${first.imports}${second.imports}${first.body}\n${second.body}`;
}

/** A `module` file as a plain one, with the same lines. The checker needs every proof of the imports, which modules hide. */
export function withoutModule(text: string): string {
  if (!text.includes("module")) return text;
  const { imports, body } = splitImports(text);
  if (!imports.startsWith("module")) return text;
  const opening = text.slice(0, text.length - body.length);
  const masked = maskSource(opening);
  const word = /(?<!\S)(?:(?<!import\s+)(?:module|public|meta)|(?<=import\s+)all)(?!\S)[ \t]*/g;
  return opening.replace(word, (found, index: number) => (masked[index] === " " ? found : "")) + body;
}
