/** A real Valkey or Redis server on loopback, with a password. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { Redis } from "ioredis";
import which from "which";
import { spawnChild, type Child } from "../../src/core/exit-with-parent.js";
import { requireProgram } from "./programs.js";

function serverProgram() {
  const found = ["valkey-server", "redis-server"].find((name) => which.sync(name, { nothrow: true }));
  if (found !== undefined) return found;
  throw new Error(
    "The queue's tests need valkey-server or redis-server on PATH. " +
      "Install Debian's redis-server, or conda-forge's valkey-server.",
  );
}

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

/** A certificate for 127.0.0.1 that is its own authority. */
export async function makeCertificate(folder: string) {
  requireProgram("openssl");
  const [certificate, key] = [join(folder, "certificate.pem"), join(folder, "key.pem")];
  await execa("openssl", [
    ..."req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=stp-test".split(" "),
    ...["-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key],
  ]);
  return { certificate, key };
}

export async function startQueueServer({ tls = false, persistent = false } = {}) {
  const program = serverProgram();
  const folder = mkdtempSync(join(tmpdir(), "stp-test-"));
  const port = await freePort();
  const password = randomUUID();
  const files = tls ? await makeCertificate(folder) : undefined;
  const settings = {
    ...{ bind: "127.0.0.1", dir: folder, requirepass: password, save: "" },
    ...{ appendonly: persistent ? "yes" : "no", port: tls ? 0 : port },
    ...(files && { "tls-port": port, "tls-cert-file": files.certificate, "tls-key-file": files.key }),
    ...(files && { "tls-auth-clients": "no" }),
  };
  const command = [
    program,
    ...Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]),
  ];
  let running: Child;

  const start = () =>
    new Promise<void>((resolve, reject) => {
      running = spawnChild(command, "pipe");
      let log = "";
      for (const output of [running.child.stdout!, running.child.stderr!])
        output.on("data", (text) => /ready to accept/i.test((log += text)) && resolve());
      void running.status.then(() => reject(new Error(`${program} did not start:\n${log}`)));
    });
  await start();

  return {
    program,
    url: `${tls ? "rediss" : "redis"}://127.0.0.1:${port}`,
    password,
    caFile: files?.certificate,
    start,
    /** As a crash would. */
    kill: () => running.stop(),
    /** It keeps its connections open, and answers none. */
    freeze: () => void running.child.kill("SIGSTOP"),
    /** For a server without TLS. */
    async ask<T>(use: (redis: Redis) => Promise<T>) {
      const redis = new Redis({ host: "127.0.0.1", port, password });
      return use(redis).finally(() => redis.disconnect());
    },
    async close() {
      await running.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export type QueueServer = Awaited<ReturnType<typeof startQueueServer>>;
