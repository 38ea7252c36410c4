/** Why statements were set aside, from Lean's own messages. */
import { expect, it } from "vitest";
import { setAsideText } from "../../../src/report/set-aside.js";
import { judgeStatement } from "../../../src/sampling/judge.js";
import { SetAsideTally } from "../../../src/verify/set-aside-causes.js";
import { openTestVerifier } from "../../support/lean.js";

const refused = (message: string) => ({ verdict: "bad-statement" as const, message });

it("sums up the checker's refusals, commonest first", async () => {
  const verifier = await openTestVerifier();
  const tally = new SetAsideTally();
  const add = async (statement: string, header = "") =>
    tally.add(await judgeStatement(verifier, { header, statement: `${statement} := by` }));
  const claims = [
    ...["n = n", "sqrt n = 1", "sqrt 4 = n", "Nat.absent n = 1", "n.absent = 1", "n = π"],
    ...["∀ k in n, k = 1", "(n = 1", "∃ k in n, k = 1", "√ n = 1", "-n = 1", 'n = "one"', "n 1 = 1"],
    ...["∀ a b, a + b = b + a", "Nat", "n = sorry"],
  ];
  for (const claim of claims) await add(`theorem t (n : Nat) : ${claim}`);
  await add("theorem Nat.add_comm : True");
  await add("theorem t : True", "open Absent");
  expect(setAsideText(tally.causes()).split("\n")).toEqual([
    "17 set aside, by cause:",
    "   5  unknown name: `Nat.absent` (2), `sqrt` (2), `π` (1)",
    "   3  syntax error: `in` (2), `:=` (1)",
    "   2  type mismatch",
    "   1  `sorry` in the statement",
    "   1  bad header: unknown namespace `Absent` (1)",
    "   1  missing instance: `Neg Nat` (1)",
    "   1  name already declared: `Nat.add_comm` (1)",
    "   1  not a proposition",
    "   1  type not inferred",
    "   1  unknown notation",
  ]);
});

it.each([
  ["line 1: unexpected token 'in'; expected ','", "syntax error", "in"],
  ["line 1: unknown identifier 'f''", "unknown name", "f'"],
  ["line 1: failed to synthesize\n  Neg ℕ\nuse `set_option diagnostics true`", "missing instance", "Neg ℕ"],
  ["line 1: Ambiguous term\n  sqrt\nPossible interpretations:", "ambiguous name", "sqrt"],
  ["over the time limit of 10000 ms", "time limit", undefined],
  ["it has the type of a statement of eval.files", "held out in eval.files", undefined],
  ["line 3: something new\nand more", "other", "something new"],
])("reads %j", (message, cause, text) => {
  const commonest = text === undefined ? [] : [{ text, count: 1 }];
  expect(new SetAsideTally([refused(message)]).causes()).toEqual([{ cause, count: 1, commonest }]);
});

it("names five, and counts the others", () => {
  const tally = new SetAsideTally([..."abcdefgg"].map((name) => refused(`Unknown identifier \`${name}\``)));
  expect(setAsideText(tally.causes())).toContain("`g` (2), `a` (1), `b` (1), `c` (1), `d` (1), others (2)");
});
