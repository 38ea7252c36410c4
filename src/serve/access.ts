/** Who may use the server: whoever has its key, or without one, the programs of this machine. */
import { timingSafeEqual } from "node:crypto";
import type { RequestHandler } from "express";
import { digestOf } from "../core/digest.js";
import { InputError } from "../core/errors.js";

/** Kimina's client reads the same one. */
export const KEY_VARIABLE = "LEAN_SERVER_API_KEY";

const LOOPBACK = /^(localhost|127\.0\.0\.1|::1|\[::1\])$/i;

export function assertMayListen(host: string, key: string | undefined): void {
  if (!key && !LOOPBACK.test(host))
    throw new InputError(`--host ${host} is open to other machines, and so needs a key in ${KEY_VARIABLE}`);
}

function isSame(left: string, right: string): boolean {
  const digest = (text: string): Buffer => Buffer.from(digestOf(text));
  return timingSafeEqual(digest(left), digest(right));
}

export function guard(key: string | undefined): RequestHandler {
  return ({ headers: { authorization, origin }, hostname }, response, next) => {
    if (key) {
      if (isSame((authorization ?? "").replace(/^Bearer /, "").trim(), key)) return next();
      response.status(401).json({ detail: authorization ? "Invalid API key" : "Missing API key" });
    } else {
      // A web page can post to this machine, and can make its own name resolve to it.
      if (origin === undefined && LOOPBACK.test(hostname)) return next();
      response.status(403).json({
        detail: `without a key in ${KEY_VARIABLE}, only this machine's programs are served, as localhost`,
      });
    }
  };
}
