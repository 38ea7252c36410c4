/** A failed sample is stored as it was drawn, so its message must count its own lemmas. */
import { expect, it } from "vitest";
import { refusal } from "../../../src/core/verifier.js";
import { openingKnown } from "../../../src/sampling/open-known.js";

it("names a lemma by its number before any `open` was dropped", async () => {
  const judge = ({ lemmas }) => {
    const open = lemmas.findIndex((lemma) => lemma.startsWith("open"));
    return open >= 0
      ? refusal("failed", `lemma ${open + 1}: line 1: unknown namespace \`${lemmas[open].slice(5)}\``)
      : refusal("failed", `lemma ${lemmas.indexOf("wrong") + 1}: line 3: unsolved goals`);
  };
  const proof = { proof: " rfl", lemmas: ["open A", "right", "open B", "wrong"] };
  const verifier = { verify: async (_, proofs) => proofs.map(judge) };
  const [checked] = await openingKnown(verifier, { header: "", statement: "" }, [
    { proof, verdict: judge(proof) },
  ]);
  expect(checked).toEqual({ proof, verdict: refusal("failed", "lemma 4: line 3: unsolved goals") });
});
