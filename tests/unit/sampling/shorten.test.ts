/** Shortening, against a verifier that accepts whatever holds the words that a test names. */
import { describe, expect, it } from "vitest";
import type { Proof } from "../../../src/core/theorem.js";
import { refusal, type Verdict, type Verifier } from "../../../src/core/verifier.js";
import type { Policy } from "../../../src/index.js";
import {
  MOST_CHECKS_OF_ATTEMPT,
  MOST_CHECKS_OF_PROOF,
  shortenProofs,
} from "../../../src/sampling/shorten.js";
import { jsonLines, readJsonLines, temporaryFile } from "../../support/files.js";
import { claim, scriptedPolicy, scriptedRun, scriptedVerifier } from "../../support/scripted.js";
import { block, servedRun } from "../../support/served.js";

const PROVED: Verdict = { verdict: "proved", message: "", premises: [], ms: 1 };
const theorem = { name: "t", header: "", statement: "theorem t : P := by" };
const lines = (...steps: string[]) => steps.map((step) => `\n  ${step}`).join("");
const hints = (count: number, prefix = "h") => Array.from({ length: count }, (_, n) => `${prefix}${n}x`);

function needing(needed: string[], refused = refusal("failed", "no")) {
  const asked: string[] = [];
  const verifier: Verifier = {
    ...scriptedVerifier,
    verify: async (_, proofs) =>
      proofs.map(({ proof, lemmas = [] }) => {
        asked.push([...lemmas, proof].join("\n"));
        return needed.every((word) => asked.at(-1)!.includes(word)) ? PROVED : refused;
      }),
  };
  const shorten = async (...proofs: (string | Proof)[]) => {
    const accepted = proofs.map((proof) => ({
      proof: typeof proof === "string" ? { proof } : proof,
      verdict: PROVED,
    }));
    const context = { policy: scriptedPolicy, verifier, signal: new AbortController().signal };
    return (await shortenProofs(context, theorem, accepted)).map(({ proof }) => proof);
  };
  return { asked, verifier, shorten };
}

it.each([
  [" nlinarith [a, f (x, y), c]", ["f (x, y)"], " nlinarith [f (x, y)]"],
  [" nlinarith [p,\n    q, r,\n    s]", ["p", "s"], " nlinarith [p,\n    s]"],
  [" simp +arith only [p, q] at h <;> linarith [u]", ["q"], " simp +arith only [q] at h <;> linarith"],
  [" simp (config := {}) [p, g [1, 2]]", ["g ["], " simp (config := {}) [g [1, 2]]"],
  [" rw [p, q] -- simp [r]", [], " rw [p, q] -- simp [r]"],
  [
    lines("-- one", "have p : A := by", "  simp", "-- two", "omega -- ends"),
    [],
    lines("-- two", "omega -- ends"),
  ],
  [lines("foo", "<;> bar", "baz (", "x)", "omega"), ["foo"], lines("foo", "<;> bar", "omega")],
  [
    lines("cases n with", "| zero => rfl", "omega"),
    ["cases"],
    lines("cases n with", "| zero => rfl", "omega"),
  ],
  [lines("have p := a", "have q := f p", "linarith [q]"), [], lines("linarith")],
  [lines("simp", "all_goals omega"), ["simp"], lines("simp")],
  [lines("simp", "all_goals omega"), [], lines("all_goals omega")],
])("shortens %j, which needs %j", async (proof, needed, left) => {
  expect(await needing(needed).shorten(proof)).toEqual([{ proof: left }]);
});

it("drops a lemma once nothing names it, and never asks about one that is named", async () => {
  const [idle, offered, used] = ["idle", "offered", "used"].map((name) => `theorem ${name} : Q := q`);
  const { shorten, asked } = needing([]);
  const proof = lines("have := @offered", "exact used");
  expect(await shorten({ proof, lemmas: [idle!, offered!, used!] })).toEqual([
    { proof: lines("exact used"), lemmas: [used] },
  ]);
  expect(asked.filter((text) => !text.includes(used!))).toEqual([]);
});

describe("Lean's work", () => {
  it("is one check where no hint is needed, and less than one a hint where few are", async () => {
    const proof = ` nlinarith [${hints(30).join(", ")}]`;
    const [none, one] = [needing([]), needing(["h17x"])];
    expect(await none.shorten(proof)).toEqual([{ proof: " nlinarith" }]);
    expect(await one.shorten(proof)).toEqual([{ proof: " nlinarith [h17x]" }]);
    expect(none.asked).toHaveLength(1);
    expect(one.asked.length).toBeLessThan(15);
  });

  it("is none for a proof that is an earlier result with more in it", async () => {
    const [alone, both] = [needing(["key"]), needing(["key"])];
    await alone.shorten(lines("simp [a, key]"));
    expect(await both.shorten(lines("ring_nf", "simp [b, key, c]"), lines("simp [a, key]"))).toEqual(
      Array(2).fill({ proof: lines("simp [key]") }),
    );
    expect(both.asked).toEqual(alone.asked);
  });

  it("is bounded for a proof and for an attempt", async () => {
    const proofs = hints(9, "last").map((last) => ` nlinarith [${hints(40).join(", ")}] <;> ${last}`);
    const [one, all] = [needing(hints(40)), needing(hints(40))];
    await one.shorten(proofs[0]!);
    expect(await all.shorten(...proofs)).toEqual(proofs.map((proof) => ({ proof })));
    expect([one.asked.length, all.asked.length]).toEqual([MOST_CHECKS_OF_PROOF, MOST_CHECKS_OF_ATTEMPT]);
  });

  it("ends at a proof's first timeout", async () => {
    const { shorten, asked } = needing(["key"], refusal("timeout", ""));
    await shorten(" simp [a, b, key]");
    expect(asked).toHaveLength(1);
  });
});

describe("a run", () => {
  const oneStatement = () => ({
    files: [temporaryFile("set.jsonl", jsonLines([{ statement: claim("s", 0) }]))],
  });
  const run = { preset: "default" } as const;
  const policyOf = (right: string[]): Policy => ({
    ...scriptedPolicy,
    prove: async (_, { samples }) =>
      Array.from({ length: samples }, (_, index) => ({ proof: right[index] ?? " wrong" })),
  });
  const rowsOf = (path: string) =>
    readJsonLines(path, "shards/iteration-0000/part-00000.jsonl").map(({ proof }) => proof);
  const padded = [" simp [a, key]", " simp [key, b]"];

  it.each([
    ["default", undefined, [" simp [key]"]],
    ["default", () => false, [" simp [key]"]],
    ["default", () => true, padded],
    ["paper", undefined, padded],
  ] as const)("keeps its pass rate, under %s and isMinimal %s", async (preset, isMinimal, rows) => {
    const { launch, path, query } = scriptedRun();
    await launch({
      policy: { ...policyOf(padded), isMinimal },
      verifier: needing(["key"]).verifier,
      settings: { dataset: oneStatement(), run: { preset }, additions: { stopEarly: false } },
    });
    expect(rowsOf(path)).toEqual(rows);
    expect(query("SELECT samples, correct FROM attempts")).toEqual([{ samples: 8, correct: 2 }]);
  });

  it.each([true, false])("spends nothing on an easy statement, with stopEarly %s", async (stopEarly) => {
    const { verifier, asked } = needing(["key"]);
    const policy = policyOf(Array(6).fill(padded[0]));
    await scriptedRun().launch({
      policy,
      verifier,
      settings: { dataset: oneStatement(), run, additions: { stopEarly } },
    });
    expect(asked.filter((text) => text !== " wrong")).toEqual([padded[0]]);
  });

  it("resumes to the same rows, where a second shortening would go further", async () => {
    const needed = hints(60).filter((_, index) => index % 3 === 0);
    const policy = policyOf(["a", "b"].map((last) => ` simp [${hints(60).join(", ")}] at ${last}`));
    const settings = { dataset: oneStatement(), run, additions: { stopEarly: false } };
    const [whole, stopped] = [scriptedRun(), scriptedRun()];
    await whole.launch({ policy, verifier: needing(needed).verifier, settings });

    const [{ verifier, asked }, stop] = [needing(needed), new AbortController()];
    const verify: Verifier["verify"] = (...request) => {
      if (asked.length > MOST_CHECKS_OF_PROOF + 10) stop.abort();
      return verifier.verify(...request);
    };
    await expect(
      stopped.launch({ policy, verifier: { ...verifier, verify }, settings, signal: stop.signal }),
    ).rejects.toThrow();
    await stopped.launch({ policy, verifier, settings });
    const rows = rowsOf(whole.path);
    expect(rowsOf(stopped.path)).toEqual(rows);
    expect(await needing(needed).shorten(rows[0])).not.toEqual([{ proof: rows[0] }]);
  });

  it("ends a reply's target in the shortened text, after its reasoning", async () => {
    const thinking = "<think>\nBy simp.\n</think>\n\n";
    const served = await servedRun((statement, index) =>
      index === 0
        ? thinking + block(`theorem idle : Q := q\n\n${statement}${lines("ring_nf", "simp [a, key]")}`)
        : block(`${statement} wrong`),
    );
    const [summary] = await served.launch(
      { dataset: oneStatement(), run, additions: { stopEarly: false } },
      { verifier: needing(["key"]).verifier },
    );
    expect(served.shard().map(({ target }) => target)).toEqual([
      thinking + block(claim("s", 0) + lines("simp [key]")),
    ]);
    expect(summary!.idleTailsCut).toBe(1);
  });
});
