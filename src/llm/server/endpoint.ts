/** HTTP to one server: its key, its limits, and what kind of fault each failure is. */
import { setTimeout } from "node:timers/promises";
import { Agent, errors, request } from "undici";
import { InputError, messageOf, RunError } from "../../core/errors.js";

const MAX_RETRY_AFTER_SECONDS = 300;
/** Several times what 64 long samples or embeddings take, and small enough for many to be in flight. */
const MAX_REPLY_MEGABYTES = 32;
const NEVER_SENT = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "EHOSTUNREACH", "UND_ERR_CONNECT_TIMEOUT"];
/** No server listens, a tunnel has nothing behind it, or the server says that it is not ready. */
const NOT_UP: unknown[] = ["ECONNREFUSED", "ECONNRESET", "UND_ERR_SOCKET", 502, 503];
/** The server broke down at its work, or a gateway stopped waiting for it. */
const BEGUN_STATUSES = [500, 504, 524];

/** The same request may well succeed later. */
export class PassingFault extends RunError {}

/** A name that does not resolve or a bad certificate, by contrast, is a wrong address. */
export function mayBeStarting(error: unknown): boolean {
  return error instanceof PassingFault && NOT_UP.includes(error.cause);
}

/** The server may have done the work, and billed it, but its reply did not arrive. */
export class LostReply extends PassingFault {}

/** Its cause is the reply, if that was JSON. */
export class UnusableReply extends PassingFault {}

/** The server will never take this request. */
export class Rejection extends RunError {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Whether the server found fault with what the request holds, and not with its key, route or model. */
export function isBadRequest(error: unknown): error is Rejection {
  return error instanceof Rejection && [400, 413, 422].includes(error.status);
}

/** The connection was dropped at the limit. The same request would pass it again. */
export class ReplyTooLarge extends RunError {}

export interface EndpointSettings {
  /** The name of the environment variable that holds the key. */
  keyVariable: string;
  timeout: number;
}

export class Endpoint {
  /** As messages name it. */
  readonly origin: string;
  /** When it last failed to answer at all. */
  lostAt = -Infinity;
  private readonly base: URL;
  private readonly agent: Agent;

  constructor(
    url: string,
    protected readonly settings: EndpointSettings,
  ) {
    this.base = new URL(url);
    this.base.pathname = `${this.base.pathname.replace(/\/+$/, "") || "/v1"}/`;
    this.origin = this.base.origin;
    // Node's own fetch gives up after 300 s, and a long reply sends nothing until it is done.
    this.agent = new Agent({
      headersTimeout: settings.timeout * 1000,
      bodyTimeout: settings.timeout * 1000,
      maxResponseSize: MAX_REPLY_MEGABYTES * 1e6,
    });
  }

  /** One attempt. `route` is relative to `/v1/`. Without a body it is a GET. */
  async send(route: string, body?: object, signal?: AbortSignal): Promise<string> {
    const { keyVariable } = this.settings;
    const { key } = this;
    const describe = (fault: string): string => this.describe(route, fault);
    const { statusCode, headers, text } = await request(new URL(route, this.base), {
      method: body ? "POST" : "GET",
      headers: { "content-type": "application/json", authorization: key ? `Bearer ${key}` : undefined },
      body: body && JSON.stringify(body),
      dispatcher: this.agent,
      signal,
    })
      .then(async (response) => ({ ...response, text: await response.body.text() }))
      .catch((error: unknown) => {
        signal?.throwIfAborted();
        if (error instanceof errors.ResponseExceededMaxSizeError)
          throw new ReplyTooLarge(
            describe(`the reply is larger than the limit of ${MAX_REPLY_MEGABYTES} MB`),
          );
        this.lostAt = performance.now();
        const { code = "" } = error as NodeJS.ErrnoException;
        const Fault = NEVER_SENT.includes(code) ? PassingFault : LostReply;
        throw new Fault(describe(messageOf(error) || "no connection"), { cause: code });
      });
    if (statusCode === 200) return text;
    if (statusCode === 401) throw new InputError(describe(`the key is refused; set ${keyVariable}`));
    const fault = describe(`HTTP ${statusCode} ${text}`);
    if (statusCode === 501 || (statusCode < 500 && ![408, 429].includes(statusCode)))
      throw new Rejection(statusCode, fault);
    // A gateway's way of saying that the server behind it is gone.
    if (statusCode > 501) this.lostAt = performance.now();
    await setTimeout(1000 * Math.min(Number(headers["retry-after"]) || 0, MAX_RETRY_AFTER_SECONDS), 0, {
      signal,
    });
    throw new (BEGUN_STATUSES.includes(statusCode) ? LostReply : PassingFault)(fault, { cause: statusCode });
  }

  async ask<T>(
    route: string,
    body: object | undefined,
    read: (json: unknown) => T,
    signal?: AbortSignal,
  ): Promise<T> {
    const text = await this.send(route, body, signal);
    let json: unknown;
    try {
      json = JSON.parse(text);
      return read(json);
    } catch {
      throw new UnusableReply(this.describe(route, `cannot use the reply ${text}`), { cause: json });
    }
  }

  /** Servers may echo the key, so whatever they said goes through this. */
  describe(route: string, fault: string): string {
    const { origin, pathname } = new URL(route, this.base);
    return `${origin}${pathname}: ${this.key ? fault.replaceAll(this.key, "…") : fault}`.slice(0, 600);
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  private get key(): string | undefined {
    return process.env[this.settings.keyVariable]?.trim();
  }
}
