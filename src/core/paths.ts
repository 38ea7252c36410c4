/** Where the package's own files and the user's cache are. */
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import envPaths from "env-paths";

const PACKAGE_ROOT = fileURLToPath(new URL("../..", import.meta.url));

export function packagePath(...parts: string[]): string {
  return join(PACKAGE_ROOT, ...parts);
}

export function cachePath(...parts: string[]): string {
  return join(envPaths("stp", { suffix: "" }).cache, ...parts);
}
