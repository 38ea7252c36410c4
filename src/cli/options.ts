/** What every command shares: `--config`, `--set`, and flags that stand for settings. */
import { Command, InvalidArgumentError, Option } from "commander";
import { type Assignment, parseAssignment, parseValue, readConfigFile } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { readText } from "../core/text-file.js";
import { MAX_TEXT_LENGTH } from "../data/rows.js";
import { resolveConfig } from "../selfplay/settings.js";
import { reportUnused, unusedSettings } from "../selfplay/unused-settings.js";
import { notify } from "./output.js";

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function parsePort(given: string): number {
  if (/^\d+$/.test(given) && Number(given) <= 65_535) return Number(given);
  throw new InvalidArgumentError("A port is a whole number from 0 to 65535.");
}

/** A name before a colon is that of the one command whose flag it is. */
const SETTING_FLAGS = {
  dataset: { key: "dataset.files", value: "file", help: "a statement set; may be repeated" },
  header: { key: "dataset.header", value: "file", help: "the header of statements that have none" },
  split: { key: "dataset.split", value: "split", help: "one split, all or all-but-test" },
  checkpoint: { key: "policy.checkpoint", value: "file", help: "the folder of a checkpoint" },
  iterations: { key: "run.iterations", value: "n", help: "run until there are this many iterations" },
  budget: { key: "run.budget", value: "samples", help: "the proofs and conjectures that a run may generate" },
  samples: { key: "prove.samples", value: "k", help: "proofs to sample for each statement" },
  representatives: { key: "classes.representatives", value: "k", help: "the best k members of each class" },
  variants: { key: "restate.variants", value: "n", help: "the most variants of one statement" },
  method: { key: "run.method", value: "name", help: "stp, no-conjectures, expert-iteration or sampling" },
  preset: { key: "run.preset", value: "name", help: "default or paper" },
  seed: { key: "run.seed", value: "n", help: "the seed of every random draw" },
  workers: { key: "verify.workers", value: "n", help: "Lean processes" },
  hours: { key: "run.hours", value: "h", help: "stop after this long, ready to resume" },
  "evolve:budget": { key: "evolve.budget", value: "cost", help: "the most to spend, in evolve.unit" },
  "evolve:max-calls": { key: "evolve.maxCalls", value: "n", help: "the most calls to the models" },
  "formalize:max-calls": { key: "formalize.maxCalls", value: "n", help: "the calls for each problem" },
  timeout: { key: "verify.timeout", value: "seconds", help: "the time limit of one proof" },
};

type SettingFlag = keyof typeof SETTING_FLAGS;

const settingOf = new Map<Option, { key: string; value: string }>();

export function commandWithSettings(name: string, description: string, flags: SettingFlag[] = []): Command {
  const command = new Command(name).description(description);
  for (const flag of flags) {
    const { key, value, help } = SETTING_FLAGS[flag];
    const option = new Option(`--${flag.split(":").at(-1)} <${value}>`, `${help} (${key})`);
    settingOf.set(option, SETTING_FLAGS[flag]);
    command.addOption(flag === "dataset" ? option.argParser(collect) : option);
  }
  return command
    .option("--config <file>", "a TOML file of settings")
    .option("--set <key=value>", "one setting; may be repeated", collect)
    .option("--unset <key>", "give a setting its default again; may be repeated", collect);
}

export async function assignmentsGiven(command: Command): Promise<Assignment[]> {
  const options = command.opts<{ config?: string; set?: string[]; unset?: string[] }>();
  const flags = command.options.flatMap((option) => {
    const [setting, given] = [
      settingOf.get(option),
      command.getOptionValue(option.attributeName()) as string | undefined,
    ];
    if (!setting || given === undefined) return [];
    const value = ["file", "split"].includes(setting.value) ? given : parseValue(given);
    return { key: setting.key, value, origin: option.long! };
  });
  const file = options.config === undefined ? [] : await readConfigFile(options.config);
  const unset = (options.unset ?? []).map((key) => ({ key, value: undefined, origin: "--unset" }));
  return [...file, ...unset, ...(options.set ?? []).map(parseAssignment), ...flags];
}

export async function configOf(command: Command): Promise<Config> {
  return resolveConfig(await assignmentsGiven(command));
}

/** For a command that uses only these sections, and may share its file with others. */
export async function reportUnusedIn(command: Command, sections: readonly string[]): Promise<void> {
  const given = await assignmentsGiven(command);
  const own = given.filter(({ key }) => sections.some((section) => key.startsWith(`${section}.`)));
  reportUnused(unusedSettings(resolveConfig(given), own), notify);
}

export async function defaultHeader({ dataset }: Config): Promise<string> {
  return dataset.header === undefined ? "" : readText(dataset.header, MAX_TEXT_LENGTH);
}
