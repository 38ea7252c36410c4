/** Reading the user's text files, gzipped or not, with errors that name the file. */
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream";
import { getSystemErrorMap } from "node:util";
import { createGunzip } from "node:zlib";
import { parse, TomlError } from "smol-toml";
import { InputError, messageOf } from "./errors.js";

/** Of a line or a row. Thousands of long proofs of one statement fit in it. */
export const MAX_ROW_LENGTH = 64_000_000;

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

export function tooLong(place: string, limit: number): InputError {
  return new InputError(`${place}: longer than the limit of ${limit} characters`);
}

export function unreadable(path: string, error: unknown): InputError {
  const { code = "", errno = 0 } = error as NodeJS.ErrnoException;
  if (code === "Z_BUF_ERROR") return new InputError(`${path}: the gzip data is cut short; copy it again`);
  if (code.startsWith("Z_")) return new InputError(`${path}: the gzip data is damaged (${messageOf(error)})`);
  if (code === "ERR_ENCODING_INVALID_ENCODED_DATA")
    return new InputError(`${path}: not UTF-8 text; save it as UTF-8`);
  return new InputError(`${path}: ${getSystemErrorMap().get(errno)?.[1] ?? messageOf(error)}`);
}

/** The chunks that hold the first `length` units, and all of them again. A pipe cannot be opened twice. */
export async function peek<Chunk extends { length: number }>(
  chunks: AsyncIterable<Chunk>,
  length: number,
): Promise<[head: Chunk[], whole: AsyncIterable<Chunk>]> {
  const rest = chunks[Symbol.asyncIterator]();
  const head: Chunk[] = [];
  for (let held = 0; held < length; held += head.at(-1)!.length) {
    const next = await rest.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* whole(): AsyncGenerator<Chunk> {
    try {
      yield* head;
      yield* { [Symbol.asyncIterator]: () => rest };
    } finally {
      await rest.return?.();
    }
  }
  return [head, whole()];
}

async function bytesOf(source: AsyncIterable<Buffer>): Promise<AsyncIterable<Buffer>> {
  const [head, bytes] = await peek(source, GZIP_MAGIC.length);
  if (!Buffer.concat(head, GZIP_MAGIC.length).equals(GZIP_MAGIC)) return bytes;
  // A fault reaches the reader through the last stream.
  return pipeline(bytes, createGunzip(), () => undefined);
}

/** With line feeds for line ends, as Lean reads its own sources. With a `source`, the path is only its name. */
export async function* readChunks(path: string, source?: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let halfLineEnd = "";
  try {
    for await (const bytes of await bytesOf(source ?? createReadStream(path))) {
      const text = halfLineEnd + decoder.decode(bytes, { stream: true });
      halfLineEnd = text.endsWith("\r") ? "\r" : "";
      yield withLineFeeds(halfLineEnd ? text.slice(0, -1) : text);
    }
    yield withLineFeeds(halfLineEnd + decoder.decode());
  } catch (error) {
    throw unreadable(path, error);
  }
}

/** Not `readline`, which holds a line of any length. */
export async function* linesOf(
  path: string,
  chunks: AsyncIterable<string>,
): AsyncGenerator<{ place: string; line: string }> {
  let number = 1;
  let line = "";
  for await (const chunk of chunks) {
    for (const [index, piece] of chunk.split("\n").entries()) {
      if (index > 0) {
        yield { place: `${path}:${number++}`, line };
        line = "";
      }
      line += piece;
      if (line.length > MAX_ROW_LENGTH) throw tooLong(`${path}:${number}`, MAX_ROW_LENGTH);
    }
  }
  yield { place: `${path}:${number}`, line };
}

export async function readText(path: string, limit = Infinity): Promise<string> {
  let text = "";
  for await (const chunk of readChunks(path)) {
    text += chunk;
    if (text.length > limit) throw tooLong(path, limit);
  }
  return text;
}

export async function readToml(path: string): Promise<Record<string, unknown>> {
  try {
    return parse(await readText(path));
  } catch (error) {
    if (error instanceof TomlError)
      throw new InputError(`${path}:${error.line}: ${error.message.split("\n")[0]}`);
    throw error;
  }
}

export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
