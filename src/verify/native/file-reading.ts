/** The checker's replies as it reads a file, in the order of lean-project/StpChecker/SourceFile.lean. */
import type { FileReading, TheoremInFile } from "../../core/verifier.js";
import type { CheckerReply } from "./checker-process.js";

/** A proof that does not pass is taken out of `proved`. Nothing is returned if one ended the process. */
export async function readTheorems(
  next: () => Promise<CheckerReply>,
  proved: Set<number>,
): Promise<FileReading | undefined> {
  const theorems: TheoremInFile[] = [];
  for (;;) {
    const { verdict, message, lines = [], meanings } = await next();
    if (lines.length === 0)
      return { verdict: verdict === "ok" || verdict === "error" ? verdict : "bad-header", message, theorems };
    const proof = lines.some((line) => proved.has(line)) ? await next() : undefined;
    if (proof?.verdict === "error") return { verdict: "error", message: proof.message, theorems };
    const isProved = proof?.verdict === "ok";
    for (const [index, line] of lines.entries()) {
      if (!isProved) proved.delete(line);
      const statement = verdict === "ok" ? { meaning: meanings?.[index] ?? undefined } : { error: message };
      theorems.push({ line, ...statement, isProved });
    }
    if (proof?.last) return undefined;
  }
}
