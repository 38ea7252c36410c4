// Preloaded into stp. It logs each draw of the policy, and kills the process at the n-th write that matches KILL_AT.
import { appendFileSync } from "node:fs";
import files from "node:fs/promises";
import { syncBuiltinESMExports } from "node:module";
import Database from "better-sqlite3";
import { BuiltinPolicy } from "../../dist/policy/builtin/builtin-policy.js";

const pattern = new RegExp(process.env.KILL_AT ?? "^$");
let left = Number(process.env.KILL_COUNT);

function watch(owner, method, before) {
  const original = owner[method];
  owner[method] = function (...values) {
    before(this, ...values);
    return original.apply(this, values);
  };
}

function count(write) {
  if (pattern.test(write) && --left === 0) process.kill(process.pid, "SIGKILL");
}

watch(Object.getPrototypeOf(new Database().prepare("SELECT 1")), "run", ({ source }) => count(source));
for (const method of ["writeFile", "rename", "rm"])
  watch(files, method, (_, path) => count(`${method} ${path}`));
syncBuiltinESMExports();

for (const method of ["prove", "conjecture", "ease"])
  watch(BuiltinPolicy.prototype, method, (_, __, { randomSeed }) =>
    appendFileSync("draws.log", `${randomSeed}\n`),
  );
