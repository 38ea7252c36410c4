/** A run stores absolute paths. When its project has been moved or copied, they follow it. */
import { existsSync } from "node:fs";
import { isAbsolute, relative, resolve } from "node:path";
import { type Config, configSchema } from "../config/schema.js";
import { settingsOf, tableAt } from "../config/settings.js";

const PATHS = settingsOf(configSchema).filter(({ isPath }) => isPath);

/** A file that lies to the run's folder as it did before is taken in place of the stored one. */
export function withMovedPaths(config: Config, before: string, now: string): Config {
  const follow = (path: unknown): unknown => {
    if (typeof path !== "string" || !isAbsolute(path)) return path;
    const moved = resolve(now, relative(before, path));
    return existsSync(moved) ? moved : path;
  };
  // A model on a server keeps its name, even if that is a path.
  const inProcess = (["policy", "embedder"] as const).filter((section) => config[section].kind === "onnx");
  const models = ["trainer", ...inProcess].map((section) => ({ section, name: "model" }));
  const moved = structuredClone(config);
  for (const { section, name } of [...PATHS, ...models]) {
    const table = tableAt(moved, section);
    const value = table[name];
    if (value !== undefined) table[name] = Array.isArray(value) ? value.map(follow) : follow(value);
  }
  return moved;
}
