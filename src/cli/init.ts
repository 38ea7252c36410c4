/** `stp init`: a config file with every setting explained. */
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { configTemplate } from "../config/settings.js";
import { InputError } from "../core/errors.js";
import { isPublishedMethod, SETTINGS } from "../selfplay/settings.js";
import { commandWithSettings, configOf } from "./options.js";
import { print } from "./output.js";

export const initCommand = commandWithSettings("init", "write a commented config file")
  .argument("[file]", "where to write it", "stp.toml")
  .action(async (file: string) => {
    const config = await configOf(initCommand);
    if (existsSync(file)) throw new InputError(`${file}: already exists`);
    // Commented out, a scheduling addition that such a method was given would be off again.
    const settings = SETTINGS.map((setting) =>
      setting.section === "additions" && isPublishedMethod(config.run)
        ? { ...setting, default: false }
        : setting,
    );
    await writeFile(file, configTemplate(settings, config), { flag: "wx" });
    print(`Wrote ${file}. Use it with: stp run --config ${file} --run runs/first`);
  });
