/** Remembered verdicts. A real check never takes exactly as long twice, so equal `ms` shows a hit. */
import { join } from "node:path";
import { expect, it } from "vitest";
import { temporaryFolder } from "../../support/files.js";
import { check, openTestVerifier, REPL, verdictsOf } from "../../support/lean.js";
import { GOOD, TRUE_CLAIM } from "../../support/verifier-cases.js";

it("remembers verdicts across processes, and checks only what is new", async () => {
  const cache = join(temporaryFolder(), "verdicts.db");
  const first = await check(await openTestVerifier({ cache }), "", TRUE_CLAIM, GOOD, " rfl");
  const second = await check(await openTestVerifier({ cache }), "", TRUE_CLAIM, " rfl", " sorry", GOOD);
  expect(second).toEqual([first[1], expect.objectContaining({ verdict: "sorry" }), first[0]]);
});

it("keys a verdict by header, statement, lemmas, axioms, limits and back end", async () => {
  const cache = join(temporaryFolder(), "verdicts.db");
  const [header, claim] = ["axiom cheat : False", "theorem goal : 1 = 2 := by"];
  const proof = { proof: " exact fact", lemmas: ["theorem fact : 1 = 2 := cheat.elim"] };
  const settings = { cache, axioms: ["cheat"] };
  const lenient = await openTestVerifier(settings);
  const [remembered] = await check(lenient, header, claim, proof);
  expect(remembered!.verdict).toBe("proved");
  expect(await verdictsOf(lenient, "", claim, proof)).toEqual(["failed"]);
  expect(await verdictsOf(lenient, header, "theorem goal : 1 = 3 := by", proof)).toEqual(["failed"]);
  expect(await verdictsOf(lenient, header, claim, proof.proof)).toEqual(["failed"]);
  expect(await verdictsOf(await openTestVerifier({ cache }), header, claim, proof)).toEqual(["forbidden"]);
  for (const change of [{ timeout: 11 }, { memory: 2 }, { kind: "repl", repl: REPL }]) {
    const [again] = await check(await openTestVerifier({ ...settings, ...change }), header, claim, proof);
    expect(again!.ms).not.toBe(remembered!.ms);
  }
});

it("remembers a timeout only for those who ask", async () => {
  const cache = join(temporaryFolder(), "verdicts.db");
  const attempt = async (cacheTimeouts?: true) => {
    const verifier = await openTestVerifier({ cache, timeout: 1, cacheTimeouts });
    const [{ verdict, ms }] = await check(verifier, "set_option maxHeartbeats 0", TRUE_CLAIM, " repeat skip");
    expect(verdict).toBe("timeout");
    return ms;
  };
  const times = [await attempt(), await attempt(true), await attempt(true), await attempt()];
  expect(times.map((ms) => times.indexOf(ms))).toEqual([0, 1, 1, 3]);
});
