/** Rows of JSON that is not one object to a line: an array of any size, or indented objects. */
import { JSONParser } from "@streamparser/json";
import { InputError, messageOf } from "../core/errors.js";
import { MAX_ROW_LENGTH, tooLong } from "../core/text-file.js";
import type { RawRow } from "./columns.js";

export async function* documentRows(
  path: string,
  chunks: AsyncIterable<string>,
  isArray: boolean,
): AsyncGenerator<RawRow> {
  const layout = isArray ? { paths: ["$.*"] } : { paths: ["$"], separator: "" };
  const parser = new JSONParser({ ...layout, keepStack: false, stringBufferSize: 1 << 20 });
  const parsed: RawRow[] = [];
  let number = 1;
  let rowLength = 0;
  const place = (): string => `${path}, row ${number}`;
  parser.onValue = ({ value }) => {
    parsed.push({ place: place(), value });
    number++;
    rowLength = 0;
  };
  for await (const chunk of chunks) {
    rowLength += chunk.length;
    try {
      parser.write(chunk);
    } catch (error) {
      throw new InputError(`${place()}: not valid JSON (${messageOf(error).slice(0, 200)})`);
    }
    yield* parsed.splice(0);
    if (rowLength > MAX_ROW_LENGTH) throw tooLong(place(), MAX_ROW_LENGTH);
  }
  try {
    if (!parser.isEnded) parser.end();
  } catch {
    throw new InputError(`${place()}: not valid JSON (the file is cut short)`);
  }
}
