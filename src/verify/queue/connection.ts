/** Connections to the queue's server, and what to tell the user when there is none. */
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { Redis, type RedisOptions } from "ioredis";
import type { Config } from "../../config/schema.js";
import { untilAborted } from "../../core/abort.js";
import { InputError, messageOf, RunError } from "../../core/errors.js";

export type QueueSettings = Config["queue"];

const PASSWORD_VARIABLE = "STP_QUEUE_PASSWORD";
const CONNECT_MS = 8000;
export const RECONNECT_MS = 500;
/** A server that owes a reply for this long is gone. BullMQ's blocking reads last 10 s at most. */
const SILENCE_MS = 30_000;

function readAuthority(caFile: string): string {
  try {
    const pem = readFileSync(caFile, "utf8");
    // TLS would skip what it cannot parse, and then blame the server.
    new X509Certificate(pem);
    return pem;
  } catch (error) {
    throw new InputError(`queue.caFile: cannot read a PEM certificate from ${caFile}: ${messageOf(error)}`);
  }
}

function optionsFor({ url, user, caFile }: QueueSettings): RedisOptions {
  if (url === undefined) throw new InputError("set queue.url to the address of a Valkey or Redis server");
  const { protocol, hostname, port, pathname } = new URL(url);
  const isTls = protocol === "rediss:";
  if (caFile !== undefined && !isTls)
    throw new InputError("queue.caFile is set, so queue.url must start with rediss://");
  const host = hostname.replace(/^\[|\]$/g, "");
  return {
    host,
    port: Number(port || 6379),
    db: Number(pathname.slice(1)),
    username: user,
    password: process.env[PASSWORD_VARIABLE],
    tls: isTls
      ? { ca: caFile && readAuthority(caFile), servername: isIP(host) ? undefined : host }
      : undefined,
    socketTimeout: SILENCE_MS,
    // The timer outlives a socket that has already closed, and would hold up the exit.
    disconnectTimeout: 100,
    retryStrategy: () => RECONNECT_MS,
    maxRetriesPerRequest: null,
  };
}

/** A refused connection to a name with several addresses has a code and no message. */
export function reasonOf(error: unknown): string {
  return messageOf(error).trim() || String((error as NodeJS.ErrnoException).code);
}

function explain(error: unknown, { url }: QueueSettings): Error {
  const reason = reasonOf(error);
  if (/^NOAUTH/.test(reason)) return new InputError(`${url} wants a password; set ${PASSWORD_VARIABLE}`);
  if (/^WRONGPASS/.test(reason))
    return new InputError(`${url} refused the password; check ${PASSWORD_VARIABLE} and queue.user`);
  if (/certificate/i.test(reason))
    return new InputError(`${url}: TLS failed; check queue.caFile and the host's name (${reason})`);
  return new RunError(
    `queue.url: no working server answers at ${url} (${reason}). Check the address, and whether it needs redis:// or rediss://`,
  );
}

/** Fails at the first fault. Once it has succeeded, the connection mends itself and holds commands meanwhile. */
export async function connect(settings: QueueSettings, signal?: AbortSignal): Promise<Redis> {
  const redis = new Redis(optionsFor(settings));
  const attempt = new AbortController();
  const giveUp = (reason: string): void => attempt.abort(new Error(reason));
  const timer = setTimeout(giveUp, CONNECT_MS, `no reply in ${CONNECT_MS / 1000} s`);
  redis.on("error", (error) => attempt.abort(error)).once("close", () => giveUp("it closed the connection"));
  try {
    const ready = untilAborted(once(redis, "ready"), attempt.signal);
    await (signal ? untilAborted(ready, signal) : ready);
    return redis;
  } catch (error) {
    redis.disconnect();
    throw explain(error, settings);
  } finally {
    clearTimeout(timer);
  }
}

/** A slip in the address should not wait for Lean to be installed or a library to be read. */
export async function assertReachable(settings: QueueSettings): Promise<void> {
  (await connect(settings)).disconnect();
}
