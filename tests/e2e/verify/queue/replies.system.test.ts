/** A reply that does not fit its request is an `error`, and never a verdict on a proof. */
import { Worker } from "bullmq";
import { expect, it } from "vitest";
import { limitsSchema, type Request, sealOf } from "../../../../src/verify/queue/protocol.js";
import { configWith } from "../../../support/config.js";
import { IDENTITY, openRun, testServer, THEOREM } from "./support.js";

const PROVED = { verdict: "proved", message: "", premises: [], ms: 1 };
const TERMS = { identity: IDENTITY, limits: limitsSchema.parse(configWith().verify) };

const sealed = (request: Request, answer: unknown, terms = TERMS) => ({
  seal: sealOf(terms, request),
  answer,
});

const MISFITS: Record<string, (request: Request) => unknown> = {
  "another library": (request) =>
    sealed(request, [PROVED, PROVED], { ...TERMS, identity: { ...IDENTITY, library: "other" } }),
  "other axioms": (request) =>
    sealed(request, [PROVED, PROVED], { ...TERMS, limits: { ...TERMS.limits, axioms: ["sorryAx"] } }),
  "another request": () => sealed({ kind: "verify", theorem: THEOREM, proofs: [] }, [PROVED, PROVED]),
  "too few verdicts": (request) => sealed(request, [PROVED]),
  "too many verdicts": (request) => sealed(request, [PROVED, PROVED, PROVED]),
  "an unknown verdict": (request) => sealed(request, [PROVED, { ...PROVED, verdict: "ok" }]),
  "a missing field": (request) => sealed(request, [PROVED, { verdict: "proved" }]),
  "no seal": () => [PROVED, PROVED],
  nothing: () => undefined,
  "a failure": () => Promise.reject(new Error("out of disk")),
};

it("takes only the reply that fits", async () => {
  const server = await testServer();
  const { verifier } = await openRun(server, { queue: { lease: 600 } });
  await server.ask(async (redis) => {
    const prefix = "stp:default:runs";
    const [id] = await redis.smembers(prefix);
    let reply = (request: Request): unknown => sealed(request, [PROVED, PROVED]);
    const connection = { ...redis.options, maxRetriesPerRequest: null };
    const worker = new Worker(id!, async ({ data }) => reply(data), { connection, prefix });
    const verdicts = async () =>
      (await verifier.verify(THEOREM, [{ proof: "a" }, { proof: "b" }])).map(({ verdict }) => verdict);
    try {
      expect(await verdicts()).toEqual(["proved", "proved"]);
      for (const [title, misfit] of Object.entries(MISFITS)) {
        reply = misfit;
        expect(await verdicts(), title).toEqual(["error", "error"]);
        expect((await verifier.checkStatement(THEOREM)).verdict, title).toBe("error");
        await expect(verifier.describeLemmas("", ["x"]), title).rejects.toThrow(/worker/);
      }
    } finally {
      await worker.close();
    }
  });
});
