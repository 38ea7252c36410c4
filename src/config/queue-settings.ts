/** The settings of the queue that a run shares with its workers. */
import { z } from "zod";
import { count, path } from "./value-types.js";

/** Settings are stored with a run, so a secret has no place in one. */
const serverAddress = z
  .url({
    protocol: /^rediss?$/,
    hostname: /./,
    error: "expected an address such as redis://10.0.0.5:6379, or rediss:// for TLS",
    abort: true,
  })
  .refine(
    (url) => new URL(url).username + new URL(url).password === "",
    "the password belongs in STP_QUEUE_PASSWORD, and a user name in queue.user",
  )
  .refine((url) => {
    const { pathname, search, hash } = new URL(url);
    return /^(\/\d*)?$/.test(pathname + search + hash);
  }, "expected nothing after the port but a database number");

export const queue = z.strictObject({
  url: serverAddress
    .optional()
    .describe(
      "The Valkey or Redis server: `redis://HOST:PORT`, or `rediss://` for TLS. Its password is read from `STP_QUEUE_PASSWORD`.",
    ),
  user: z.string().min(1).optional().describe("The user on that server. Unset: its default user."),
  caFile: path
    .optional()
    .describe(
      "A PEM file of the authority that signed the server's certificate. Unset: those Node.js trusts.",
    ),
  name: z
    .string()
    .regex(/^[\w-]+$/, "expected letters, digits, - and _")
    .default("default")
    .describe("Workers serve the runs that have the same name."),
  lease: z
    .number()
    .min(1)
    .max(3600)
    .default(30)
    .describe("Seconds of silence after which a worker or a run counts as dead."),
  plannedWorkers: count
    .default(64)
    .describe(
      "A stage readies work for at least this many Lean processes. Up to 16 times as many can join it midway and be kept busy.",
    ),
});
