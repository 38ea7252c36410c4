/** The C that Lake leaves beside each built module, and the part of it that tactics need. */
import { readFile } from "node:fs/promises";
import { digestOf } from "../core/digest.js";

export interface EmittedModule {
  path: string;
  digest: string;
  defines: string[];
  /** Other modules' symbols, and Lean's own. */
  needs: string[];
}

const DEFINITION = /^LEAN_EXPORT (?:const )?\w+\*? (\w+)/gm;
const DECLARATION = /^(?:extern \w+\*? (\w+)|\w+\*? (\w+)\(.*\));$/gm;
const INITIALIZER = /^(runtime_|meta_)?initialize_/;

/** Whatever works on goals calls these. Notation, instances and definitions do not. */
const TACTIC_FRAMEWORK = /^l_Lean_(Meta|MVarId|Elab_Tactic)_/;

function symbolsIn(text: string, pattern: RegExp): string[] {
  const names = new Set([...text.matchAll(pattern)].map((match) => match[1] ?? match[2]!));
  // A match keeps its whole file in memory, and a copy does not.
  return structuredClone([...names]);
}

export async function readEmittedModule(path: string): Promise<EmittedModule> {
  const text = await readFile(path, "utf8");
  return {
    path,
    digest: digestOf(text),
    defines: symbolsIn(text, DEFINITION),
    needs: symbolsIn(text, DECLARATION),
  };
}

export function initializerOf({ defines }: EmittedModule): string | undefined {
  return defines.findLast((symbol) => symbol.startsWith("initialize_"));
}

/** The modules that hold tactics and those whose code they call, which is far less than they import. */
export function neededByTactics(modules: readonly EmittedModule[]): EmittedModule[] {
  const owners = new Map(modules.flatMap((module) => module.defines.map((symbol) => [symbol, module])));
  const needed = new Set(
    modules.filter(({ needs }) => needs.some((symbol) => TACTIC_FRAMEWORK.test(symbol))),
  );
  for (const { needs } of needed) {
    for (const symbol of needs) {
      const owner = owners.get(symbol);
      if (owner && !INITIALIZER.test(symbol)) needed.add(owner);
    }
  }
  return modules.filter((module) => needed.has(module));
}

/**
 * A module's initializer calls those of its imports. Lean runs each import's itself, and interprets it if it
 * finds no symbol, so the ones that are left out become hidden functions that do nothing.
 */
export function missingInitializers(modules: readonly EmittedModule[]): string {
  const missing = new Set(modules.flatMap(({ needs }) => needs.filter((symbol) => INITIALIZER.test(symbol))));
  for (const { defines } of modules) defines.forEach((symbol) => missing.delete(symbol));
  const functions = [...missing].map(
    (symbol) =>
      `__attribute__((visibility("hidden"))) lean_object* ${symbol}(uint8_t builtin) { return lean_io_result_mk_ok(lean_box(0)); }`,
  );
  return ["#include <lean/lean.h>", ...functions, ""].join("\n");
}

const NATIVE_FUNCTION = /^(\w+)\*? (l_\w+|lean_\w+)\((.*)\);$/gm;
const WIDE_SCALAR = /\b(uint64_t|size_t|double|float)\b/g;
const CALL = /^v_\w+ = (\w+)\(/gm;

/**
 * Heartbeats are allocations, and the interpreter allocates for each wide scalar that it passes to one of Lean's own
 * functions or gets back. That can be nine tenths of what `nlinarith` counts in plain `lean`, so the code keeps a
 * tally, by which the checker knows when a proof may be over the limit there.
 */
export function withSparedHeartbeats(text: string): string {
  const boxes = new Map(
    [...text.matchAll(NATIVE_FUNCTION)].map(([, result, name, parameters]) => [
      name,
      `${result} ${parameters}`.match(WIDE_SCALAR)?.length ?? 0,
    ]),
  );
  const counted = text.replace(CALL, (call, name: string) =>
    boxes.get(name) ? `stp_spared_heartbeats += ${boxes.get(name)}; ${call}` : call,
  );
  return `#include <lean/lean.h>\nextern uint64_t stp_spared_heartbeats;\n${counted}`;
}
