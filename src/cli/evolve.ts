/** `stp evolve`: improve a program or prove a statement, with a strong and a weak model under a budget. */
import { randomBytes } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { parseValue } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { cachePath } from "../core/paths.js";
import { evolve } from "../evolve/evolve.js";
import { withTask } from "../evolve/task-folder.js";
import { progressLine, resultText } from "../report/evolve-text.js";
import { resolveConfig } from "../selfplay/settings.js";
import { assignmentsGiven, commandWithSettings, defaultHeader } from "./options.js";
import { notify, print } from "./output.js";
import { runResumably } from "./resumable.js";

interface Options {
  run?: string;
  budget?: string;
  maxCalls?: string;
  control?: boolean;
  json?: boolean;
}

/** Elsewhere `--budget` counts samples. */
async function configWithCaps({ budget, maxCalls }: Options): Promise<Config> {
  const caps = [
    { key: "evolve.budget", text: budget, origin: "--budget" },
    { key: "evolve.maxCalls", text: maxCalls, origin: "--max-calls" },
  ].flatMap(({ text, ...cap }) => (text === undefined ? [] : [{ ...cap, value: parseValue(text) }]));
  const given = await assignmentsGiven(evolveCommand);
  return resolveConfig([
    ...given.filter(({ origin }) => !caps.some((cap) => cap.origin === origin)),
    ...caps,
  ]);
}

/** Under runs/, unless that would be inside the task's folder. */
function freshFolder(taskFolder: string): string {
  const task = existsSync(taskFolder) ? realpathSync(taskFolder) : taskFolder;
  const isInside = join(process.cwd(), "runs", sep).startsWith(join(task, sep));
  const name = `${basename(task)}-${new Date().toISOString().slice(0, 10)}-${randomBytes(4).toString("hex")}`;
  return isInside ? cachePath("runs", name) : join("runs", name);
}

export const evolveCommand = commandWithSettings(
  "evolve",
  "improve a program or prove a statement, with a strong and a weak model under a budget",
  ["seed"],
)
  .argument("<task>", "a folder with a task.toml")
  .option("--budget <cost>", "the most to spend, in evolve.unit (evolve.budget)")
  .option("--max-calls <n>", "the most calls to the models (evolve.maxCalls)")
  .option("--control", "then run the weak model alone, with the same budget and calls again")
  .option("--run <folder>", "the search's folder; the same command resumes (default: a new one under runs/)")
  .option("--json", "print one JSON object")
  .action(async (taskFolder: string, options: Options) => {
    const config = await configWithCaps(options);
    const header = await defaultHeader(config);
    const { run, control: hasControl = false, json } = options;
    const folder = run ?? freshFolder(taskFolder);
    const hint = run === undefined ? `To resume it, add --run ${folder}` : undefined;
    await runResumably(
      folder,
      config.run.hours,
      ({ signal }) =>
        withTask(taskFolder, { config, header, notify }, async (task) => {
          const announce = (): void =>
            hint === undefined ? undefined : notify(`The search is in ${folder}. ${hint}`);
          const result = await evolve({
            config,
            task,
            folder,
            hasControl,
            signal,
            notify,
            announce,
            onProgress: (arm, progress) => notify(`${arm}: ${progressLine(progress)}`),
          });
          print(json ? JSON.stringify(result) : resultText(result));
        }),
      hint,
    );
  });
