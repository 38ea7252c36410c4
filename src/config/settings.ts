/** A schema as a flat list of settings, and the config file made from it. */
import { stringify } from "smol-toml";
import { z } from "zod";

export interface Setting {
  section: string;
  name: string;
  description: string;
  default?: unknown;
  choices?: string[];
  isList: boolean;
  isPath: boolean;
  /** Values that stand for themselves where any other is a path. */
  names: string[];
}

interface Property {
  type?: string;
  description: string;
  default?: unknown;
  enum?: string[];
  path?: boolean;
  names?: string[];
  items?: Property;
  properties?: Record<string, Property>;
}

/** A table's own settings come before the tables inside it, as TOML needs. */
function settingsIn(section: string, table: Property): Setting[] {
  const entries = Object.entries(table.properties ?? {});
  const own = entries
    .filter(([, property]) => !property.properties)
    .map(([name, property]) => ({
      section,
      name,
      description: property.description,
      default: property.default,
      choices: property.enum,
      isList: property.type === "array",
      isPath: (property.items ?? property).path === true,
      names: property.names ?? [],
    }));
  return [...own, ...entries.flatMap(([name, inner]) => settingsIn(`${section}.${name}`, inner))];
}

export function settingsOf(schema: z.ZodType): Setting[] {
  const sections = z.toJSONSchema(schema).properties as unknown as Record<string, Property>;
  return Object.entries(sections).flatMap(([section, table]) => settingsIn(section, table));
}

export type Table = Record<string, unknown>;

/** The table of a section such as `evolve.weak`. It is made if it is missing. */
export function tableAt(root: Table, section: string): Table {
  return section.split(".").reduce((table, name) => (table[name] ??= {}) as Table, root);
}

export function toToml(value: unknown): string {
  return value === undefined ? "" : stringify({ _: value }).slice("_ = ".length).trim();
}

export function meaning({ description, choices }: Setting): string {
  return choices && choices.length > 1 ? `${description} One of \`${choices.join("`, `")}\`.` : description;
}

/** A config file in which every setting is explained, and commented out if it has its default. */
export function configTemplate(settings: readonly Setting[], config: Table): string {
  const lines = settings.map((setting, index) => {
    const heading = setting.section === settings[index - 1]?.section ? "" : `\n[${setting.section}]\n`;
    const value = toToml(tableAt(config, setting.section)[setting.name]);
    const mark = value === toToml(setting.default) ? "# " : "";
    return `${heading}# ${meaning(setting)}\n${mark}${setting.name} = ${value}`.trimEnd();
  });
  return `# Settings for stp. Remove the # before a setting to change it.\n${lines.join("\n")}\n`;
}
