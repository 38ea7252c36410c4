/** `stp evolve`: improve a program or prove a statement, with a strong and a weak model under a budget. */
import { randomBytes } from "node:crypto";
import { existsSync, realpathSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { cachePath } from "../core/paths.js";
import { evolve, type Job } from "../evolve/evolve.js";
import { withTask } from "../evolve/task-folder.js";
import { progressLine, resultText } from "../report/evolve-text.js";
import { commandWithSettings, configOf, defaultHeader } from "./options.js";
import { notify, print } from "./output.js";
import { runResumably } from "./resumable.js";

interface Options {
  run?: string;
  control?: boolean;
  json?: boolean;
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
  ["evolve:budget", "evolve:max-calls", "seed"],
)
  .argument("<task>", "a folder with a task.toml")
  .option("--control", "then run the weak model alone, with the same budget and calls again")
  .option("--run <folder>", "the search's folder; the same command resumes (default: a new one under runs/)")
  .option("--json", "print one JSON object")
  .action(async (taskFolder: string, options: Options) => {
    const config = await configOf(evolveCommand);
    const header = await defaultHeader(config);
    const { run, control: hasControl = false, json } = options;
    const folder = run ?? freshFolder(taskFolder);
    const hint = run === undefined ? `To resume it, add --run ${folder}` : undefined;
    const job = { config, folder, hasControl, notify };
    await runResumably(
      folder,
      config.run.hours,
      ({ signal }) =>
        withTask(taskFolder, { config, header, notify }, async (task) => {
          const announce = (): void =>
            hint === undefined ? undefined : notify(`The search is in ${folder}. ${hint}`);
          const onProgress: Job["onProgress"] = (arm, step) => notify(`${arm}: ${progressLine(step)}`);
          const result = await evolve({ ...job, task, signal, announce, onProgress });
          print(json ? JSON.stringify(result) : resultText(result));
        }),
      hint,
    );
  });
