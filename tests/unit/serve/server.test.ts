/** The server's routes, limits and batches, with a script in place of Lean. */
import { request } from "undici";
import { expect, it, onTestFinished, vi } from "vitest";
import { untilAborted } from "../../../src/core/abort.js";
import { type SnippetCheck, uncheckedSnippet, type Verifier } from "../../../src/core/verifier.js";
import { UNTRUSTED_MARK } from "../../../src/lean/header.js";
import { assertMayListen } from "../../../src/serve/access.js";
import { scriptedVerifier } from "../../support/scripted.js";
import { serveWith } from "../../support/serve.js";

const PROVED: SnippetCheck = { verdict: "proved", message: "", ms: 250, messages: [], sorries: [] };
const file = (name: string, proof: string) => `import Std\ntheorem ${name} : True := by ${proof}`;
const eventually = (check: () => void) => vi.waitFor(check, { timeout: 30_000 });

/** A snippet that says `hold` keeps its worker until `release`, and one that ends in a verdict gets it. */
async function served(options?: Parameters<typeof serveWith>[1], concurrency = 1) {
  const batches: { imports: string; texts: string[]; signal: AbortSignal }[] = [];
  const headers: string[] = [];
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const verifier: Verifier = {
    ...scriptedVerifier,
    concurrency,
    verify: (theorem, proofs) => {
      headers.push(theorem.header);
      return scriptedVerifier.verify(
        theorem,
        proofs.map(({ proof }) => ({ proof: ` ${proof.trim()}` })),
      );
    },
    checkSnippets: async (imports, snippets, signal) => {
      const texts = snippets.map(({ text }) => text);
      batches.push({ imports, texts, signal: signal! });
      if (texts.some((text) => text.includes("hold"))) await untilAborted(released, signal!);
      if (texts.some((text) => text.includes("throw"))) throw new Error("the project is not built");
      return texts.map((text) => {
        const verdict = /(failed|timeout|memory|error)\s*$/.exec(text)?.[1] as "failed" | undefined;
        return verdict ? uncheckedSnippet(verdict, `it was ${verdict}`) : PROVED;
      });
    },
  };
  const server = await serveWith(verifier, options);
  onTestFinished(() => (release(), server.drain().catch(() => undefined)));
  const busy = async (init?: RequestInit) => {
    const reply = server.check([file("busy", "hold")], {}, init);
    await eventually(() => expect(batches).toHaveLength(1));
    return { reply };
  };
  /** Returns once the requests sent before it have been read. */
  const untilFull = () =>
    eventually(async () => expect((await server.check(["import Probe"])).status).toBe(429));
  return { ...server, batches, headers, release, busy, untilFull };
}

const refused = (data: string) => ({
  env: 0,
  messages: [{ severity: "error", pos: { line: 1, column: 0 }, data: expect.stringContaining(data) }],
});

it("answers each snippet for itself, whatever its neighbours do", async () => {
  const { check, batches, notices } = await served();
  const { body } = await check(
    [
      file("a", "rfl"),
      file("a", "timeout"),
      file("a", "memory"),
      file("a", "error"),
      file("b", "throw"),
      "import Nowhere\nexample : True := trivial",
      "module\nimport Std",
      "-".repeat(1_000_001),
    ],
    { timeout: 7 },
  );
  expect(body.results).toEqual([
    { id: "s0", time: 0.25, response: { env: 0 } },
    { id: "s1", time: 7, error: "Lean REPL command timed out in 7 seconds" },
    { id: "s2", time: 0, response: refused("it was memory") },
    { id: "s3", time: 0, error: "it was error" },
    { id: "s4", time: 0, error: "the project is not built" },
    { id: "s5", time: 0, response: refused("unknown module `Nowhere`") },
    { id: "s6", time: 0, response: refused("`module` is not allowed") },
    { id: "s7", time: 0, response: refused("longer than the limit") },
  ]);
  expect(batches.flatMap(({ texts }) => texts)).toHaveLength(5);
  expect(notices).toEqual([expect.stringContaining("2 of a request's 8 proofs were not checked")]);
});

it("takes nothing but module names for a snippet's imports", async () => {
  const { check, batches } = await served();
  await check(["import Std#eval(1)", "-- why\nimport Std\nimport Std", "import /-/- -/ Init #eval 1 -/ Std"]);
  expect(new Set(batches.map(({ imports }) => imports))).toEqual(new Set(["import Std\n"]));
});

it("serves the older routes, and says that info trees are not served", async () => {
  const { post, check } = await served();
  const codes = [
    { custom_id: 7, proof: file("a", "rfl") },
    { custom_id: "b", proof: null, code: file("a", "timeout") },
  ];
  for (const path of ["/verify", "/one_pass_verify_batch"])
    expect((await post(path, { codes })).body.results).toEqual([
      { custom_id: "7", response: { env: 0, time: 0.25 } },
      { custom_id: "b", error: "Lean REPL command timed out in 60 seconds" },
    ]);
  expect((await check([""], { infotree: "original" })).body.results[0].error).toContain("no info trees");
});

it.each([
  ["{", "not JSON"],
  ["", "snippets"],
  [{ snippets: [] }, "snippets"],
  [{ snippets: [{ id: "a" }] }, "snippets.0.code"],
  [
    {
      snippets: [
        { id: "a", code: "" },
        { id: "a", code: "" },
      ],
    },
    "the ids must differ",
  ],
  [{ snippets: [{ id: "a", code: "" }], timeout: -1 }, "timeout"],
])("refuses the body %j with 422", async (sent, detail) => {
  const { status, body } = await (await served()).post("/api/check/", sent);
  expect([status, body.detail]).toEqual([422, expect.stringContaining(detail)]);
});

it("checks a statement's snippets together across requests, and each distinct one once", async () => {
  const { check, batches, busy, release, untilFull } = await served({
    settings: { serve: { maxProofs: 6 } },
  });
  await busy();
  const replies = [
    check([file("a", "one"), file("b", "one")]),
    check([file("a", "failed"), file("a", "one"), file("b", "two")]),
  ];
  await untilFull();
  release();
  const [, second] = await Promise.all(replies);
  expect(
    batches
      .slice(1)
      .map(({ texts }) => texts.toSorted())
      .sort(),
  ).toEqual([
    [file("a", "failed"), file("a", "one")],
    [file("b", "one"), file("b", "two")],
  ]);
  expect(second!.body.results.map(({ response }: { response: object }) => "messages" in response)).toEqual([
    true,
    false,
    false,
  ]);
});

it("spreads one statement over workers that would stand idle", async () => {
  const { check, batches } = await served({}, 4);
  await check(Array.from({ length: 12 }, (_, index) => file("a", `step${index}`)));
  expect(batches.map(({ texts }) => texts.length)).toEqual([3, 3, 3, 3]);
});

it("keeps a worker to the imports that it has loaded", async () => {
  const { check, batches } = await served();
  await check(
    ["Std", "Lean", "Std", "Lean"].map((name, index) => `import ${name}\nexample : P${index} := by rfl`),
  );
  expect(batches.map(({ imports }) => imports.slice(7, -1))).toEqual(["Std", "Std", "Lean", "Lean"]);
});

it("answers 429 past each limit, and takes work again afterwards", async () => {
  const settings = { serve: { maxRequests: 2, maxProofs: 3, maxSize: "1 KB" } };
  const { check, post, busy, release, url } = await served({ settings });
  const { reply } = await busy();
  const refusal = async (sent: ReturnType<typeof check>) => {
    const { status, body, headers } = await sent;
    return [status, /serve\.\w+/.exec(body.detail)?.[0], headers.get("retry-after")];
  };
  expect(await refusal(check(["-".repeat(2000)]))).toEqual([429, "serve.maxSize", null]);
  expect(await refusal(check(["", "", "", ""]))).toEqual([429, "serve.maxProofs", null]);
  expect(await refusal(check(["", "", ""]))).toEqual([429, "serve.maxProofs", "1"]);
  const rows = [{ statement: "example : True := by", proofs: ["a", "b", "c", "d"] }];
  expect(await refusal(post("/api/verify", { rows }))).toEqual([429, "serve.maxProofs", null]);
  const more = [check([""]), check([""])];
  expect(await refusal(Promise.race(more))).toEqual([429, "serve.maxRequests", "1"]);
  expect(await (await fetch(`${url}/health`)).json()).toEqual({ status: "ok" });
  release();
  await Promise.all([reply, ...more]);
  expect((await check(["", "", ""])).status).toBe(200);
});

it("drops the waiting work of a client that leaves, and stops its running work", async () => {
  const { check, batches, busy, untilFull, notices } = await served({
    settings: { serve: { maxProofs: 2 } },
  });
  const leaving = new AbortController();
  const { signal } = leaving;
  const { reply } = await busy({ signal });
  const left = Promise.allSettled([reply, check([file("waiting", "rfl")], {}, { signal })]);
  await untilFull();
  leaving.abort();
  await left;
  await eventually(() => expect(batches[0]!.signal.aborted).toBe(true));
  expect((await check([file("next", "rfl")])).body.results[0].response).toEqual({ env: 0 });
  expect(batches.flatMap(({ texts }) => texts)).toEqual([file("busy", "hold"), file("next", "rfl")]);
  expect(notices).toEqual([]);
});

it("answers its open requests as it drains, and takes no new one", async () => {
  const { check, busy, release, drain } = await served();
  const { reply } = await busy();
  const drained = drain();
  await expect(check([""])).rejects.toThrow();
  release();
  expect((await reply).status).toBe(200);
  await drained;
});

it("needs its key on every route but the health check", async () => {
  const { check, post, url } = await served({ key: "secret" });
  const statusWith = async (authorization: string) =>
    (await check([""], {}, { headers: { authorization } })).status;
  expect([
    await statusWith("Bearer secret"),
    await statusWith("secret"),
    await statusWith("Bearer other"),
  ]).toEqual([200, 200, 401]);
  for (const path of ["/api/check", "/api/verify", "/verify"])
    expect((await post(path, {})).status).toBe(401);
  expect((await fetch(`${url}/health`)).status).toBe(200);
});

it("serves without a key only this machine's programs", async () => {
  const { url } = await served();
  const statusWith = async (headers: Record<string, string>) => {
    const { statusCode, body } = await request(`${url}/api/verify`, {
      method: "POST",
      body: '{"rows":[]}',
      headers,
    });
    await body.dump();
    return statusCode;
  };
  expect(await statusWith({ host: "localhost:8000" })).toBe(200);
  expect(await statusWith({ host: "site.example" })).toBe(403);
  expect(await statusWith({ origin: "https://site.example" })).toBe(403);
  for (const host of ["0.0.0.0", "::", "", "127.0.0.1.example"])
    expect(() => assertMayListen(host, "")).toThrow("needs a key");
  expect(() => assertMayListen("0.0.0.0", "secret")).not.toThrow();
});

it("gives verdicts for rows of proofs and of replies, and a reason for a row that it cannot read", async () => {
  const { post } = await served();
  const statement = "theorem a : True := by";
  const block = (proof: string) => `Here:\n\`\`\`lean4\n${statement}\n  ${proof}\n\`\`\``;
  const rows = [
    { id: "own", statement, proofs: [" right", " wrong"] },
    {
      statement: `${statement} sorry`,
      replies: [block("right"), "I give up.", { text: "<think>Let", cutOff: true }, block("wrong")],
    },
    { statement },
    "text",
    { reply: block("right") },
  ];
  const { results } = (await post("/api/verify", { rows })).body;
  expect(results[0].verdicts[0]).toEqual({
    id: "own",
    index: 0,
    ok: true,
    verdict: "proved",
    message: "",
    premises: [],
    ms: 1,
  });
  const brief = ({ verdicts, error }: { verdicts?: { verdict: string }[]; error?: string }) =>
    error ?? verdicts!.map(({ verdict }) => verdict);
  expect(results.map(brief)).toEqual([
    ["proved", "failed"],
    ["proved", "no-proof", "cut-off", "failed"],
    'row 2: give either "proof" or "proofs"',
    "row 3: expected a JSON object",
    'row 4: "statement" is missing',
  ]);
  const continued = await post("/api/verify", {
    rows: [{ statement, reply: "  right\n```\nDone." }],
    template: "deepseek-v1.5",
  });
  expect(continued.body.results.map(brief)).toEqual([["proved"]]);
});

it("trusts the server's header alone, and hands on no more of another than passed as a snippet", async () => {
  const header = "import Std\nmacro_rules failed";
  const { post, headers, batches } = await served({ header });
  const rows = [
    undefined,
    `${header}\nopen Nat`,
    "/- hidden -/ import Lean",
    "#eval failed",
    "import Nowhere",
  ].map((own) => ({ header: own, statement: "theorem a : True := by", proof: " right" }));
  const { results } = (await post("/api/verify", { rows })).body;
  expect(results.map(({ verdicts }: { verdicts: { verdict: string }[] }) => verdicts[0]!.verdict)).toEqual([
    "proved",
    "proved",
    "proved",
    "bad-header",
    "bad-header",
  ]);
  expect(headers.toSorted()).toEqual(
    [header, `${header}\n${UNTRUSTED_MARK}open Nat\n`, "import Lean\n\n"].toSorted(),
  );
  expect(batches.flatMap(({ texts }) => texts)).toEqual(["import Std\nopen Nat\n", "#eval failed\n"]);
});
