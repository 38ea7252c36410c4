/** Scratch files, and the `stp` command as a user runs it. */
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { execa, type Options } from "execa";
import { onTestFinished } from "vitest";
import { packagePath } from "../../src/core/paths.js";

export function temporaryFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "stp-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function temporaryFile(name: string, content: string | Uint8Array): string {
  return join(temporaryFolder({ [name]: content }), name);
}

export function jsonLines(rows: readonly object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join("");
}

export function parseLines(text: string) {
  return text
    .split("\n")
    .filter((line) => line !== "")
    .map((line) => JSON.parse(line));
}

export function readJsonLines(...path: string[]) {
  return parseLines(readFileSync(join(...path), "utf8"));
}

/** Its HTML, with the data in it as JSON. */
export function unpackedReport(path: string) {
  const unpacked = (packed: string) => gunzipSync(Buffer.from(packed, "base64")).toString();
  return readFileSync(path, "utf8").replace(/(?<=id="snapshot">)[^<]+/, unpacked);
}

export function stp(cwd: string, args: string | string[], env: Options["env"] = {}) {
  const words = typeof args === "string" ? args.split(" ") : args;
  return execa(process.execPath, [packagePath("bin", "stp.js"), ...words], { cwd, env, reject: false });
}
