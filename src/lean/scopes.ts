/** Namespaces and sections, in a list of commands. */
import { maskSource } from "./source.js";

export const OPENS_SCOPE = /^\s*(?:namespace|(?:noncomputable\s+)?section)\b/;
export const ENDS_SCOPE = /^\s*end\b/;

/** The commands whose scope is still open after the last, with those that opened the scopes. */
export function inScope(commands: readonly string[]): string[] {
  const scopes: string[][] = [[]];
  for (const command of commands) {
    const code = maskSource(command);
    if (OPENS_SCOPE.test(code)) scopes.push([]);
    if (ENDS_SCOPE.test(code) && scopes.length > 1) scopes.pop();
    else scopes.at(-1)!.push(command);
  }
  return scopes.flat();
}
