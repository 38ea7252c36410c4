/** Real runs that end in each way, as the page and `stp status` tell it. */
import { once } from "node:events";
import { join } from "node:path";
import { execa } from "execa";
import { launchChromium } from "../../support/chromium.js";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";
import type { Browser } from "playwright-core";
import { packagePath } from "../../../src/core/paths.js";
import { evaluate, selfPlay } from "../../../src/index.js";
import { stp } from "../../support/files.js";
import { scriptedPolicy, scriptedRun, scriptedVerifier } from "../../support/scripted.js";
import { eventually, openPage, startDashboard, tile, writeReport } from "./support.js";

/** Resumes the run, and says when its policy is first asked. That never answers. */
const HANGING_RUN = `
  import { selfPlay } from ${JSON.stringify(packagePath("dist", "index.js"))};
  const policy = { load: () => new Promise(() => (console.log("asked"), setInterval(() => {}, 1000))) };
  const verifier = { lean: ${JSON.stringify(scriptedVerifier.lean)}, concurrency: 1 };
  await selfPlay({ run: "run", settings: { run: { hours: 2 } }, policy, verifier, trainer: {} });`;

let browser: Browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

it("tells a failed, a running, a killed and a finished run apart", async () => {
  const { folder, path, launch } = scriptedRun();
  const failing = { train: () => Promise.reject(new Error("out of memory in /private/trainer.py")) };
  await expect(launch({ trainer: failing })).rejects.toThrow("out of memory");
  const served = await startDashboard([path]);
  onTestFinished(async () => void (await served.stop()));
  const { page } = await openPage(browser, served.url);
  const isSaid = async (state: string, text: RegExp) => {
    await eventually(() => page.getByRole("status", { name: "State" }).innerText()).toBe(state);
    if (state !== "finished") expect(await tile(page, "Progress")).toMatch(text);
    expect((await stp(folder, "status --run run")).stdout).toMatch(text);
  };
  await isSaid("failed", /^Failed .* ago: out of memory in \/private\/trainer.py$/m);
  const report = await openPage(browser, await writeReport(folder, "failed.html", [path]));
  expect(await tile(report.page, "Progress")).toMatch(/ago: out of memory in …$/m);

  const child = execa(process.execPath, ["--input-type=module", "-e", HANGING_RUN], {
    cwd: folder,
    reject: false,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  await Promise.race([once(child.stdout, "data"), child.then(({ stderr }) => expect(stderr).toBe(""))]);
  await isSaid("running", /^Running; its time is up in (2 h 0|1 h 5\d) min\.$/m);
  expect(await tile(page, "Left")).toMatch(/(2 h 0|1 h 5\d) min\nuntil run.hours are up/);

  child.kill("SIGKILL");
  await child;
  await isSaid("stopped", /^Stopped .* ago: its process was killed/m);

  await launch({ trainer: { train: async () => {} } });
  await isSaid("finished", /^Finished\.$/m);
  expect(JSON.parse((await stp(folder, "status --run run --json")).stdout).state).toBe("finished");

  // It fails before it has stored the settings that ask for more.
  const embedder = { embed: () => Promise.reject(new Error("no server answers")) };
  await expect(selfPlay({ run: path, settings: { run: { iterations: 9 } }, embedder })).rejects.toThrow();
  await isSaid("failed", /^Failed .* ago: no server answers$/m);
});

it("shows an evaluation's folder", async () => {
  const { folder, path } = scriptedRun();
  const settings = { dataset: { files: [join(folder, "set.jsonl")] }, prove: { samples: 8 } };
  await evaluate({ run: path, settings, policy: scriptedPolicy, verifier: scriptedVerifier });
  const { page, problems } = await openPage(browser, await writeReport(folder, "eval.html", [path]));
  expect(await tile(page, "pass@8")).toContain("50.0%\nof 100 statements");
  expect(await page.locator("header").innerText()).toMatch(/method eval.*finished/s);
  expect(problems).toEqual([]);
});
