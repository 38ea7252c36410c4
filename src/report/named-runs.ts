/** The runs that a page shows, each under the shortest end of its path that tells it from the others. */
import { realpathSync } from "node:fs";
import { resolve, sep } from "node:path";
import { RunFolder, withRun } from "../store/run-folder.js";

export interface NamedRun {
  name: string;
  path: string;
}

function ending(path: string, parts: number): string {
  return path.split(sep).slice(-parts).join(sep);
}

/** Refuses what is not a run. A folder that is given twice counts once. */
export function nameRuns(given: readonly string[]): NamedRun[] {
  for (const path of given) new RunFolder(path).close();
  const paths = [...new Map(given.map((path) => [realpathSync(path), resolve(path)])).values()];
  return paths.map((path) => {
    let parts = 1;
    while (paths.some((other) => other !== path && ending(other, parts) === ending(path, parts))) parts++;
    return { name: ending(path, parts), path };
  });
}

/** Reads one state of the run and closes it, so that nothing holds back the writer's checkpoints. */
export function readRun<T>({ path }: NamedRun, read: (run: RunFolder) => T): Promise<T> {
  return withRun(path, (run) => run.store.atomically(() => read(run)));
}
