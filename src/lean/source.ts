/** Just enough of Lean's lexical rules to find words outside comments and literals. Lean itself has the last word. */

const OPAQUE_START =
  /--|\/-|(?<![\p{L}\p{N}_'!?])r#*"|"|«|(?<![\p{L}\p{N}_'!?\])])'(?:\\(?:x..|u....|.)|[^\\'])'/gsu;

function blockCommentEnd(text: string, start: number): number {
  const marks = /\/-|-\//g;
  marks.lastIndex = start;
  let depth = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    depth += mark[0] === "/-" ? 1 : -1;
    if (depth === 0) return marks.lastIndex;
  }
  return text.length;
}

function opaqueEnd(text: string, start: number, opener: string): number {
  const after = (closer: string): number => {
    const index = text.indexOf(closer, start + opener.length);
    return index < 0 ? text.length : index + closer.length;
  };
  if (opener === "--") return after("\n");
  if (opener === "/-") return blockCommentEnd(text, start);
  if (opener === "«") return after("»");
  if (opener.startsWith("r")) return after(`"${opener.slice(1, -1)}`);
  if (opener !== '"') return start + opener.length;
  let index = start + 1;
  while (index < text.length && text[index] !== '"') index += text[index] === "\\" ? 2 : 1;
  return Math.min(index + 1, text.length);
}

/** Each comment, string, character and quoted name. */
export function* opaqueSpans(text: string): Generator<{ opener: string; start: number; end: number }> {
  const starts = new RegExp(OPAQUE_START);
  for (let match = starts.exec(text); match; match = starts.exec(text)) {
    starts.lastIndex = opaqueEnd(text, match.index, match[0]);
    yield { opener: match[0], start: match.index, end: starts.lastIndex };
  }
}

/** The text at the same length and line breaks, with each comment turned to spaces and each literal to underscores. */
export function maskSource(text: string): string {
  let masked = "";
  for (const { opener, start, end } of opaqueSpans(text)) {
    const filler = opener === "--" || opener === "/-" ? " " : "_";
    masked +=
      text.slice(masked.length, start) +
      text.slice(start, end).replace(/[^\n]+/g, (run) => filler.repeat(run.length));
  }
  return masked + text.slice(masked.length);
}

/** Text copied from a web page has no-break spaces, which Lean takes only in comments and literals. */
export function withPlainSpaces(text: string): string {
  if (!text.includes("\u00a0")) return text;
  const masked = maskSource(text);
  return text.replace(/\u00a0/g, (space, index: number) => (masked[index] === space ? " " : space));
}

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

/** The words outside comments and literals. A dotted name counts as its parts. */
export function wordsIn(text: string): Set<string> {
  return new Set(maskSource(text).match(/[\p{L}\p{N}_']+/gu));
}
