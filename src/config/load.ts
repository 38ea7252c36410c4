/** Settings from a TOML file, `--set` and flags, each layer over the one before. */
import { dirname, resolve } from "node:path";
import { parse } from "smol-toml";
import type { z } from "zod";
import { InputError } from "../core/errors.js";
import { readToml } from "../core/text-file.js";
import { type Config, configSchema } from "./schema.js";
import { type Setting, settingsOf, type Table, tableAt } from "./settings.js";

/** One value for a setting, and where the user gave it. */
export interface Assignment {
  key: string;
  value: unknown;
  origin: string;
  /** Where a relative path starts; by default, the working folder. */
  folder?: string;
  /** Whether the user has already been told if it is not used. */
  isReviewed?: boolean;
}

function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const KEYS = new Set(settingsOf(configSchema).map(({ section, name }) => `${section}.${name}`));

export function assignmentsOf(sections: object, origin: string, folder?: string): Assignment[] {
  const flatten = (key: string, value: unknown): Assignment[] =>
    isTable(value) && !KEYS.has(key)
      ? Object.entries(value).flatMap(([name, inner]) => flatten(`${key}.${name}`, inner))
      : [{ key, value, origin, folder }];
  return Object.entries(sections).flatMap(([section, values]) => flatten(section, values));
}

export async function readConfigFile(path: string): Promise<Assignment[]> {
  return assignmentsOf(await readToml(path), path, dirname(path));
}

/** A value as TOML reads it, or else as plain text, so that words and paths need no quotes. */
export function parseValue(text: string): unknown {
  try {
    return parse(`value = ${text}`).value;
  } catch {
    return text;
  }
}

export function parseAssignment(text: string): Assignment {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined || value === undefined) throw new InputError(`--set ${text}: expected key=value`);
  return { key: key.trim(), value: parseValue(value.trim()), origin: "--set" };
}

function settingFor(settings: readonly Setting[], { key, origin }: Assignment): Setting {
  const setting = settings.find(({ section, name }) => key === `${section}.${name}`);
  if (setting) return setting;
  const near = settings.filter(({ section, name }) => `${key}.`.startsWith(`${section}.`) || key === name);
  const hint =
    near.length > 0
      ? `try ${near.map(({ section, name }) => `${section}.${name}`).join(", ")}`
      : "`stp init` lists them";
  throw new InputError(`${origin}: there is no setting ${key}; ${hint}`);
}

function normalise(setting: Setting, { value, folder = "." }: Assignment): unknown {
  const locate = (item: unknown): unknown =>
    setting.isPath && typeof item === "string" && !["", ...setting.names].includes(item)
      ? resolve(folder, item)
      : item;
  return setting.isList && value !== undefined ? [value].flat().map(locate) : locate(value);
}

/** `settings` are those of `schema`. */
export function parseConfig(
  schema: z.ZodType<Config>,
  settings: readonly Setting[],
  assignments: readonly Assignment[],
): Config {
  const sections: Table = {};
  for (const assignment of assignments) {
    const setting = settingFor(settings, assignment);
    tableAt(sections, setting.section)[setting.name] = normalise(setting, assignment);
  }
  const parsed = schema.safeParse(sections);
  if (parsed.success) return parsed.data;
  const { path, message } = parsed.error.issues[0]!;
  const key = path.filter((part) => typeof part === "string").join(".");
  const { origin, value } = assignments.findLast((assignment) => assignment.key === key)!;
  // A slip there may be a secret, which no log should hold.
  const shown = /\.(url|keyVariable)$/.test(key) ? "" : ` = ${JSON.stringify(value)}`;
  throw new InputError(`${origin}: ${key}${shown}: ${message}`);
}
