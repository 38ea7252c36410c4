/** Asks the verifier inside only about proofs that the cache does not know. */
import type { Config } from "../config/schema.js";
import { digestOf } from "../core/digest.js";
import type { Proof, Theorem } from "../core/theorem.js";
import { CRASH_NOTICE, type Verdict, type VerdictKind, type Verifier } from "../core/verifier.js";
import type { VerdictCache } from "./verdict-cache.js";
import { VerifierWrapper } from "./verifier-wrapper.js";

/** A limit or a crash depends on the machine's load, and so can a bad statement or header. */
const REPEATABLE: VerdictKind[] = ["proved", "failed", "sorry", "forbidden"];

export class CachingVerifier extends VerifierWrapper {
  private readonly scope: string;
  private readonly lasting: VerdictKind[];

  constructor(
    inner: Verifier,
    private readonly cache: VerdictCache,
    { timeout, memory, axioms, messages, cacheTimeouts }: Config["verify"],
  ) {
    super(inner);
    this.lasting = cacheTimeouts ? [...REPEATABLE, "timeout"] : REPEATABLE;
    this.scope = digestOf(inner.lean.fingerprint, timeout, memory, axioms.toSorted(), messages);
  }

  private readonly lasts = ([, { verdict, message }]: [string, Verdict]): boolean =>
    this.lasting.includes(verdict) && !message.startsWith(CRASH_NOTICE);

  async verify(theorem: Theorem, proofs: readonly Proof[], signal?: AbortSignal): Promise<Verdict[]> {
    const statement = digestOf(this.scope, theorem.header, theorem.statement);
    const keys = proofs.map(({ proof, lemmas = [] }) => digestOf(statement, proof, lemmas));
    const known = new Map([...this.cache.find(statement, keys)].filter(this.lasts));
    const isNew = (_: unknown, index: number): boolean => !known.has(keys[index]!);
    const asked = proofs.filter(isNew);
    const fresh = asked.length > 0 ? await this.inner.verify(theorem, asked, signal) : [];
    if (fresh.length !== asked.length)
      throw new Error(`the verifier gave ${fresh.length} verdicts for ${asked.length} proofs`);
    const entries = keys.filter(isNew).map((key, index): [string, Verdict] => [key, fresh[index]!]);
    this.cache.add(statement, entries.filter(this.lasts));
    return keys.map((key) => known.get(key) ?? fresh.shift()!);
  }

  override async close(): Promise<void> {
    await this.inner.close();
    this.cache.close();
  }
}
