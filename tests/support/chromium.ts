/** Headless Chromium. */
import { chromium } from "playwright-core";
import which from "which";

export function launchChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const executablePath =
    process.env.CHROMIUM ?? names.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!executablePath)
    throw new Error("these tests need Chromium: put it on PATH, or set CHROMIUM to its executable");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
