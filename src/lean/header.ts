/** A header as text: its imports, and joining two. */
import { maskSource } from "./source.js";

/** A header's `import` lines, without comments, and the rest of it. */
export function splitImports(header: string): { imports: string; body: string } {
  const masked = maskSource(header);
  const line = /\s*((?:(?:public|meta)\s+)*import\s+(?:all\s+)?\S+|module\b|prelude\b)/dy;
  let imports = "";
  let end = 0;
  for (let match = line.exec(masked); match; match = line.exec(masked)) {
    end = line.lastIndex;
    imports += `${header.slice(match.indices![1]![0], end)}\n`;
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
