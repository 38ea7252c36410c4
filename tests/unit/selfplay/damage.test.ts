/** Shards and verdict caches that were damaged between two commands. */
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, it } from "vitest";
import type { Trainer } from "../../../src/index.js";
import { Renderer } from "../../../src/llm/renderer.js";
import { initialRows } from "../../../src/train/initial-data.js";
import { configWith } from "../../support/config.js";
import { scriptedRun, scriptedVerifier } from "../../support/scripted.js";

function edit(file: string, change: (text: string) => string) {
  writeFileSync(file, change(readFileSync(file, "latin1")), "latin1");
}

const PART = "part-00000.jsonl";
const TWICE = { run: { iterations: 2, method: "expert-iteration" as const } };

describe.each<[string, (folder: string) => void, RegExp]>([
  [
    "cut after a row",
    (at) => edit(join(at, PART), (text) => text.slice(0, text.indexOf("\n") + 1)),
    /its manifest says/,
  ],
  ["edited", (at) => edit(join(at, PART), (text) => text.replace("right", "wrong")), /SHA-256/],
  ["without a file", (at) => rmSync(join(at, PART)), /part-00000.jsonl: no such file/],
  ["without a manifest", (at) => rmSync(join(at, "manifest.json")), /manifest.json: no such file/],
  [
    "with half a manifest",
    (at) => edit(join(at, "manifest.json"), (text) => text.slice(0, 99)),
    /manifest.json/,
  ],
  [
    "whose manifest lists no file",
    (at) => edit(join(at, "manifest.json"), (text) => JSON.stringify({ ...JSON.parse(text), files: [] })),
    /lists JSON Lines files of 0/,
  ],
])("a shard %s", (_, damage, cause) => {
  it("is refused as initial data, and written again before a run trains on it", async () => {
    const { path, launch, warnings } = scriptedRun();
    await expect(launch({ trainer: { train: () => Promise.reject(new Error("stopped")) } })).rejects.toThrow(
      "stopped",
    );
    const folder = join(path, "shards", "iteration-0000");
    const whole = readFileSync(join(folder, PART), "utf8");
    damage(folder);
    const maker = { verifier: scriptedVerifier, renderer: new Renderer(), reward: configWith().reward };
    await expect(initialRows(folder, "", maker)).rejects.toThrow(cause);
    const seen: string[] = [];
    const trainer: Trainer = {
      train: async ({ shards }) => void seen.push(readFileSync(shards[0]!, "utf8")),
    };
    await launch({ trainer });
    expect(seen).toEqual([whole]);
    expect(warnings).toEqual([expect.stringMatching(new RegExp(`${cause.source}.*written again`, "s"))]);
  });
});

it("mends the shards of a finished iteration, in every format", async () => {
  const { path, launch } = scriptedRun();
  await launch({ settings: TWICE });
  const file = join(path, "shards", "iteration-0000", "part-00000.parquet");
  const whole = readFileSync(file);
  edit(file, (text) => text.slice(0, 50));
  await launch({ settings: TWICE });
  expect(readFileSync(file).equals(whole)).toBe(true);
});

it.each<[string, (text: string) => string]>([
  ["is no database", () => "junk ".repeat(999)],
  ["is cut short", (text) => text.slice(0, text.length / 2 + 7)],
  [
    "has lost pages in the middle",
    (text) => text.slice(0, 12_288) + "\xff".repeat(text.length - 16_384) + text.slice(-4096),
  ],
  ["has garbled verdicts", (text) => text.replaceAll('"verdict":', "\0".repeat(10))],
])("rebuilds a verdict cache that %s", async (_, damage) => {
  const { path, launch, warnings } = scriptedRun();
  await launch({ settings: { run: { ...TWICE.run, iterations: 1 } } });
  edit(join(path, "verdicts.db"), damage);
  expect((await launch({ settings: TWICE }))[1]!.proved).toBe(50);
  expect(warnings.filter((line) => line.includes("verdicts.db is corrupt, so it is rebuilt"))).toHaveLength(
    1,
  );
});

it("rebuilds a shared cache of any name", async () => {
  const [first, second] = [scriptedRun(), scriptedRun()];
  const settings = { verify: { cache: join(first.folder, "shared.sqlite") } };
  await first.launch({ settings });
  edit(settings.verify.cache, (text) => text.slice(0, 9000));
  expect((await second.launch({ settings }))[0]!.proved).toBe(50);
  expect(second.warnings).toEqual([expect.stringContaining("is corrupt")]);
});

it.each<[string, (file: string) => void]>([
  ["notes.txt", (file) => writeFileSync(file, "my notes\n".repeat(99))],
  ["verdicts.db", (file) => void new Database(file).exec("CREATE TABLE requests (mine)").close()],
])("leaves alone the user's own %s", async (name, make) => {
  const { folder, launch } = scriptedRun();
  const cache = join(folder, name);
  make(cache);
  const before = readFileSync(cache);
  await expect(launch({ settings: { verify: { cache } } })).rejects.toThrow("verify.cache: cannot open");
  expect(readFileSync(cache).equals(before)).toBe(true);
  expect(readdirSync(folder).filter((file) => file.startsWith(name))).toEqual([name]);
});
