/** What a run and its workers say to each other. Each side validates what it reads. */
import { z } from "zod";
import { digestOf } from "../../core/digest.js";
import { RULE_FAMILIES, VERDICT_KINDS } from "../../core/verifier.js";

/** Part of the identity. Raise it when a message here changes, or how a worker reaches its verdicts. */
export const PROTOCOL_VERSION = 5;

const identity = z.object({
  version: z.string(),
  commit: z.string(),
  library: z.string(),
  checker: z.string(),
});

/** The run's `verify` settings that bear on a verdict. */
export const limitsSchema = z.object({
  axioms: z.array(z.string()),
  timeout: z.number(),
  memory: z.number(),
  headerTimeout: z.number(),
  messages: z.boolean(),
});

/** The limits are read only once the identity matches, so that another version is refused and not ignored. */
export const runEntry = z.object({ identity, leaseMs: z.int().positive(), limits: z.unknown() });
export const workerEntry = z.object({ identity, processes: z.int().positive() });

const theorem = z.object({ header: z.string(), statement: z.string() });
const proof = z.object({ proof: z.string(), lemmas: z.array(z.string()).optional() });
const snippet = z.object({ text: z.string(), timeout: z.number(), allErrors: z.boolean() });
const premises = z.array(z.string());
const outcome = { verdict: z.enum(["ok", "bad-statement", "bad-header", "error"]), message: z.string() };
const variant = z.object({
  statement: z.string(),
  typeKey: z.string(),
  families: z.array(z.enum(RULE_FAMILIES)),
  equivalence: z.string(),
  proof: z.string(),
});
const position = z.object({ line: z.int(), column: z.int() });
const leanError = z.object({ start: position, end: position.optional(), text: z.string() });
const theoremInFile = z.object({
  line: z.int(),
  meaning: z.string().optional(),
  error: z.string().optional(),
  isProved: z.boolean(),
});

export const requestSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("verify"), theorem, proofs: z.array(proof) }),
  z.object({ kind: z.literal("checkStatement"), theorem }),
  z.object({ kind: z.literal("listErrors"), theorem, proof }),
  z.object({ kind: z.literal("describeLemmas"), header: z.string(), names: z.array(z.string()).readonly() }),
  z.object({ kind: z.literal("extract"), module: z.string(), source: z.string() }),
  z.object({ kind: z.literal("checkSnippets"), imports: z.string(), snippets: z.array(snippet).readonly() }),
  z.object({ kind: z.literal("readFile"), text: z.string(), provedLines: z.array(z.int()).readonly() }),
  z.object({ kind: z.literal("rewrite"), theorem, count: z.int().positive(), seed: z.int().min(0) }),
]);

export const ANSWERS = {
  verify: z.array(
    z.object({
      verdict: z.enum(VERDICT_KINDS),
      message: z.string(),
      premises,
      ms: z.number(),
      helperKeys: z.array(z.string()).optional(),
    }),
  ),
  checkStatement: z.object({
    ...outcome,
    typeKey: z.string().optional(),
    negatedKey: z.string().optional(),
    canonicalKey: z.string().optional(),
    meaning: z.string().optional(),
  }),
  listErrors: z.array(leanError),
  describeLemmas: z.array(z.object({ name: z.string(), statement: z.string() })),
  extract: z.array(z.object({ id: z.string(), ...theorem.shape, ...proof.shape, premises })),
  checkSnippets: z.array(
    z.object({
      verdict: z.enum(VERDICT_KINDS),
      message: z.string(),
      ms: z.number(),
      messages: z.array(leanError.extend({ severity: z.enum(["info", "warning", "error"]) })),
      sorries: z.array(z.object({ start: position, end: position, goal: z.string() })),
    }),
  ),
  readFile: z.object({ ...outcome, theorems: z.array(theoremInFile) }),
  rewrite: z.object({ ...outcome, variants: z.array(variant) }),
};

export const replySchema = z.object({ seal: z.string(), answer: z.unknown() });

export type Identity = z.infer<typeof identity>;
export type Limits = z.infer<typeof limitsSchema>;
export type RunEntry = z.infer<typeof runEntry>;
export type WorkerEntry = z.infer<typeof workerEntry>;
export type Request = z.infer<typeof requestSchema>;
export type Reply = z.infer<typeof replySchema>;

/** What an answer depends on, besides its request. */
export interface Terms {
  identity: Identity;
  limits: Limits;
}

/** Ties an answer to its request and terms. It catches mistakes, not forgery. */
export function sealOf(terms: Terms, request: Request): string {
  return digestOf(
    identity.parse(terms.identity),
    limitsSchema.parse(terms.limits),
    requestSchema.parse(request),
  );
}
