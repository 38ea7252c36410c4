/** Holds the checker to plain `lean`, whatever it shares between the proofs of a statement. */
import { join } from "node:path";
import { execa } from "execa";
import { expect } from "vitest";
import { openWorkspace } from "../../src/lean/workspace.js";
import { quiet } from "./config.js";
import { check, openNativeWithout } from "./lean.js";

export interface Group {
  statement: string;
  proofs: string[];
}

/**
 * Whether `lean` accepts each text after the header, with no error and no `sorry`. It goes on after an error and has
 * no time limit, so a text on which it is silent for `seconds` counts as refused.
 */
async function plainLeanAccepts(
  header: string,
  texts: string[],
  seconds: number,
  project?: string,
): Promise<boolean[]> {
  if (texts.length === 0) return [];
  const { toolchain, environment } = await openWorkspace(project, quiet);
  const apart = (text: string, index: number) =>
    texts.length === 1 ? text : `namespace Sample${index}\n${text}\nend Sample${index}`;
  const parts = [header, ...texts.map(apart)].map((part) => `${part}\n#print "read"`);
  const partOfLine = parts.flatMap((part, index) => part.split("\n").map(() => index - 1));
  // Proofs that never end would take all the threads, and hold up the messages of those before them.
  const isParallel = project === undefined || texts.length === 1;
  const lean = execa(
    join(toolchain.prefix, "bin", "lean"),
    ["--stdin", "--json", `-DElab.async=${isParallel}`, "-DautoImplicit=false", "-DmaxErrors=0"],
    { input: parts.join("\n"), env: environment, reject: false },
  );
  const [read, refused] = [new Set(), new Set()];
  let timer;
  for await (const line of lean) {
    clearTimeout(timer);
    timer = setTimeout(() => lean.kill("SIGKILL"), seconds * 1000);
    const { severity, pos, data } = JSON.parse(line);
    if (data === "read") read.add(partOfLine[pos.line - 1]);
    if (severity === "error" || /declaration uses .sorry/.test(data)) refused.add(partOfLine[pos.line - 1]);
  }
  clearTimeout(timer);
  expect(read.has(-1) && !refused.has(-1), "the header elaborates").toBe(true);
  // A text that never ends, or leaves a comment open, takes the later ones with it.
  const broken = texts.findIndex((_, index) => !read.has(index));
  if (broken < 0) return texts.map((_, index) => !refused.has(index));
  const later = await plainLeanAccepts(header, texts.slice(broken + 1), seconds, project);
  return [...texts.slice(0, broken).map((_, index) => !refused.has(index)), false, ...later];
}

/** Checks each group as a batch, in reverse and proof by proof. Returns the verdicts, which must be Lean's. */
export async function expectLeansVerdicts(header: string, groups: Group[], project?: string, timeout = 120) {
  const verifier = await openNativeWithout([], { timeout }, { project });
  const ask = async (statement: string, proofs: string[]) =>
    (await check(verifier, header, statement, ...proofs)).map(({ verdict }) => verdict);
  const rows = [];
  for (const { statement, proofs } of groups) {
    const batch = await ask(statement, proofs);
    const reversed = (await ask(statement, proofs.toReversed())).reverse();
    for (const [index, proof] of proofs.entries()) {
      const verdicts = [batch[index]!, reversed[index]!];
      if (!verdicts.includes("timeout")) verdicts.push(...(await ask(statement, [proof])));
      rows.push({ text: statement + proof, verdicts });
    }
  }
  // Plain `lean` has no time limit, and allows what our rules forbid.
  const decided = rows.filter(({ verdicts }) => !verdicts.includes("timeout") && verdicts[0] !== "forbidden");
  expect(decided.filter(({ verdicts }) => new Set(verdicts).size > 1)).toEqual([]);
  const accepted = await plainLeanAccepts(
    header,
    decided.map(({ text }) => text),
    timeout,
    project,
  );
  // A namespace adds heartbeats, so the last word is that of a file with the proof alone.
  for (const [index, { text, verdicts }] of decided.entries()) {
    const isProved = verdicts[0] === "proved";
    if (isProved !== accepted[index])
      expect(await plainLeanAccepts(header, [text], 10 * timeout, project), text).toEqual([isProved]);
  }
  return rows.map(({ verdicts }) => verdicts[0]!);
}

export function countOf(verdicts: string[], wanted: string) {
  return verdicts.filter((verdict) => verdict === wanted).length;
}
