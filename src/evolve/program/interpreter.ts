/** What this Node.js needs in order to start in an empty file system. */
import { isAbsolute } from "node:path";
import { execa } from "execa";

export interface Interpreter {
  /** Arguments of bubblewrap. Each mount is read-only. */
  mounts: string[];
  /** The writable memory that it has mapped before a program's first line, which varies with the release. */
  idleBytes: number;
}

const SELF_REPORT = `JSON.stringify({
  status: fs.readFileSync("/proc/self/status", "utf8"),
  libraries: process.report.getReport().sharedObjects,
})`;

/** The loader's index, and the built-in modules that Debian keeps outside the executable. */
const WHERE_PRESENT = ["/etc/ld.so.cache", "/usr/share/nodejs"];

export async function inspectInterpreter(): Promise<Interpreter> {
  const { stdout } = await execa(process.execPath, ["--print", SELF_REPORT], { extendEnv: false, env: {} });
  const { status, libraries } = JSON.parse(stdout) as { status: string; libraries: string[] };
  const files = [process.execPath, ...libraries.filter((library) => isAbsolute(library))];
  return {
    mounts: [
      ...files.flatMap((file) => ["--ro-bind", file, file]),
      ...WHERE_PRESENT.flatMap((path) => ["--ro-bind-try", path, path]),
      // There is no /proc, but the loader reads this link to find libraries beside the executable.
      ...["--symlink", process.execPath, "/proc/self/exe"],
    ],
    idleBytes: 1024 * Number(/VmData:\s*(\d+)/.exec(status)![1]),
  };
}
