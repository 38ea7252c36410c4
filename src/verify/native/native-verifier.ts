/** The default back end: a pool of our own checkers. */
import { type Config, memoryLimitBytes } from "../../config/schema.js";
import { digestOf } from "../../core/digest.js";
import { RunError } from "../../core/errors.js";
import type { Notify } from "../../core/notify.js";
import type { Lemma, Proof, Theorem } from "../../core/theorem.js";
import {
  type FileReading,
  type LeanError,
  type LeanIdentity,
  type ProvedTheorem,
  refusal,
  type RewriteOptions,
  type Rewriting,
  type Snippet,
  type SnippetCheck,
  type StatementCheck,
  uncheckedSnippet,
  type Verdict,
  type Verifier,
} from "../../core/verifier.js";
import type { Checker } from "../../lean/build-checker.js";
import { splitImports } from "../../lean/header.js";
import type { LocalWorkers } from "../lean-process.js";
import { WorkerPool } from "../pool.js";
import {
  CheckerProcess,
  type CheckerReply,
  type CheckerRequest,
  type CheckerSettings,
} from "./checker-process.js";
import { readTheorems } from "./file-reading.js";
import { Imports } from "./imports.js";
import { PlainLean } from "./plain-lean.js";

export interface NativeOptions extends LocalWorkers {
  checker: Checker;
  notify: Notify;
  /** Awaited before each Lean process starts. If it throws, so does the request. */
  beforeStart?: () => Promise<void>;
  /** Parts of the checker that tests turn off, to hold the rest to the same verdicts. */
  without?: ("stepwise" | "syntaxCheck")[];
}

/** A request that gets a reply for each of its proofs or snippets. */
interface Exchange<Item, Answer> {
  /** Sends it, and reads the replies that come before theirs. */
  open: (checker: CheckerProcess, items: readonly Item[]) => Promise<StatementCheck>;
  refuse: (verdict: Exclude<StatementCheck["verdict"], "ok">, message: string) => Answer;
  read: (reply: CheckerReply, item: Item) => Promise<Answer>;
}

/** The checker keeps a state for each step of a request, so a larger one is split. */
const MAX_PROOFS_PER_REQUEST = 256;

/** The checker keeps the time limit itself, in CPU time. This is only for one that has stopped answering. */
function backstopMs({ timeout, headerTimeout }: Config["verify"]): number {
  return 1000 * (10 * timeout + headerTimeout + 120);
}

/** Node.js fires a longer timer at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export function checkerLimits(
  settings: Config["verify"],
): Pick<CheckerSettings, "axioms" | "timeoutMs" | "memoryBytes" | "messages"> {
  const { axioms, timeout, messages } = settings;
  return { axioms, timeoutMs: Math.ceil(timeout * 1000), memoryBytes: memoryLimitBytes(settings), messages };
}

function setback({ verdict, message }: CheckerReply, stage: "bad-header" | "bad-statement"): StatementCheck {
  return { verdict: verdict === "error" ? "error" : stage, message };
}

export class NativeVerifier implements Verifier {
  readonly lean: LeanIdentity;
  readonly concurrency: number;
  private readonly pool: WorkerPool<CheckerProcess>;
  private readonly imports: Imports;
  private readonly plainLeans = new Set<PlainLean>();
  private readonly replyTimeoutMs: number;

  constructor(private readonly options: NativeOptions) {
    const { workspace, checker, workers, settings, notify, without } = options;
    const fingerprint = digestOf("native", workspace.fingerprint, checker.sourceDigest, without);
    this.lean = { version: workspace.toolchain.version, fingerprint, givesTypes: true };
    this.concurrency = workers;
    this.pool = new WorkerPool(workers, (imports) => this.start(imports));
    this.replyTimeoutMs = backstopMs(settings);
    this.imports = new Imports(workspace, settings.compileTactics, notify);
  }

  verify(theorem: Theorem, proofs: readonly Proof[], signal?: AbortSignal): Promise<Verdict[]> {
    const { header, statement } = theorem;
    return this.checkEach(header, proofs, signal, {
      open: (checker, rest) => {
        const proofs = rest.map(({ proof, lemmas = [] }) => ({ proof, lemmas }));
        return this.openStatement(checker, { verify: { header, statement, proofs } });
      },
      refuse: refusal,
      read: async ({ verdict, message, premises, ms, helperKeys, needsPlainLean }, proof) => {
        const objection =
          needsPlainLean &&
          (await this.askPlainLean(header, false, (lean) =>
            lean.objection(theorem, proof, this.replyTimeoutMs),
          ));
        if (objection) return { ...objection, ms };
        const own: Verdict = { verdict: verdict === "ok" ? "proved" : verdict, message, premises, ms };
        return helperKeys?.length ? { ...own, helperKeys } : own;
      },
    });
  }

  checkSnippets(
    imports: string,
    snippets: readonly Snippet[],
    signal?: AbortSignal,
  ): Promise<SnippetCheck[]> {
    // A snippet starts with the options of plain `lean`.
    const header = `${splitImports(imports).imports}set_option autoImplicit true`;
    return this.checkEach(header, snippets, signal, {
      open: async (checker, rest) => {
        const snippets = rest.map(({ text, timeout, allErrors }) => ({
          text,
          timeoutMs: Math.ceil(Math.min(timeout, this.options.settings.timeout) * 1000),
          allErrors,
        }));
        const loaded = await this.openHeader(checker, { checkSnippets: { header, snippets } });
        return loaded.verdict === "ok" ? { verdict: "ok", message: "" } : setback(loaded, "bad-header");
      },
      refuse: uncheckedSnippet,
      read: async ({ verdict, message, ms, messages = [], sorries = [], needsPlainLean }, { text }) => {
        const objection =
          needsPlainLean &&
          (await this.askPlainLean(header, true, (lean) => lean.objectionToFile(text, this.replyTimeoutMs)));
        if (objection) return { ...objection, ms };
        return { verdict: verdict === "ok" ? "proved" : verdict, message, ms, messages, sorries };
      },
    });
  }

  checkStatement({ header, statement }: Theorem): Promise<StatementCheck> {
    return this.pool.run(header, async (worker) =>
      this.openStatement(await worker(), { checkStatement: { header, statement } }),
    );
  }

  listErrors({ header, statement }: Theorem, { proof, lemmas = [] }: Proof): Promise<LeanError[]> {
    const request = { listErrors: { header, statement, proof: { proof, lemmas } } };
    return this.pool.run(header, async (worker) => {
      for (let isRetry = false; ; isRetry = true) {
        const checker = await worker();
        const loaded = await this.openHeader(checker, request);
        const reply = loaded.verdict === "ok" ? await checker.reply(this.replyTimeoutMs) : loaded;
        const isOurFault = reply.verdict === "error" || (reply.verdict === "memory" && !checker.isFresh);
        checker.isFresh = false;
        if (isRetry || !isOurFault) return reply.errors ?? [];
      }
    });
  }

  async describeLemmas(header: string, names: readonly string[]): Promise<Lemma[]> {
    return (await this.ask(header, { describeLemmas: { header, names } }, "print lemmas")).lemmas;
  }

  async extract(module: string, source: string): Promise<ProvedTheorem[]> {
    const header = `import ${module}`;
    await this.imports.librariesFor(splitImports(header).imports, false);
    return (await this.ask(header, { extract: { header, module, source } }, `read ${module}`)).theorems;
  }

  rewrite({ header, statement }: Theorem, { count, seed }: RewriteOptions): Promise<Rewriting> {
    return this.pool.run(header, async (worker) => {
      const checker = await worker();
      const opened = await this.openStatement(checker, { rewrite: { header, statement, count, seed } });
      if (opened.verdict !== "ok") return { ...opened, variants: [] };
      // The checker tries at most two drafts for each variant, each within the limits of a proof.
      const reply = await checker.reply(Math.min(2 * count * this.replyTimeoutMs, MAX_TIMER_MS));
      if (reply.verdict !== "ok") return { ...setback(reply, "bad-statement"), variants: [] };
      return { verdict: "ok", message: "", variants: reply.variants };
    });
  }

  readFile(text: string, provedLines: readonly number[]): Promise<FileReading> {
    const { imports } = splitImports(text);
    return this.pool.run(imports, async (worker) => {
      // A proof that ends its process is not run in the next.
      for (const proved = new Set(provedLines); ;) {
        const checker = await worker();
        const loaded = await this.openHeader(checker, { readFile: { imports, text, proved: [...proved] } });
        if (loaded.verdict !== "ok") return { ...setback(loaded, "bad-header"), theorems: [] };
        checker.isFresh = false;
        const reading = await readTheorems(() => checker.reply(this.replyTimeoutMs), proved);
        if (reading) return reading;
      }
    });
  }

  async close(): Promise<void> {
    this.imports.close();
    await Promise.all([this.pool.close(), ...[...this.plainLeans].map((lean) => lean.stop())]);
  }

  /** For a request that is answered by its header's reply and one more. */
  private ask(header: string, request: CheckerRequest, task: string): Promise<CheckerReply> {
    return this.pool.run(header, async (worker) => {
      const checker = await worker();
      const loaded = await this.openHeader(checker, request);
      const reply = loaded.verdict === "ok" ? await checker.reply(this.replyTimeoutMs) : loaded;
      if (reply.verdict !== "ok") throw new RunError(`Lean could not ${task}: ${reply.message}`);
      return reply;
    });
  }

  private async start(imports: string): Promise<CheckerProcess> {
    const { settings, checker, beforeStart, without = [] } = this.options;
    await beforeStart?.();
    const checkerSettings = {
      ...(await this.imports.librariesFor(imports)),
      ...checkerLimits(settings),
      stepwise: !without.includes("stepwise"),
      syntaxCheck: !without.includes("syntaxCheck"),
    };
    return new CheckerProcess(checker.executable, checkerSettings, this.options);
  }

  private async openHeader(checker: CheckerProcess, request: CheckerRequest): Promise<CheckerReply> {
    checker.request(request);
    const reply = await checker.reply(this.options.settings.headerTimeout * 1000);
    if (!checker.hasCompiledTactics) return reply;
    if (reply.verdict === "ok" && reply.message !== "") this.imports.interpretFromNowOn(reply.message);
    if (!reply.last || reply.verdict === "error") return reply;
    // Compiled modules evaluate their constants at once, even one that is `sorry`. An `error` is tried again.
    this.imports.interpretFromNowOn(reply.message);
    return { ...reply, verdict: "error" };
  }

  private async openStatement(checker: CheckerProcess, request: CheckerRequest): Promise<StatementCheck> {
    const header = await this.openHeader(checker, request);
    if (header.verdict !== "ok") return setback(header, "bad-header");
    const statement = await checker.reply(this.replyTimeoutMs);
    if (statement.verdict !== "ok") return setback(statement, "bad-statement");
    const { message, typeKey, negatedKey, canonicalKey, meanings } = statement;
    return { verdict: "ok", message, typeKey, negatedKey, canonicalKey, meaning: meanings?.[0] ?? undefined };
  }

  private async askPlainLean<T>(
    header: string,
    autoImplicit: boolean,
    ask: (lean: PlainLean) => Promise<T>,
  ): Promise<T> {
    const libraries = await this.imports.librariesFor(splitImports(header).imports);
    this.pool.assertOpen();
    const lean = new PlainLean(this.options, libraries, { autoImplicit });
    this.plainLeans.add(lean);
    return ask(lean).finally(() => this.plainLeans.delete(lean));
  }

  private async checkEach<Item, Answer>(
    header: string,
    items: readonly Item[],
    signal: AbortSignal | undefined,
    exchange: Exchange<Item, Answer>,
  ): Promise<Answer[]> {
    const requests: Promise<Answer[]>[] = [];
    for (let start = 0; start < items.length; start += MAX_PROOFS_PER_REQUEST) {
      const part = items.slice(start, start + MAX_PROOFS_PER_REQUEST);
      requests.push(this.pool.run(header, (worker) => this.checkEachOn(worker, part, exchange), signal));
    }
    return (await Promise.all(requests)).flat();
  }

  /** When a proof ends its worker, the proofs after it go to a new one. */
  private async checkEachOn<Item, Answer>(
    worker: () => Promise<CheckerProcess>,
    items: readonly Item[],
    { open, refuse, read }: Exchange<Item, Answer>,
  ): Promise<Answer[]> {
    const answers: Answer[] = [];
    while (answers.length < items.length) {
      const checker = await worker();
      const rest = items.slice(answers.length);
      const { verdict, message } = await open(checker, rest);
      if (verdict !== "ok") return [...answers, ...rest.map(() => refuse(verdict, message))];
      for (const item of rest) {
        const reply = await checker.reply(this.replyTimeoutMs);
        const wasFresh = checker.isFresh;
        checker.isFresh = false;
        // What earlier proofs left may have counted against this one.
        if (reply.verdict === "memory" && !wasFresh) break;
        answers.push(await read(reply, item));
        if (reply.last) break;
      }
    }
    return answers;
  }
}
