/** The page of a run that Lean checked: what it hands out compiles, and the lines that it marks are Lean's. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import type { Browser, Locator, Page } from "playwright-core";
import { launchChromium } from "../../support/chromium.js";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { type Policy, selfPlay } from "../../../src/index.js";
import { findToolchain } from "../../../src/lean/toolchain.js";
import { quiet } from "../../support/config.js";
import { jsonLines, temporaryFolder } from "../../support/files.js";
import { REPL } from "../../support/lean.js";
import { detail, eventually, openPage, openStatement, startDashboard, writeReport } from "./support.js";

const HEADER = "def double (n : Nat) := 2 * n";
const ROWS = [
  { id: "true_one", header: HEADER, statement: "theorem true_one (n : Nat) :\n    double n = n + n := by" },
  { id: "unnamed", header: HEADER, statement: "example (n : Nat) :\n    double n + 0 = n + n := by" },
  { id: "false_one", statement: "theorem false_one (n : Nat) : n * n ≠ 9 := by" },
  { id: "typo", statement: "theorem typo (n : Nat) :\n    n = wrong := by" },
  {
    id: "bad_header",
    header: "open Nat\n\ndef one : Nat := wrong",
    statement: "theorem bad_header : 1 = 1 := by",
  },
];

const HELPER = "theorem helper (n : Nat) :\n    2 * n = n + n := by\n  omega";
/** Each wrong one has the word on one line. */
const SAMPLES = [
  { lemmas: [HELPER], proof: "\n  unfold double\n  exact helper n" },
  { proof: "\n  unfold double\n\n  exact wrong\n  done" },
  { lemmas: [`open Nat\n${HELPER}`], proof: "\n  unfold double\n  exact wrong" },
  { lemmas: [HELPER, "open Nat\n\ntheorem other : 1 = 1 := by\n  skip\n  exact wrong"], proof: " omega" },
];

const policy: Policy = {
  load: async () => {},
  prove: async ({ header }, { samples }) =>
    header === HEADER ? SAMPLES : Array(samples).fill({ proof: " rfl" }),
  conjecture: async (_, { samples }) => Array(samples).fill(ROWS[2]!.statement),
};

let browser: Browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

async function runWith(verify: object, iterations: number) {
  const folder = temporaryFolder({ "set.jsonl": jsonLines(ROWS) });
  const run = join(folder, "run");
  const settings = {
    dataset: { files: [join(folder, "set.jsonl")] },
    run: { iterations },
    prove: { samples: SAMPLES.length },
    additions: { stopEarly: false, screen: false },
    verify: { workers: 1, ...verify },
  };
  await selfPlay({ run, settings, policy });
  return { folder, run };
}

async function expectWrongLinesMarked(page: Page) {
  for (const [name, count] of Object.entries({ true_one: 3, unnamed: 3, typo: 1, bad_header: 1 })) {
    await openStatement(page, name);
    await eventually(() => detail(page)).toMatch(new RegExp(`^${name}.*line \\d+: `, "s"));
    expect(await page.locator("article mark").allInnerTexts(), name).toEqual(
      Array(count).fill(expect.stringContaining("wrong")),
    );
  }
}

it("marks the line of each error, and hands out proofs and counterexamples that plain Lean accepts", async () => {
  const { folder, run } = await runWith({}, 2);
  const lean = join((await findToolchain(packagePath("lean-project"), quiet)).prefix, "bin", "lean");
  const served = await startDashboard([run]);
  onTestFinished(async () => void (await served.stop()));
  const files = new Set<string>();
  for (const url of [served.url, await writeReport(folder, "page.html", [run])]) {
    const { page, problems } = await openPage(browser, url);
    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    const take = async (part: Locator) => {
      await part.getByRole("button", { name: "Copy as a Lean file" }).click();
      await part.getByText("Copied").waitFor();
      files.add(await page.evaluate<string>("navigator.clipboard.readText()"));
    };
    await expectWrongLinesMarked(page);

    await openStatement(page, "true_one");
    const proof = page.getByRole("region", { name: "Proof" });
    await take(proof);
    await take(page.getByRole("region", { name: "Samples" }));
    await proof.locator("pre").selectText();
    files.add(`${(await page.evaluate<string>("getSelection().toString()")).trimEnd()}\n`);
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      proof.getByText("Download").click(),
    ]);
    expect(download.suggestedFilename()).toBe("true_one.lean");
    files.add(readFileSync(await download.path(), "utf8"));

    await openStatement(page, "false_one");
    const counterexample = page.getByRole("region", { name: "Counterexample" });
    await take(counterexample);
    await counterexample.getByRole("link", { name: "not-false_one" }).click();
    await eventually(() => detail(page)).toContain("negation of false_one");
    expect(problems).toEqual([]);
  }
  expect([...files]).toEqual([
    expect.stringContaining("theorem true_one"),
    expect.stringContaining("@claim (3)"),
  ]);
  for (const file of files) {
    writeFileSync(join(folder, "Copy.lean"), file);
    expect(await execa(lean, ["Copy.lean"], { cwd: folder, reject: false })).toMatchObject({
      exitCode: 0,
      stdout: "",
    });
  }
});

it("marks the same lines where a REPL counted them", async () => {
  const { folder, run } = await runWith({ kind: "repl", repl: REPL }, 1);
  await expectWrongLinesMarked((await openPage(browser, await writeReport(folder, "page.html", [run]))).page);
});
