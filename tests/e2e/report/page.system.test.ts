/** The page in Chromium. The dashboard and the report must say the same. */
import { mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { launchChromium } from "../../support/chromium.js";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { COLOURS } from "../../../src/report/page/palette.js";
import {
  HOSTILE,
  HOSTILE_RUN,
  repairedRun,
  samplingRun,
  selfPlayRun,
  unstartedRun,
  writeRun,
} from "../../support/report-runs.js";
import {
  detail,
  eventually,
  figure,
  isInView,
  listedNames,
  openPage,
  openStatement,
  pick,
  startDashboard,
  tile,
  tooltipOf,
  writeReport,
} from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "stp-test-"));
const urls = { dashboard: "", report: "" };
let browser: Browser;
let dashboard: Awaited<ReturnType<typeof startDashboard>>;

beforeAll(async () => {
  const runs = [
    selfPlayRun(join(folder, HOSTILE_RUN)),
    samplingRun(join(folder, "a", "run"), 30),
    unstartedRun(join(folder, "b", "run")),
    repairedRun(join(folder, "repaired")),
  ];
  browser = await launchChromium();
  dashboard = await startDashboard(runs);
  Object.assign(urls, { dashboard: dashboard.url, report: await writeReport(folder, "all.html", runs) });
});

afterAll(async () => {
  await Promise.all([browser?.close(), dashboard?.stop()]);
  rmSync(folder, { recursive: true, force: true });
});

describe.each(["dashboard", "report"] as const)("the %s", (kind) => {
  async function open(width?: number) {
    const { page, problems } = await openPage(browser, urls[kind], width);
    onTestFinished(() => expect(problems).toEqual([]));
    return page;
  }

  it("gives the headline numbers, and overlays the runs' curves", async () => {
    const page = await open();
    expect(await tile(page, "Pass rate")).toContain("80.0%\n4 of 5 proved, 1 set aside");
    expect(await tile(page, "Held out")).toContain("30.0%\npass@8 after iteration 1");
    expect(await tile(page, "Iterations")).toContain("2 of 3\n1 newly proved");
    expect(await tile(page, "Proofs generated")).toContain(`\n${40 + 46 + 8}\n`);
    expect(await tile(page, "Time")).toContain("1 min 10 s\n1.23 proofs a second");
    expect(await tile(page, "Progress")).toContain(
      "Iteration 2 is unfinished: 1 of 3 statements checked, 2 sampled",
    );
    const curves = "Cumulative pass rate";
    expect(await figure(page, curves).getByRole("button").allTextContents()).toEqual([
      HOSTILE_RUN,
      "a/run",
      "b/run",
      "repaired",
    ]);
    expect(await tooltipOf(page, curves, COLOURS.blue, 1)).toBe(
      `${HOSTILE_RUN}: iteration 1 pass rate 80.0% proved 4 proofs 86`,
    );
    expect(await tooltipOf(page, curves, COLOURS.orange)).toBe(
      "a/run: iteration 0 pass rate 3.3% proved 1 proofs 1,200",
    );
    expect(await page.locator("img").count()).toBe(0);
    await figure(page, curves).getByRole("button", { name: "a/run" }).click();
    await eventually(() => figure(page, curves).locator(`path[fill="${COLOURS.orange}"]`).count()).toBe(0);
  });

  it("draws the bands, the funnel, the verdicts, the throughput and the time", async () => {
    const page = await open();
    const caption = (title: string) =>
      eventually(() => figure(page, title).locator("figcaption").innerText());
    await caption("Conjectures by pass rate").toContain("1 of 3 (33.3%) in the band, 0 < p ≤ 25%");
    await caption("Dataset statements by pass rate").toContain("1 of 3 (33.3%) in the band, 0 < p < 50%");
    await caption("funnel").toContain(
      "From 1 seed. Not kept: 1 duplicate, 1 ill-formed, 1 spare, 1 lost to faults.",
    );
    expect(await figure(page, "by pass rate").getByText("rewarded band").count()).toBe(2);
    expect(await tooltipOf(page, "funnel", COLOURS.blue, 3)).toBe(
      "kept conjectures 3 of those sampled 42.9%",
    );
    expect(await tooltipOf(page, "Verdicts", COLOURS.green, 1)).toBe(
      "Iteration 1 proved 10 (17.9%) failed 30 (53.6%) timeout 6 (10.7%) error 10 (17.9%)",
    );
    expect(await tooltipOf(page, "Throughput", COLOURS.blue)).toBe(
      "Iteration 1 whole iteration 0.92 proofs/s while proving 1.84 proofs/s",
    );
    expect(await tooltipOf(page, "time went", COLOURS.grey)).toBe(
      "Iteration 0 not broken down 20 s (100.0%)",
    );
    expect(await tooltipOf(page, "time went", COLOURS.blue, 1)).toBe(
      "Iteration 1 conjecturing 10 s (20.0%) proving 25 s (50.0%) training 15 s (30.0%)",
    );
    await pick(page, "Iteration", "0");
    await caption("Dataset statements by pass rate").toContain("1 of 5 (20.0%)");
    await pick(page, "Iteration", "2 (unfinished)");
    await caption("Dataset statements by pass rate").toContain("1 of 1 (100.0%)");
  });

  it("searches for literal text, within a group and an iteration", async () => {
    const page = await open();
    const listed = eventually(() => listedNames(page));
    const hostile = `id ${HOSTILE}`;
    const searches = {
      "%": ["half"],
      _: ["open_one"],
      "'": [hostile],
      "\\": ["open_one"],
      '"': [hostile],
      "NAT.G": ["hard"],
      "h.lf": [],
      Γ: ["easy"],
      "$&": [hostile],
      " half\u00a0 ": ["half"],
    };
    for (const [text, names] of Object.entries(searches)) {
      await page.getByRole("searchbox").fill(text);
      await listed.toEqual(names);
    }
    await page.getByRole("searchbox").clear();
    const groups = {
      "Dataset: proved": ["easy", "half", "hard", hostile],
      "Dataset: unproved": ["open_one"],
      "Dataset: set aside": ["typo"],
      "Conjectures: rewarded": ["conjecture-1-0"],
      Conjectures: ["conjecture-1-0", "conjecture-1-1", "conjecture-1-2"],
      Dataset: ["easy", "half", "hard", "open_one", hostile, "typo"],
    };
    for (const [group, names] of Object.entries(groups)) {
      await pick(page, "Group", group);
      await listed.toEqual(names);
    }
    const tallies = eventually(() => page.locator(".tally").allTextContents());
    await tallies.toEqual(["8/8", "8/16", "4/24", "0/14", "2/8", ""]);
    await page.getByLabel("Tried in iteration 1").check();
    await tallies.toEqual(["4/8", "1/8", "0/6", ""]);
    await pick(page, "Iteration", "2 (unfinished)");
    await listed.toEqual(["hard", "open_one", hostile]);
  });

  it("shows samples with Lean's errors and weights, and says which are pruned, unchecked or faults", async () => {
    const page = await open();
    const shown = eventually(() => detail(page));
    await openStatement(page, "hard");
    await shown.toMatch(
      /weight 0.875 in iteration 1\s.*:= by decide\s+Premises: Nat.add_comm.*failed drawn 7 times.*:= by simp\s+simp made no progress/s,
    );
    await page.getByRole("button", { name: "Iteration 0: 0/8" }).click();
    await shown.toContain("were pruned");
    await openStatement(page, "open_one");
    await shown.toContain("error drawn 2 times · 12 ms · a fault");
    await page.getByRole("button", { name: "Iteration 2: unchecked" }).click();
    await shown.toContain("unchecked drawn 8 times");
  });

  it("follows a conjecture to its seed, and keeps hostile text as text", async () => {
    const page = await open();
    const shown = eventually(() => detail(page));
    const staysText = async (...texts: string[]) => {
      for (const text of texts) await shown.toContain(text);
      expect(await page.locator("img, #app script").count()).toBe(0);
    };
    await openStatement(page, "conjecture-1-0");
    await staysText(
      `from id ${HOSTILE}`,
      "rewarded with weight 1.5",
      `statement ${HOSTILE} proof ${HOSTILE}`,
      `lemma ${HOSTILE}`,
    );
    await page.getByRole("region", { name: "Seed" }).getByRole("link").click();
    await page.getByText("Conjectures made from it (7)").click();
    await page.getByRole("button", { name: "Iteration 1: nothing judged" }).click();
    await staysText(`header ${HOSTILE}`, `reason ${HOSTILE}`, `message ${HOSTILE_RUN}`);
    await openStatement(page, "typo");
    await staysText("bad-statement", `unknown ${HOSTILE}`);
    expect(await page.title()).toBe(`stp ${kind}`);
  });

  it("pages the lists of a run without conjectures, and shows a run that has not begun", async () => {
    const page = await open();
    await pick(page, "Run", "a/run");
    await eventually(() => figure(page, "Dataset statements by").innerText()).toContain(
      "1 of 30 (3.3%) in the band, 0 < p < 30%",
    );
    expect(await figure(page, "funnel").innerText()).toContain("The method sampling makes no conjectures.");
    await openStatement(page, "s0");
    await eventually(() => detail(page)).toMatch(/proved_39.*simp 14\s+1–16 of 40 distinct samples/s);
    await page.locator("article").getByRole("button", { name: "Next" }).click();
    await eventually(() => detail(page)).toMatch(/simp 15.*simp 30\s+17–32 of 40/s);
    await page.locator(".list").getByRole("button", { name: "Next" }).click();
    await eventually(() => listedNames(page)).toEqual(["s25", "s26", "s27", "s28", "s29"]);
    await pick(page, "Run", "b/run");
    await eventually(() => listedNames(page)).toEqual(["first"]);
    expect(await tile(page, "Progress")).toContain("1 dataset statement still to elaborate");
    expect(await figure(page, "Verdicts").innerText()).toContain("No iteration has finished.");
    expect(await page.locator("body").innerText()).not.toMatch(/NaN|undefined|Infinity/);
  });

  it("lists what the last iteration newly proved, from the tile", async () => {
    const page = await open();
    await page.getByRole("searchbox").fill("easy");
    await page.getByRole("link", { name: "1 newly proved in the last" }).click();
    // That iteration proved `half` too, but not for the first time.
    await eventually(() => listedNames(page)).toEqual(["hard"]);
    await eventually(() => isInView(page.locator(".row"))).toBe(true);
    await pick(page, "Iteration", "0");
    await eventually(() => listedNames(page)).toEqual(["easy", "half", `id ${HOSTILE}`]);
  });

  it("keeps its place through Back, Forward, a reload and a sent link", async () => {
    const page = await open();
    const title = (one: Page) => eventually(() => one.locator("article h3").innerText());
    await pick(page, "Group", "Conjectures");
    await page.getByRole("searchbox").fill("1-0");
    await openStatement(page, "conjecture-1-0");
    await page.getByRole("region", { name: "Seed" }).getByRole("link").click();
    await page.getByRole("button", { name: "Iteration 1: nothing judged" }).click();
    await page.goBack();
    await title(page).toBe("conjecture-1-0");
    await page.goForward();
    await title(page).toBe(`id ${HOSTILE}`);
    await page.reload();
    for (const one of [page, (await openPage(browser, page.url())).page]) {
      await eventually(() => detail(one)).toContain(`message ${HOSTILE_RUN}`);
      expect(await listedNames(one)).toEqual(["conjecture-1-0"]);
      await eventually(() => isInView(one.locator("article h3"))).toBe(true);
    }
    await page.goBack();
    await title(page).toBe("conjecture-1-0");
  });

  it("explains a link to what it does not have, and passes over a damaged one", async () => {
    const { page } = await openPage(
      browser,
      `${urls[kind]}#/statement=999&iteration=x&group=constructor&offset=-1`,
    );
    await eventually(() => detail(page)).toContain("holds no such statement");
    await page.goto(`${urls[kind]}#/run=other&statement=1`);
    expect(await page.getByRole("alert").innerText()).toContain("other cannot be read");
    expect(await page.locator("article").count()).toBe(0);
  });

  it("opens a statement that the unfinished iteration proved at its proof", async () => {
    const page = await open();
    await pick(page, "Run", "repaired");
    await page.getByRole("link", { name: "1 newly proved so far" }).click();
    await eventually(() => listedNames(page)).toEqual(["late"]);
    await pick(page, "Group", "All statements");
    await pick(page, "Iteration", "0");
    await openStatement(page, "late");
    expect(await page.getByRole("region", { name: "Proof" }).innerText()).toContain(
      "theorem late := by omega",
    );
    expect(await page.locator("article [aria-pressed=true]").innerText()).toBe("Iteration 1: 1/4");
  });

  it("shows a repair under the sample that it repairs, and not as a first try", async () => {
    const page = await open();
    await pick(page, "Run", "repaired");
    await openStatement(page, "mended");
    await eventually(() => detail(page)).toContain("1–2 of 2 distinct samples");
    const under = (...path: string[]) =>
      page.locator(`article ${path.join(" ")} > li > p:first-child`).allInnerTexts();
    expect(await under("div > ol")).toEqual(["failed drawn once · 12 ms", "failed drawn 3 times · 12 ms"]);
    expect(await under("div > ol > li:first-child > ol")).toEqual(["failed repair, round 1 · 12 ms"]);
    expect(await under(".repairs", ".repairs")).toEqual(["proved repair, round 2 · 12 ms"]);
    await openStatement(page, "heir");
    await eventually(() => detail(page)).toMatch(
      /^heir\s+inherited .*Inherited\s+proved inherited from another run/s,
    );
    expect(await page.locator(".tally").last().textContent()).toBe("");
  });

  it("says whether the night is being wasted", async () => {
    const page = await open();
    await pick(page, "Run", "repaired");
    await eventually(() => tile(page, "Cut off")).toContain("25.0%");
    expect(await tile(page, "Unreadable")).toContain("25.0%\n12.5% hold no proof, 12.5% do not parse");
    expect(await tile(page, "Bottleneck")).toContain(
      "The sampler\nproving waits 10.0% for Lean, 90.0% for the sampler",
    );
    // Two more iterations of 300 samples and 100 s, of which 40 s are gone.
    expect(await tile(page, "Left")).toContain("2 min 40 s\nfor 592 of 900 samples");
    expect((await page.locator(".failure > summary").allInnerTexts()).map((row) => row.split("\n"))).toEqual([
      ["25.0%", "unknown name", expect.stringMatching(/^exact (foo|bar)$/)],
      ["25.0%", "cut off at the token limit", "Let me think"],
      ["12.5%", "syntax error", "begin"],
      ["12.5%", "no proof in the reply", "I give up"],
    ]);
    await page.getByText("syntax error").click();
    expect(await page.locator(".failure[open] mark").innerText()).toContain("begin");
    await page.locator(".failure[open]").getByRole("link", { name: "stuck" }).click();
    await eventually(() => detail(page)).toContain("line 2: unexpected token");
    await pick(page, "Iteration", "0");
    await eventually(() => tile(page, "Bottleneck")).toMatch(
      /^Bottleneck\nLean.*70.0% of the time went to training/s,
    );
  });

  it("works by keyboard", async () => {
    const page = await open();
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    const focused = eventually(() => page.locator(":focus").innerText());
    await press("/", "h", "a");
    await eventually(() => listedNames(page)).toEqual(["half", "hard"]);
    await press("ArrowDown", "ArrowDown", "Enter");
    await focused.toMatch(/^hard.*Samples/s);
    await press("Tab");
    await focused.toBe("Copy as a Lean file");
    await press("Escape", "ArrowUp");
    await focused.toMatch(/^half/);
    const chart = figure(page, "Verdicts");
    await chart.getByRole("application").focus();
    await press("ArrowRight", "ArrowRight");
    await eventually(() => chart.locator(".tooltip").innerText()).toMatch(/^Iteration 1\s+proved\s+10/);
  });

  it("fits a phone's width", async () => {
    const page = await open(380);
    await openStatement(page, "conjecture-1-0");
    await eventually(() => detail(page)).toContain("distinct samples");
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(380);
  });

  it("runs no script but its own", async () => {
    const { page, problems } = await openPage(browser, urls[kind]);
    await page.evaluate(
      `document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'hit'" }))`,
    );
    await eventually(async () => problems.join()).toContain("Content Security Policy");
    expect(await page.title()).toBe(`stp ${kind}`);
  });
});

it("follows a run without losing the search or the selection, and says when the server is away", async () => {
  const path = selfPlayRun(join(folder, "live"));
  let live = await startDashboard([path]);
  onTestFinished(async () => void (await live.stop()));
  const { page } = await openPage(browser, live.url);
  await pick(page, "Iteration", "2 (unfinished)");
  await openStatement(page, "open_one");
  await page.getByRole("searchbox").fill("open");
  await eventually(() => detail(page)).toContain("unchecked drawn 8 times");

  writeRun(path, undefined, ({ store }) => {
    const attempt = store.attempts.of(2).find(({ statementId }) => statementId === 4)!;
    store.samples.recordVerdicts(attempt.id, [
      { position: 0, verdict: { verdict: "proved", ms: 1, premises: [], message: "" } },
    ]);
    store.attempts.finish(attempt, store.samples.tally(attempt.id));
  });
  await eventually(() => tile(page, "Progress")).toContain("2 of 3 statements checked");
  await eventually(() => detail(page)).toContain("proved drawn 8 times");
  expect(await tile(page, "Pass rate")).toContain("100.0%");
  await page.keyboard.type("_");
  expect(await page.getByRole("searchbox").inputValue()).toBe("open_");
  await page.locator('.list[aria-busy="false"]').waitFor();

  await live.stop();
  expect(await page.getByRole("alert").innerText()).toContain("server does not answer");
  expect(await listedNames(page)).toEqual(["open_one"]);
  writeRun(path, undefined, (run) =>
    run.finish({ iteration: 2, proofs: 16, proved: 5, cumulativePassRate: 1 }),
  );
  live = await startDashboard([path], live.port);
  await page.getByRole("alert").waitFor({ state: "detached" });
  expect(await tile(page, "Iterations")).toContain("3 of 3");
  expect(await page.getByRole("group", { name: "Progress" }).count()).toBe(0);
  expect(await detail(page)).toContain("Iteration 2: 8/8");
});

it("goes from the search box to the list of what was typed, however late that comes", async () => {
  const { page } = await openPage(browser, urls.dashboard);
  let answer = () => {};
  const typed = new Promise<void>((resolve) => (answer = resolve));
  await page.route("**/api/statements?*", (route) => typed.then(() => route.continue()));
  await page.keyboard.type("/hard\n");
  answer();
  await eventually(() => listedNames(page)).toEqual(["hard"]);
  expect(await page.locator(":focus b").allInnerTexts()).toEqual(["hard"]);
});

it("says whether a report holds everything or a selection", async () => {
  const runs = [selfPlayRun(join(folder, "small")), samplingRun(join(folder, "large"), 6000)];
  writeRun(runs[1]!, undefined, (run) => {
    for (const iteration of [1, 2, 3, 4]) {
      run.attempt(iteration, 1, 40, 0, ["failed", 40]);
      run.finish({ iteration, proofs: 40 });
    }
  });
  const { page, problems } = await openPage(browser, await writeReport(folder, "large.html", runs));
  const text = eventually(() => page.locator("main").innerText());
  await text.toContain("holds every statement and sample");
  await pick(page, "Run", "large");
  await text.toContain("holds a selection: 201 of 6,000 statements");
  await pick(page, "Iteration", "0");
  await text.toContain("1 of 6,000 (0.0%) in the band");
  await openStatement(page, "s0");
  await text.toMatch(/proved_39.*simp 2\s+1–4 of 40 distinct samples/s);
  await page.getByRole("button", { name: "Iteration 1: 0/40" }).click();
  await text.toContain("leaves out this iteration's samples");
  expect(problems).toEqual([]);
});

it("holds the seed of each conjecture in a large run's report, and what the last iteration newly proved", async () => {
  const path = writeRun(samplingRun(join(folder, "seeded"), 6000), undefined, (run) => {
    for (let index = 0; index < 12; index++) {
      const seed = { iteration: 1, attempt_id: 100 + index, position: 0, lemma: "l", lemma_statement: "l" };
      const statement_id = run.statement(`guess${index}`, "theorem guess", { kind: "conjecture" });
      run.insert("conjectures", {
        seed_id: run.insert("seeds", seed),
        position: 0,
        outcome: "kept",
        text: "",
        statement_id,
      });
    }
    run.store.sql.run("UPDATE statements SET proved_in = 1 WHERE id BETWEEN 1001 AND 1300");
    run.finish({ iteration: 1 });
  });
  const { page } = await openPage(
    browser,
    `${await writeReport(folder, "seeded.html", [path])}#/group=conjectures`,
  );
  for (let index = 0; index < 12; index++) {
    await openStatement(page, `guess${index}`);
    await page.getByRole("region", { name: "Seed" }).getByRole("link").click();
    await eventually(() => page.locator("article h3").allInnerTexts()).toEqual([`s${99 + index}`]);
  }
  await page.getByRole("link", { name: "300 newly proved" }).click();
  await eventually(() => page.locator(".list").innerText()).toContain("1–25 of 300 statements");
});

it("goes on with the other runs when one is moved, and takes it up again when it is back", async () => {
  const [moved, kept] = [selfPlayRun(join(folder, "moved")), samplingRun(join(folder, "kept"), 2)];
  const served = await startDashboard([moved, kept]);
  onTestFinished(async () => void (await served.stop()));
  const { page } = await openPage(browser, served.url);
  renameSync(moved, `${moved}-away`);
  expect(await page.getByRole("alert").innerText()).toMatch(/^moved cannot be read: .*not a run folder/);
  await pick(page, "Run", "kept");
  await eventually(() => listedNames(page)).toEqual(["s0", "s1"]);
  expect(await page.getByRole("status", { name: "State" }).innerText()).toBe("finished");
  expect(await page.getByRole("alert").count()).toBe(0);
  renameSync(`${moved}-away`, moved);
  await pick(page, "Run", "moved");
  expect(await tile(page, "Pass rate")).toContain("80.0%");
});
