/** Real Lean for tests. */
import { onTestFinished } from "vitest";
import { packagePath } from "../../src/core/paths.js";
import type { Proof } from "../../src/core/theorem.js";
import type { Verifier } from "../../src/core/verifier.js";
import { nativeOptions } from "../../src/verify/local-workers.js";
import { type NativeOptions, NativeVerifier } from "../../src/verify/native/native-verifier.js";
import { openVerifier } from "../../src/verify/open-verifier.js";
import { configWith, quiet } from "./config.js";

export const REPL = process.env.LEAN_REPL ?? packagePath("tests/support/stand-in-repl/.lake/build/bin/repl");

/** A verifier with these `verify` settings, closed when the test ends. */
export async function openTestVerifier(verify = {}, lean = {}) {
  const verifier = await openVerifier(configWith({ verify: { workers: 1, ...verify }, lean }), quiet);
  onTestFinished(() => verifier.close());
  return verifier;
}

/** For tests that share it. The caller closes it. */
export async function nativeWithout(without: NativeOptions["without"], verify = {}, lean = {}) {
  const options = await nativeOptions(configWith({ verify: { workers: 1, ...verify }, lean }), quiet);
  return new NativeVerifier({ ...options, without });
}

export async function openNativeWithout(...settings: Parameters<typeof nativeWithout>) {
  const verifier = await nativeWithout(...settings);
  onTestFinished(() => verifier.close());
  return verifier;
}

export function check(verifier: Verifier, header: string, statement: string, ...proofs: (string | Proof)[]) {
  const samples = proofs.map((proof) => (typeof proof === "string" ? { proof } : proof));
  return verifier.verify({ header, statement }, samples);
}

export async function verdictsOf(...request: Parameters<typeof check>) {
  return (await check(...request)).map(({ verdict }) => verdict);
}

/** Tactics that misbehave on demand. A header is trusted, so it may run code. */
export const UNRULY_HEADER = `import Lean
open Lean Elab Tactic
elab "quit" : tactic => (IO.Process.forceExit 0 : IO Unit)
elab "spin" : tactic => do
  while (← IO.monoMsNow) > 0 do pure ()
elab "overflow" : tactic => do
  logInfo m!"{(Level.ofNat (4000000000 + (← getGoals).length)).depth}"
elab "hoard" : tactic => do
  let mut held := #[]
  for step in [0:40] do
    held := held.push (Array.replicate 4000000 step)
    IO.sleep 10
  logInfo m!"{held.size}"
elab "report" name:str : tactic => do throwError "{← IO.getEnv name.getString}"
elab "report_process" : tactic => do throwError "process {← IO.Process.getPID}."
elab "write" path:str : tactic => IO.FS.writeFile path.getString "written"
elab "read" path:str : tactic => do throwError "{← IO.FS.readFile path.getString}"
`;
