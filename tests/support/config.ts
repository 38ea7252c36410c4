import { assignmentsOf } from "../../src/config/load.js";
import { resolveConfig } from "../../src/selfplay/settings.js";

export const quiet = () => undefined;

/** A config from sections as they would stand in a file. */
export function configWith(sections = {}) {
  return resolveConfig(assignmentsOf(sections, "test"));
}
