/** `npm run bench:dashboard`: how long each view of a large run takes in Chromium, served and as a report. */
import { once } from "node:events";
import { mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { program } from "commander";
import { execa } from "execa";
import type { Browser, Page } from "playwright-core";
import { print } from "../src/cli/output.js";
import { packagePath } from "../src/core/paths.js";
import { RunFolder } from "../src/store/run-folder.js";
import { cpuMs, processTree } from "../src/verify/processes.js";
import { launchChromium } from "../tests/support/chromium.js";
import { megabytes, report, secondsOf } from "./figures.js";
import { writeLargeRun } from "./large-run.js";

const REPEATS = 3;
const STP = packagePath("bin", "stp.js");

/** True once a frame is drawn in which nothing loads. */
const IS_SETTLED = `document.querySelector(".list .pager") && !document.querySelector('[aria-busy="true"]')
  && !document.querySelector("main").textContent.includes("Loading…") && !document.querySelector(".drawing:empty")`;

/** Each starts where the one before it ended. */
function viewsOf(page: Page, url: string): Record<string, () => Promise<unknown>> {
  const choose = (name: string, label: string) => () =>
    page.getByLabel(name, { exact: true }).selectOption({ label });
  const search = (text: string) => () => page.locator("[type=search]").fill(text);
  const follow = (selector: string) => () => page.locator(selector).first().dispatchEvent("click");
  return {
    "the first load": () => page.goto(url),
    "another iteration": choose("Iteration", "0"),
    "the newly proved": follow(".tile a"),
    "a proof": follow(".row"),
    "the unproved": choose("Group", "Dataset: unproved"),
    "the rewarded conjectures": choose("Group", "Conjectures: rewarded"),
    "a conjecture": follow(".row"),
    "its seed": follow("[aria-label=Seed] a"),
    "all statements": choose("Group", "All statements"),
    "a search that finds nothing": search("absent"),
    "a search that finds all": search("b * c"),
    "its next page": follow(".list .pager button:last-child"),
  };
}

/** The median time of each view, and the CPU time of the server and of the page's thread, which depends less on load. */
async function measure(browser: Browser, url: string, serverMs: () => number): Promise<void> {
  const results = new Map<string, number[][]>();
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    const page = await browser.newPage();
    // The refresh would add the time of its own requests to whichever view it met.
    await page.addInitScript(`Object.defineProperty(document, "hidden", { value: true })`);
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    const pageMs = async (): Promise<number> =>
      1000 *
      (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration")!
        .value;
    for (const [name, open] of Object.entries(viewsOf(page, url))) {
      const before = [serverMs(), await pageMs()];
      const seconds = await secondsOf(async () => {
        await open();
        do await page.evaluate("new Promise(requestAnimationFrame)");
        while (!(await page.evaluate(`Boolean(${IS_SETTLED})`)));
      });
      const figures = [1000 * seconds, serverMs() - before[0]!, (await pageMs()) - before[1]!];
      results.set(name, [...(results.get(name) ?? []), figures]);
    }
    await page.close();
  }
  for (const [name, repeats] of results) {
    const median = (column: number): string => {
      const sorted = repeats.map((figures) => figures[column]!).sort((left, right) => left - right);
      return sorted[(REPEATS - 1) / 2]!.toFixed(0).padStart(5);
    };
    report(`  ${name}`, `${median(0)} ms; CPU of the server ${median(1)} ms, of the page ${median(2)} ms`);
  }
}

await program
  .name("npm run bench:dashboard --")
  .option("--statements <n>", "of the dataset", Number, 100_000)
  .option("--samples <n>", "distinct ones, for each statement in each iteration", Number, 8)
  .option("--run <folder>", "keep the synthetic run there, or take the one that is there")
  .action(async (options: { statements: number; samples: number; run?: string }) => {
    const folder = await mkdtemp(join(tmpdir(), "stp-bench-"));
    const [run, out] = [options.run ?? join(folder, "run"), join(folder, "report.html")];
    if (!RunFolder.exists(run)) writeLargeRun(run, options.statements, options.samples);
    const browser = await launchChromium();
    const server = execa(process.execPath, [STP, "dashboard", "--run", run, "--port", "0"]);
    try {
      const [url] = (await once(createInterface(server.stdout), "line")) as [string];
      print(`The dashboard, on a run.db of ${megabytes((await stat(join(run, "run.db"))).size)}`);
      const processes = processTree(server.pid!);
      await measure(browser, url, () => cpuMs(processes));
      const seconds = await secondsOf(() =>
        execa(process.execPath, [STP, "report", "--run", run, "--out", out]),
      );
      print(`The report, of ${megabytes((await stat(out)).size)}, written in ${seconds.toFixed(1)} s`);
      await measure(browser, pathToFileURL(out).href, () => 0);
    } finally {
      server.kill();
      await Promise.all([server, browser.close()]);
      await rm(folder, { recursive: true });
    }
  })
  .parseAsync();
