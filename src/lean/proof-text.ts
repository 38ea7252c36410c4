/** A proof in any of Lean's forms, as tactics that can follow a statement which ends in `:= by`. */
import { signatureOf } from "./signature.js";
import { maskSource } from "./source.js";
import { nameSpan, proofStart, theoremName } from "./statement-text.js";
import { depthChange, DOTTED_NAME, WORD_END, WORD_OR_SYMBOL } from "./tokens.js";

const BY = new RegExp(String.raw`^:=\s*by${WORD_END}`, "u");
/** The next line belongs to a tactic that ends so. */
const UNFINISHED = /(?:\bby|\bdo|=>|:=|<;>|[,([{⟨])\s*$|^(?:[·.]\s|calc\b)/;

function indentOf(line: string): number {
  return line.search(/\S/);
}

/** The least indent of the lines that have any text; `Infinity` if none has. */
function marginOf(lines: readonly string[]): number {
  return lines.reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least), Infinity);
}

export function withoutMargin(code: string): string {
  const lines = code.split("\n");
  const margin = marginOf(lines);
  return lines.map((line) => line.slice(margin)).join("\n");
}

export function indented(code: string, width: number): string {
  return code.replace(/^(?=.)/gm, " ".repeat(width));
}

/**
 * The proof with the white space that parts it from its statement. Of several lines, either all stand as
 * they would at the margin, or the first alone was trimmed of its indent.
 */
export function spacedAfter(statement: string, proof: string): string {
  if (!/\S$/.test(statement.slice(-1)) || !/^\S/.test(proof)) return proof;
  const [first, ...rest] = maskSource(proof).split("\n") as [string, ...string[]];
  const second = rest.find((line) => line.trim());
  if (second === undefined) return ` ${proof}`;
  const margin = marginOf(rest);
  const continues = UNFINISHED.test(first) || /^\s*\[/.test(second);
  const wasTrimmed = margin > 0 && !(continues && indentOf(second) === margin);
  return wasTrimmed ? `\n${" ".repeat(margin)}${proof}` : `\n${indented(proof, 2)}`;
}

/** The text from `start` on. Later lines may be aligned with its first, so that one keeps its column. */
function keepingColumn(text: string, start: number): string {
  const rest = text.slice(start);
  if (!rest.includes("\n") || /^[ \t]*\n/.test(maskSource(rest))) return rest;
  return `\n${" ".repeat([...text.slice(0, start).split("\n").at(-1)!].length)}${rest}`;
}

/** Text that goes on after a tactic's first words: on their line, or indented below them. */
function argument(text: string): string {
  if (!text.includes("\n")) return ` ${text.trimStart()}`;
  return `\n${indented(withoutMargin(text.replace(/^\s*\n/, "")), 4)}`;
}

/** The declaration's proof, whether by tactics, a term, equations or `where`. */
export function tacticsOf(declaration: string): string {
  const masked = maskSource(declaration);
  const start = proofStart(masked);
  const from = (keyword: string): string => keepingColumn(declaration, start + keyword.length);
  const by = BY.exec(masked.slice(start));
  if (by !== null) return from(by[0]);
  if (masked.startsWith(":=", start)) return `\n  exact${argument(from(":="))}`;
  if (masked.startsWith("where", start)) return `\n  exact {${argument(from("where"))}\n  }`;
  // Equations match implicit arguments too.
  const fun = /∀[^,]*[{[⦃]/.test(signatureOf(declaration)?.type ?? "") ? "@fun" : "fun";
  return `\n  exact ${fun}${argument(from(""))}`;
}

/** The tokens of a text that has no comments left, or whose comments do not count. */
export function tokensOf(text: string, masked = maskSource(text)): string[] {
  return [...masked.matchAll(WORD_OR_SYMBOL)].map(({ 0: word, index }) =>
    text.slice(index, index + word.length),
  );
}

/** The tokens between a theorem's name and its proof. */
export function statedBy(declaration: string): string[] {
  const masked = maskSource(declaration);
  const span = [nameSpan(masked)?.[1] ?? 0, proofStart(masked)] as const;
  return tokensOf(declaration.slice(...span), masked.slice(...span));
}

export function statesSame(left: string, right: string): boolean {
  return statedBy(left).join(" ") === statedBy(right).join(" ");
}

/** In order, with `_` for an instance that has no name. */
function binderNames(binders: string): string[] {
  const names: string[] = [];
  let depth = 0;
  let opened = 0;
  const masked = maskSource(binders);
  for (const { 0: token, index } of masked.matchAll(WORD_OR_SYMBOL)) {
    const change = depthChange(token);
    if (depth === 0 && change === 0) names.push(token);
    if (depth === 0) opened = index + 1;
    depth += change;
    if (depth > 0 || change === 0) continue;
    const named = /^[^:(]*(?=:|$)/.exec(masked.slice(opened, index))?.[0] ?? "";
    const isAnonymous = token === "]" && (named === "" || opened + named.length === index);
    names.push(
      ...(isAnonymous
        ? ["_"]
        : binders
            .slice(opened, opened + named.length)
            .trim()
            .split(/\s+/)),
    );
  }
  return names;
}

function renamed(text: string, names: ReadonlyMap<string, string>): string {
  const masked = maskSource(text);
  return text.replace(DOTTED_NAME, (word, index: number) => {
    const [head] = word.split(".") as [string];
    const isCode = masked.startsWith(word, index) && masked[index - 1] !== ".";
    return isCode && names.has(head) ? names.get(head)! + word.slice(head.length) : word;
  });
}

/** Steps that fail unless Lean reads the two statements as one, and that bind the declaration's own names. */
function comparison(statement: string, declaration: string): string[] {
  const [ours, theirs] = [signatureOf(statement), signatureOf(declaration)];
  if (ours === undefined || theirs === undefined) return ['fail "the theorem has no type"'];
  const reverted = new Set(binderNames(ours.binders).filter((name) => name !== "_"));
  const introduced = binderNames(theirs.binders);
  const start = declaration.lastIndexOf(theirs.type, proofStart(maskSource(declaration)));
  const type = keepingColumn(declaration.slice(0, start + theirs.type.length), start);
  return [
    ...(reverted.size > 0 ? [`revert ${[...reverted].join(" ")}`] : []),
    `guard_target =ₐ (${introduced.length > 0 ? `∀ ${theirs.binders}, ${type}` : type})`,
    ...(introduced.length > 0 ? [`intro ${introduced.join(" ")}`] : []),
  ];
}

/** The proof without the steps of `comparison`, but for those that rename. */
export function withoutComparison(proof: string): string {
  const [steps, reverted, reverting = ""] = /^(\n *revert (.*))?\n *guard_target =ₐ \(/.exec(proof) ?? [];
  if (steps === undefined) return proof;
  const masked = maskSource(proof);
  let end = steps.length;
  for (let depth = 1; depth > 0 && end < masked.length; end++) depth += depthChange(masked[end]!);
  const [rest, binding] = [proof.slice(end), /^\n *intro (.*)/.exec(proof.slice(end))];
  const keepsNames = reverted !== undefined && binding?.[1] === reverting;
  return keepsNames ? rest.slice(binding[0].length) : (reverted ?? "") + rest;
}

function afterSteps(steps: readonly string[], tactics: string): string {
  const body = tactics.includes("\n") ? tactics : `\n  ${tactics.trimStart()}`;
  const indent = " ".repeat(
    Math.max(
      0,
      indentOf(
        maskSource(body)
          .split("\n")
          .find((line) => line.trim()) ?? "",
      ),
    ),
  );
  return (
    steps.map((step) => `\n${indent}${step}`).join("") +
    (body.startsWith("\n") ? body : `\n${indent}${body.trimStart()}`)
  );
}

/** The declaration's proof as one of `statement`. It holds only if both state the same, however they spell it. */
export function proofOf(statement: string, declaration: string): string {
  const [ours, theirs] = [theoremName(statement), theoremName(declaration)];
  let tactics = tacticsOf(declaration);
  // A recursive proof calls itself by name, unless a binder has that name too.
  if (ours && theirs && !statedBy(declaration).includes(theirs) && !statedBy(statement).includes(ours))
    tactics = renamed(tactics, new Map([[theirs, ours]]));
  if (statesSame(statement, declaration)) return tactics;
  // A measure is read under the statement's own binders.
  const [to, from] = [statement, declaration].map((text) => binderNames(signatureOf(text)?.binders ?? ""));
  const binders = new Map(from!.slice(0, to!.length).map((name, index) => [name, to![index]!]));
  const measured = tactics.replace(/^[ \t]*termination_by .*/m, (line) => renamed(line, binders));
  return afterSteps(comparison(statement, declaration), measured);
}
