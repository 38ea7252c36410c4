/** A Lean file as blocks, which a header keeps or leaves out whole. */
import type { Command } from "./commands.js";
import { proofStart } from "./statement-text.js";

export interface FileTheorem extends Command {
  /** What its `… in` commands say, as commands of their own that end its header. */
  preface: string;
}

/** A command with the `… in` commands before it, or all of a `mutual`. */
export interface Block {
  /** Its place in the file. */
  index: number;
  text: string;
  /** `text`, masked. */
  code: string;
  /** Without the `… in` commands. */
  commands: Command[];
  theorems: FileTheorem[];
}

export function textOf({ source, code }: Command): string {
  return `${source.slice(0, code.length)}\n`;
}

/** Whether a theorem has no proof, or `sorry` in it; or another declaration has `sorry` or nothing after its `:=`. */
export function isUnproved({ code, isTheorem }: Command): boolean {
  const proof = code.slice(proofStart(code));
  return /^(:=\s*(by)?)?$|\b(sorry(by)?|admit)\b/.test(proof) && (isTheorem || proof !== "");
}

/** Commands such as `#check` declare nothing, and are left out. */
export function blocksOf(commands: readonly Command[]): Block[] {
  const blocks: Block[] = [];
  let parts: Command[] = [];
  let prefixes: Command[] = [];
  let theorems: FileTheorem[] = [];
  let isMutual = false;
  const isPrefix = ({ code }: Command): boolean => /\sin$/.test(code);
  for (const command of commands) {
    const { keyword, isTheorem } = command;
    if (keyword === "#exit") break;
    if (keyword.startsWith("#")) {
      if (!isPrefix(command)) [parts, prefixes] = [[], []];
      continue;
    }
    parts.push(command);
    if (isPrefix(command)) prefixes.push(command);
    if (isTheorem) {
      const preface = prefixes.map((prefix) => textOf(prefix).replace(/\sin\n$/, "\n")).join("");
      theorems.push({ ...command, preface });
    }
    isMutual = keyword === "mutual" || (isMutual && keyword !== "end");
    if (isMutual || isPrefix(command)) continue;
    blocks.push(blockOf(blocks.length, parts, prefixes.length, theorems));
    [parts, prefixes, theorems] = [[], [], []];
  }
  return theorems.length > 0 ? [...blocks, blockOf(blocks.length, parts, prefixes.length, theorems)] : blocks;
}

function blockOf(index: number, parts: Command[], prefixes: number, theorems: FileTheorem[]): Block {
  const code = parts.map(({ code }) => `${code}\n`).join("");
  return { index, text: parts.map(textOf).join(""), code, commands: parts.slice(prefixes), theorems };
}
