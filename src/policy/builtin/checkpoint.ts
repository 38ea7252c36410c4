/** The built-in policy's checkpoint: a folder with a JSON file for core Lean, and perhaps one for Mathlib. */
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { InputError, messageOf } from "../../core/errors.js";
import { hintStateSchema } from "./inequalities/hint-model.js";
import { weightsSchema } from "./log-linear.js";
import { SLOT_KINDS } from "./prover/candidate.js";

const FILE_NAME = "model.json";
const MATHLIB_FILE_NAME = "mathlib.json";
const FORMAT = 1;

const editModelSchema = z.object({ edits: z.array(z.string()), weights: weightsSchema });

const templateSchema = z
  .object({
    parts: z.array(z.union([z.string(), z.int().nonnegative()])),
    slots: z.array(z.enum(SLOT_KINDS)),
    closes: z.boolean(),
    binds: z.array(z.string()),
    needs: z.array(z.string()),
  })
  .refine(
    ({ parts, slots }) => parts.every((part) => typeof part === "string" || part < slots.length),
    "a part names a slot that the template lacks",
  );

const checkpointSchema = z.object({
  format: z.literal(FORMAT),
  prover: z.object({
    templates: z.array(templateSchema),
    stepWeights: weightsSchema,
    slotWeights: z.record(z.string(), z.number()),
    lemmas: z.array(z.object({ name: z.string(), symbols: z.array(z.string()) })),
  }),
  conjecturer: editModelSchema,
  /** Missing until an easier conjecture has been rewarded. */
  easer: editModelSchema.optional(),
  /** Past prover rows, which every later training rehearses. */
  rehearsal: z.array(
    z.object({
      definitions: z.array(z.string()),
      statement: z.string(),
      proof: z.string(),
      weight: z.number(),
    }),
  ),
});

const mathlibSchema = checkpointSchema.extend({
  hints: hintStateSchema,
  inequalities: z.object({ conjecturer: editModelSchema, easer: editModelSchema }),
});

export type MathlibCheckpoint = z.infer<typeof mathlibSchema>;
export type Checkpoint = z.infer<typeof checkpointSchema>;
export type ProverState = Checkpoint["prover"];
export type ConjecturerState = Checkpoint["conjecturer"];
export type ProofExample = Checkpoint["rehearsal"][number];

export function blankCheckpoint(): Checkpoint {
  return {
    format: FORMAT,
    prover: { templates: [], stepWeights: {}, slotWeights: {}, lemmas: [] },
    conjecturer: { edits: [], weights: {} },
    rehearsal: [],
  };
}

/** Training on Mathlib's rows alone leaves the model for core Lean so. The other then answers under every header. */
export function isBlank({ prover }: Checkpoint): boolean {
  return prover.templates.length === 0;
}

async function readModel<T>(path: string, schema: z.ZodType<T>): Promise<T> {
  let content: unknown;
  try {
    content = JSON.parse(await readFile(path, "utf8"));
  } catch (error) {
    throw new InputError(`${path}: cannot read the built-in policy's checkpoint: ${messageOf(error)}`);
  }
  const parsed = schema.safeParse(content);
  if (parsed.success) return parsed.data;
  const issue = parsed.error.issues[0]!;
  throw new InputError(
    `${path}: not a built-in checkpoint of format ${FORMAT}: ${issue.path.join(".")}: ${issue.message}`,
  );
}

export function readCheckpoint(folder: string): Promise<Checkpoint> {
  return readModel(join(folder, FILE_NAME), checkpointSchema);
}

/** Without one, the model for core Lean answers under every header. */
export async function readMathlibCheckpoint(folder: string): Promise<MathlibCheckpoint | undefined> {
  const path = join(folder, MATHLIB_FILE_NAME);
  return existsSync(path) ? readModel(path, mathlibSchema) : undefined;
}

export async function writeCheckpoint(
  folder: string,
  core: Checkpoint,
  mathlib?: MathlibCheckpoint,
): Promise<void> {
  await writeFile(join(folder, FILE_NAME), `${JSON.stringify(core)}\n`);
  if (mathlib) await writeFile(join(folder, MATHLIB_FILE_NAME), `${JSON.stringify(mathlib)}\n`);
}
