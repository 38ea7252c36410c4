/** One search in its folder, with its control if that is asked for. */
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { DEFAULT_TOKEN_BUDGET } from "../config/evolve-settings.js";
import type { Config } from "../config/schema.js";
import { closing } from "../core/closing.js";
import { digestOf } from "../core/digest.js";
import { InputError } from "../core/errors.js";
import type { Notify } from "../core/notify.js";
import type { Account, Caps, Totals } from "../llm/ledger/account.js";
import type { CostUnit } from "../llm/ledger/cost.js";
import { Ledger } from "../llm/ledger/ledger.js";
import { baAuc, type Point } from "./ba-auc.js";
import type { Progress, SearchContext } from "./context.js";
import { openSearchModels, type SearchModels } from "./models.js";
import { frugal, search, weakOnly } from "./search.js";
import type { Candidate, Task } from "./task.js";

export interface Job {
  config: Config;
  task: Task<unknown>;
  folder: string;
  hasControl: boolean;
  signal: AbortSignal;
  notify: Notify;
  /** Called once the folder exists. */
  announce: () => void;
  onProgress: (arm: string, progress: Progress<unknown>) => void;
}

export interface ArmResult extends Totals {
  bestScore: number;
  baAuc: number;
  curve: Point[];
  /** Of the best solution. None for a statement that was not proved. */
  files: string[];
}

export interface Result extends ArmResult, Required<Caps> {
  unit: CostUnit;
  folder: string;
  control: ArmResult | null;
}

const ARMS = {
  search: { method: frugal, subfolder: "" },
  control: { method: weakOnly, subfolder: "control" },
};

function capsOf({ evolve: { unit, budget, maxCalls } }: Config): Required<Caps> {
  if (unit === "money" && budget === undefined) throw new InputError("a search in money needs --budget");
  return { budget: budget ?? DEFAULT_TOKEN_BUDGET, maxCalls };
}

/** All that would change a reply, a cost or the path. Addresses may change, and caps may rise. */
function identityOf({ evolve, run }: Config, task: Task<unknown>): object {
  const { unit, coldStart, strategies, attempts, strong, weak, program } = evolve;
  const fixed = (model: object): object =>
    Object.fromEntries(
      Object.entries(model).filter(([name]) => !["url", "keyVariable", "timeout"].includes(name)),
    );
  return {
    "run.seed": run.seed,
    evolve: { unit, coldStart, strategies, attempts, program, strong: fixed(strong), weak: fixed(weak) },
    // A proof is checked anew under another checker, so the first prompt says all that has to stay.
    ...(task.initial !== undefined && {
      "the task's digest": digestOf(task.digest, task.instructions).slice(0, 12),
    }),
  };
}

/** A replay is free of the caps, so under lower ones it would report gains that they could not have bought. */
function assertNotLowered(account: Account, folder: string, caps: Required<Caps>): void {
  const { cost, calls } = account.totals();
  if (cost > caps.budget || calls > caps.maxCalls)
    throw new InputError(
      `${folder}: has spent ${cost} in ${calls} calls already; raise the caps or name a new folder`,
    );
}

async function runArm(
  name: keyof typeof ARMS,
  job: Job,
  context: SearchContext<unknown>,
): Promise<ArmResult> {
  const { config, task, notify } = job;
  const folder = join(job.folder, ARMS[name].subfolder);
  let saved: Candidate<unknown> | undefined;
  const save = async (best?: Candidate<unknown>): Promise<void> => {
    if (best === undefined || best === saved) return;
    await mkdir(folder, { recursive: true });
    for (const [file, text] of Object.entries(task.files(best)))
      await writeFileAtomic(join(folder, file), text);
    saved = best;
  };
  const { best, bestScore, curve, ending } = await search(
    {
      ...context,
      async emit(progress) {
        await save(progress.best);
        job.onProgress(name, progress);
      },
    },
    ARMS[name].method,
  );
  await save(best);
  const totals = context.account.totals();
  if (ending === "context")
    notify(`Warning: the ${name} ended early, since its prompts no longer fit a model's context.`);
  if (totals.calls === 0) notify(`Warning: the budget is too small for one call of the ${name}.`);
  const { budget } = capsOf(config);
  if (totals.cost > budget)
    notify(`Warning: the ${name} is over its budget, since a server billed more tokens than it was allowed.`);
  const files = best ? Object.keys(task.files(best)).map((file) => join(folder, file)) : [];
  return { bestScore, baAuc: baAuc(curve, budget), ...totals, curve, files };
}

export async function evolve(job: Job): Promise<Result> {
  const { config, task, folder, hasControl, signal, notify } = job;
  const caps = capsOf(config);
  Ledger.assertUsable(folder);
  const runBoth = async (models: SearchModels, ledger: Ledger): Promise<Result> => {
    job.announce();
    const run = (name: keyof typeof ARMS): Promise<ArmResult> => {
      const account = ledger.account(name, caps);
      assertNotLowered(account, folder, caps);
      return runArm(name, job, { config, task, models, account, signal });
    };
    const own = await run("search");
    const control = hasControl ? await run("control") : null;
    const result = { ...own, unit: config.evolve.unit, ...caps, folder, control };
    await writeFileAtomic(join(folder, "result.json"), `${JSON.stringify(result)}\n`);
    return result;
  };
  return closing(await openSearchModels(config, signal), (models) =>
    closing(Ledger.open(folder, identityOf(config, task), notify), (ledger) => runBoth(models, ledger)),
  );
}
