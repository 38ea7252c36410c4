/** Samples as provers' own scripts save them. */
import { expect, it } from "vitest";
import { readProofFile } from "../../../src/data/proof-file.js";
import { temporaryFile } from "../../support/files.js";

const STATEMENT = "theorem sq (k : Nat) : 0 ≤ k * k := by";
const FILE = `import Std\nopen Nat\n\n${STATEMENT}\n  omega\n`;
const read = async (row: object) =>
  (await readProofFile(temporaryFile("p.jsonl", JSON.stringify(row)), ""))[0]!;

it.each([
  { name: "sq", code: FILE },
  { problem_id: "sq", full_code: FILE, lean4_code: `${STATEMENT} sorry` },
  { custom_id: "sq", proof: FILE },
])("takes only the imports of a whole file as its header (%#)", async (row) => {
  expect(await read(row)).toEqual({
    id: "sq",
    header: "import Std\n",
    statement: `open Nat in\n${STATEMENT}`,
    proofs: [{ proof: "\n  omega" }],
  });
});

it.each(['import Std#eval(IO.println"run")', "import /-/- -/ Std #eval 1 -/ Std"])(
  "lets no command ride on an import into the header: %s",
  async (imports) => {
    const { header } = await read({ name: "sq", code: `${imports}\n${STATEMENT}\n  omega` });
    expect(header).toMatch(/^import +Std\n$/);
  },
);

it("holds a whole file to the statement beside it", async () => {
  const row = await read({
    name: "sq",
    header: "open Nat",
    formal_statement: "theorem sq : False := by\n",
    code: FILE,
  });
  expect(row.statement).toBe("theorem sq : False := by");
  expect(row.header).toMatch(/^import Std\n\s*open Nat\s*$/);
  expect(row.proofs[0]!.proof).toContain("guard_target");
});

it("parts each proof from its statement", async () => {
  const { proofs } = await read({
    id: 1,
    statement: STATEMENT,
    proofs: ["omega", "skip\nomega", "\n omega"],
  });
  expect(proofs.map(({ proof }) => proof)).toEqual([" omega", "\n  skip\n  omega", "\n omega"]);
});
