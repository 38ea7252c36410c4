/** A task as its folder declares it, in task.toml. */
import { join, resolve } from "node:path";
import { z } from "zod";
import type { Config } from "../config/schema.js";
import { InputError, RunError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import { readToml } from "../core/text-file.js";
import { checkAsRead, OwnFiles } from "../data/own-file.js";
import { MAX_TEXT_LENGTH, parseRow } from "../data/rows.js";
import { readStatements } from "../data/statements.js";
import { withVerifier } from "../verify/open-verifier.js";
import { leanTask } from "./lean-task.js";
import { programTask } from "./program/program-task.js";
import type { Task } from "./task.js";

const file = z.string().min(1);
const description = z.string().trim().min(1).max(MAX_TEXT_LENGTH);

const declaration = z.discriminatedUnion(
  "kind",
  [
    z.strictObject({ kind: z.literal("lean"), statement: file, description: description.optional() }),
    z.strictObject({ kind: z.literal("program"), initial: file, checker: file, description }),
  ],
  'expected "lean" or "program"',
);

/** `use` is called only with a task that can be scored, so that no call is paid for in vain. `header` is the default one. */
export async function withTask<T>(
  folder: string,
  { config, header, notify }: { config: Config; header: string; notify: Notify },
  use: (task: Task<unknown>) => Promise<T>,
): Promise<T> {
  const place = join(folder, "task.toml");
  const declared = parseRow({ place, fields: await readToml(place) }, declaration);
  if (declared.kind === "program") {
    const paths = { initial: resolve(folder, declared.initial), checker: resolve(folder, declared.checker) };
    return use(await programTask({ ...declared, ...paths }, config.evolve.program));
  }
  const path = resolve(folder, declared.statement);
  // A task is checked as a row is, with no options but those that it sets.
  const theorems = await readStatements([path], header, "");
  if (theorems.length !== 1)
    throw new InputError(`${path}: expected one theorem, and found ${theorems.length}`);
  return withVerifier(config, notify, async (verifier) => {
    const theorem = await new OwnFiles(verifier).confirm(theorems[0]!);
    const { verdict, message } = await checkAsRead(verifier, theorem);
    if (verdict !== "ok")
      throw new (verdict === "error" ? RunError : InputError)(`${path}: ${verdict}: ${message}`);
    return use(
      leanTask(
        config,
        verifier,
        { header: theorem.header, statement: theorem.statement },
        declared.description,
      ),
    );
  });
}
