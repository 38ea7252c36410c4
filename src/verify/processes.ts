/** Watching a worker that cannot watch itself. Linux only: elsewhere no process is listed. */
import { existsSync, readdirSync, readFileSync } from "node:fs";

export interface ProcessEntry {
  pid: number;
  parent: number;
  cpuTicks: number;
}

function readProcessFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    // The process has ended since it was listed.
    return "";
  }
}

function entryOf(pid: number): ProcessEntry {
  // The fields after the command's name, which may hold spaces. See proc_pid_stat(5).
  const fields = readProcessFile(pid, "stat").split(") ").at(-1)!.split(" ").map(Number);
  return { pid, parent: fields[1]!, cpuTicks: fields[11]! + fields[12]! || 0 };
}

/** The process, and then all that it started. */
export function processTree(root: number): ProcessEntry[] {
  const all = (existsSync("/proc") ? readdirSync("/proc") : []).map(Number).filter(Boolean).map(entryOf);
  const tree = all.filter(({ pid }) => pid === root);
  for (const { pid } of tree) tree.push(...all.filter(({ parent }) => parent === pid));
  return tree;
}

/** Linux reports ticks of 10 ms, whatever the kernel's own rate. */
const TICK_MS = 10;

/** What these processes have used so far, on all their threads. One that has ended counts as nothing. */
export function cpuMs(processes: readonly ProcessEntry[]): number {
  return TICK_MS * processes.reduce((sum, { pid }) => sum + entryOf(pid).cpuTicks, 0);
}

/** Resident bytes without mapped files, so that imports do not count. */
export function anonymousMemory(processes: readonly ProcessEntry[]): number {
  const kilobytes = ({ pid }: ProcessEntry): number =>
    Number(/RssAnon:\s*(\d+)/.exec(readProcessFile(pid, "status"))?.[1] ?? 0);
  return 1024 * processes.reduce((sum, entry) => sum + kilobytes(entry), 0);
}
