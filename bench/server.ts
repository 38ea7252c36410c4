/** `stp serve` as a process of its own, for a benchmark. */
import { once } from "node:events";
import { execa } from "execa";
import { packagePath } from "../src/core/paths.js";

export async function withServer<T>(
  flags: string[],
  use: (url: string, pid: number) => Promise<T>,
): Promise<T> {
  const server = execa(process.execPath, [packagePath("bin", "stp.js"), "serve", "--port", "0", ...flags], {
    stderr: "inherit",
  });
  try {
    const printed = await Promise.race([once(server.stdout, "data"), server]);
    return await use(String(printed as [Buffer]).trim(), server.pid!);
  } finally {
    server.kill();
    await server;
  }
}
