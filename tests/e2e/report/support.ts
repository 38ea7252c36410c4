/** A dashboard process, a report, and their page. */
import { once } from "node:events";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createInterface } from "node:readline";
import { execa } from "execa";
import type { Browser, Locator, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { packagePath } from "../../../src/core/paths.js";
import { stp } from "../../support/files.js";

export async function startDashboard(runs: string[], port = "0") {
  const words = ["dashboard", ...runs.flatMap((run) => ["--run", run]), "--port", port];
  const child = execa(process.execPath, [packagePath("bin", "stp.js"), ...words], { reject: false });
  const [url] = await Promise.race([
    once(createInterface(child.stdout), "line"),
    child.then(({ stderr }) => Promise.reject(new Error(`the dashboard ended: ${stderr}`))),
  ]);
  const stop = () => {
    child.kill();
    return child;
  };
  return { url: url as string, port: new URL(url).port, stop };
}

/** Returns the report's address. */
export async function writeReport(folder: string, name: string, runs: string[]) {
  const { stderr } = await stp(folder, ["report", ...runs.flatMap((run) => ["--run", run]), "--out", name]);
  expect(stderr).toBe("");
  return pathToFileURL(join(folder, name)).href;
}

/** `problems` gathers exceptions, console errors (a breach of the CSP is one) and requests to anywhere else. */
export async function openPage(browser: Browser, url: string, width = 1280) {
  const page = await browser.newPage({ viewport: { width, height: 900 } });
  onTestFinished(() => page.close());
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on(
    "request",
    (request) => request.url().startsWith(url.split("#")[0]!) || problems.push(request.url()),
  );
  await page.goto(url);
  await page.locator(".row").first().waitFor();
  return { page, problems };
}

export function eventually<T>(read: () => Promise<T>) {
  return expect.poll(read, { timeout: 30_000 });
}

export const figure = (page: Page, name: string) => page.getByRole("figure", { name });
export const tile = (page: Page, name: string) => page.getByRole("group", { name }).innerText();
export const listedNames = (page: Page) => page.locator(".row b").allTextContents();
export const detail = (page: Page) => page.locator("article").innerText();
export const pick = (page: Page, name: string, label: string) =>
  page.getByRole("combobox", { name }).selectOption({ label });

export async function isInView(element: Locator) {
  const { y } = (await element.boundingBox())!;
  return y >= 0 && y < element.page().viewportSize()!.height;
}

export function openStatement(page: Page, name: string) {
  return page.locator(".row b").getByText(name, { exact: true }).click();
}

/** Points at the `index`th shape of this fill in a chart, and returns the words of the tooltip. */
export async function tooltipOf(page: Page, title: string, fill: string, index = 0) {
  const chart = figure(page, title);
  await page.mouse.move(0, 0);
  await chart.locator(".tooltip").waitFor({ state: "hidden" });
  await chart.locator(`path[fill="${fill}"]`).nth(index).hover({ force: true });
  await chart.locator(".tooltip").waitFor();
  return (await chart.locator(".tooltip").innerText()).replace(/\s+/g, " ");
}
