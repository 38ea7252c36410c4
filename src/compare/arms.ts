/** The arms of a comparison: each a name, and the settings in which it differs. */
import { type Assignment, assignmentsOf, parseAssignment } from "../config/load.js";
import type { Config } from "../config/schema.js";
import { InputError } from "../core/errors.js";

export interface Arm {
  name: string;
  settings: Assignment[];
}

/** The paper's baseline. */
export const BASELINE = "expert-iteration";
const NO_CONJECTURES = "no-conjectures";

/** The arm that the others are measured against. */
export function controlAmong(names: readonly string[]): string | undefined {
  return [NO_CONJECTURES, BASELINE].find((name) => names.includes(name)) ?? names[0];
}

const BUILT_IN = new Map<string, Pick<Config["run"], "method" | "preset">>([
  ["default", { method: "stp", preset: "default" }],
  ["paper", { method: "stp", preset: "paper" }],
  [BASELINE, { method: "expert-iteration", preset: "paper" }],
  ["sampling", { method: "sampling", preset: "paper" }],
  [NO_CONJECTURES, { method: "no-conjectures", preset: "default" }],
]);

/** With one of these to itself, an arm would be measured on other terms. */
const SHARED =
  /^(run\.(seed|iterations|budget|hours)|dataset\.(files|header|split|classes)|eval\.(files|split|samples))$/;

/** It becomes part of a folder's name. */
const NAME = /^[a-z\d][\w.-]{0,39}$/i;

const QUOTED = String.raw`"(?:\\.|[^"\\])*"|'[^']*'`;
/** Up to a comma that is outside TOML's strings and lists. */
const ITEM = new RegExp(String.raw`(?:${QUOTED}|\[(?:${QUOTED}|[^\]"'])*\]|[^,])+`, "gs");

function builtIn(name: string, origin: string): Assignment[] {
  const run = BUILT_IN.get(name);
  if (run) return assignmentsOf({ run }, origin);
  const names = [...BUILT_IN.keys()].join(", ");
  throw new InputError(`${origin}: "${name}" is no built-in arm (${names}); one's own is NAME:key=value`);
}

function ownSetting(item: string, origin: string): Assignment {
  if (!/^[^=]+=/.test(item)) throw new InputError(`${origin}: expected key=value, and not "${item}"`);
  const assignment = { ...parseAssignment(item), origin };
  if (SHARED.test(assignment.key))
    throw new InputError(`${origin}: ${assignment.key} is the same for all arms, so give it outside --arm`);
  return assignment;
}

/** A built-in name, or `NAME:[BUILT-IN,]key=value,…`. */
function parseArm(spec: string): Arm {
  const [, name = "", list] = /^([^:]*)(?::(.*))?$/s.exec(spec)!;
  const origin = `--arm ${name}`;
  if (list === undefined) return { name, settings: builtIn(name, origin) };
  if (!NAME.test(name))
    throw new InputError(
      `${origin}: a name is a letter or digit, and up to 39 more of these, ".", "-" or "_"`,
    );
  if (BUILT_IN.has(name.toLowerCase()))
    throw new InputError(`${origin}: that name is built in; to change the arm, say NAME:${name},key=value`);
  const items = (list.match(ITEM) ?? []).map((item) => item.trim());
  if (items.length === 0) throw new InputError(`${origin}: expected key=value after the colon`);
  const base = items[0]!.includes("=") ? "default" : items.shift()!;
  return { name, settings: [...builtIn(base, origin), ...items.map((item) => ownSetting(item, origin))] };
}

/** Without any, all the built-in ones. */
export function parseArms(specs: readonly string[] = [...BUILT_IN.keys()]): Arm[] {
  const arms = specs.map(parseArm);
  // Some file systems ignore case.
  const names = arms.map(({ name }) => name.toLowerCase());
  const repeated = arms.find((_, index) => names.indexOf(names[index]!) < index);
  if (repeated) throw new InputError(`--arm ${repeated.name}: two arms have that name`);
  return arms;
}
