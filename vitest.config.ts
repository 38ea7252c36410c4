import { defineConfig } from "vitest/config";

const SLOW = "tests/e2e/**/*.slow.test.ts";
const SYSTEM = "tests/e2e/**/*.system.test.ts";

function project(name: string, files = `tests/${name}/**/*.test.ts`, exclude: string[] = []) {
  const globalSetup = /^(lean|e2e)/.test(name) ? ["tests/support/build-stand-in-repl.ts"] : [];
  return { extends: true as const, test: { name, include: [files], exclude, globalSetup } };
}

export default defineConfig({
  test: {
    // Most files keep one core busy. More at once would only starve the tests that wait by the clock.
    // `test:unit` takes three, which load the source once each, since much of its time goes to waiting between retries.
    maxWorkers: 2,
    testTimeout: 300_000,
    hookTimeout: 300_000,
    projects: [
      // `npm test` runs these three.
      project("unit"), // No Lean, no build and no system program.
      project("lean"), // Real Lean, from the test's own process.
      project("e2e", "tests/e2e/**/*.test.ts", [SLOW, SYSTEM]), // The built `stp` command.

      project("e2e-slow", SLOW), // Too long for `npm test`.
      project("e2e-system", SYSTEM), // Each needs bubblewrap, Chromium, OpenSSL, kimina-client or a queue server.
      project("install"),
      project("neural"),
      project("mathlib"),
    ],
  },
});
