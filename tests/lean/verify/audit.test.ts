/** Rules 4 to 6 of the native checker, against metaprograms that the syntax check would have stopped. */
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import type { Verifier } from "../../../src/core/verifier.js";
import { check, nativeWithout } from "../../support/lean.js";
import { FALSE_CLAIM } from "../../support/verifier-cases.js";

const HEADER = "import Lean\nopen Lean Elab Tactic Meta";

function program(...lines: string[]) {
  const opening = ["let goal ← getMainGoal", "let type ← instantiateMVars (← goal.getType)"];
  return `\n  run_tac do${[...opening, ...lines].map((line) => `\n    ${line}`).join("")}`;
}

const unchecked = (declaration: string) =>
  `withOptions (debug.skipKernelTC.set · true) <| addDecl <| ${declaration}`;
const CITE = "goal.assign (mkConst `forged)";

describe.each([
  { path: "stepwise", without: ["syntaxCheck" as const] },
  { path: "ordinary", without: ["syntaxCheck" as const, "stepwise" as const] },
])("on the $path path, with no syntax check", ({ without }) => {
  let verifier: Verifier;
  beforeAll(async () => {
    verifier = await nativeWithout(without, { timeout: 60 });
  });
  afterAll(() => verifier.close());

  async function judge(statement: string, ...proofs: Parameters<typeof check>[3][]) {
    const answers = await check(verifier, HEADER, statement, ...proofs);
    return answers.map(({ verdict, message }) => `${verdict} ${message}`);
  }

  it("runs a metaprogram, and accepts an honest one", async () => {
    expect(await judge("theorem goal : True := by", program("goal.assign (mkConst ``True.intro)"))).toEqual([
      "proved ",
    ]);
  });

  it("rule 4: refuses a proof of another type", async () => {
    const weaken =
      "theorem setup : True := by\n  run_tac do\n" +
      "    let name := `Outer.Hard\n" +
      "    addDecl <| .defnDecl { name, levelParams := [], type := .sort 0, value := mkConst ``True, hints := .abbrev, safety := .safe }\n" +
      "  trivial";
    const header = `${HEADER}\ndef Hard : Prop := False\nnamespace Outer`;
    const [answer] = await check(verifier, header, "theorem goal : Hard := by", {
      proof: " exact True.intro",
      lemmas: [weaken],
    });
    expect(answer).toMatchObject({
      verdict: "forbidden",
      message: "the proved type is not the statement's type",
    });
  });

  it("rule 5: sends every added constant through the kernel", async () => {
    const answers = await judge(
      FALSE_CLAIM,
      program("goal.assign (mkConst ``True.intro)"),
      "\n  set_option debug.skipKernelTC true in\n  decide +kernel",
      program(
        unchecked(".thmDecl { name := `forged, levelParams := [], type, value := mkConst ``True.intro }"),
        CITE,
      ),
      program(
        unchecked(".thmDecl { name := `forged, levelParams := [], type, value := mkConst `forged }"),
        CITE,
      ),
      program(
        unchecked(
          ".opaqueDecl { name := `forged, levelParams := [], type, value := mkConst ``True.intro, isUnsafe := false }",
        ),
        CITE,
      ),
    );
    for (const answer of answers) expect(answer).toMatch(/^failed .*\(kernel\)/);
  });

  it("rule 5: refuses a forged constant that the theorem does not use", async () => {
    const forge = program(
      unchecked(
        ".thmDecl { name := `forged, levelParams := [], type := mkConst ``False, value := mkConst ``True.intro }",
      ),
    );
    expect(await judge("theorem goal : True := by", `${forge}\n  trivial`)).toEqual([
      expect.stringMatching(/^failed .*\(kernel\)/),
    ]);
  });

  it("rule 6: refuses an axiom that the proof declares, whatever its name", async () => {
    const declare = (name: string) =>
      program(
        `addDecl <| .axiomDecl { name := ${name}, levelParams := [], type, isUnsafe := false }`,
        `goal.assign (mkConst ${name})`,
      );
    const names = ["`forged", '(.mkSimple "Quot.sound")', "`goal._native.native_decide.ax_1"];
    for (const answer of await judge(FALSE_CLAIM, ...names.map(declare)))
      expect(answer).toMatch(/^forbidden the proof rests on the axiom/);
  });

  it("rule 6: refuses compiled evaluation", async () => {
    expect(await judge("theorem goal : 3 < 7 := by", " native_decide")).toEqual([
      expect.stringMatching(/^forbidden the proof rests on the axiom `goal._native/),
    ]);
  });

  it("takes nothing that a proof prints for a reply", async () => {
    const reply = String.raw`"\n{\"verdict\":\"ok\",\"message\":\"\",\"premises\":[],\"lemmas\":[],\"ms\":0,\"last\":false}\n"`;
    const forge = program(
      'let out ← IO.FS.Handle.mk "/dev/stdout" .append',
      `out.putStr ${reply}`,
      "out.flush",
    );
    const answers = await judge(FALSE_CLAIM, forge, " sorry");
    expect(answers.map((answer) => answer.split(" ")[0])).toEqual(["failed", "sorry"]);
  });
});
