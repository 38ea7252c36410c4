import { meaning, type Setting, toToml } from "../../src/config/settings.js";

/** The table of docs/settings.md. */
export function settingsTable(settings: readonly Setting[]): string {
  const rows = settings.map((setting) => {
    const shown = toToml(setting.default) && `\`${toToml(setting.default)}\``;
    return `| \`${setting.section}.${setting.name}\` | ${shown} | ${meaning(setting)} |`;
  });
  return ["| Setting | Default | Meaning |", "| --- | --- | --- |", ...rows].join("\n");
}
