/** The causes for which statements were set aside, as text. */
import type { SetAsideCause } from "../verify/set-aside-causes.js";
import { printable } from "./printable.js";

function causeText({ cause, count, commonest }: SetAsideCause): string {
  if (commonest.length === 0) return cause;
  const named = commonest.map(({ text, count }) => `${text.includes("`") ? text : `\`${text}\``} (${count})`);
  const others = commonest.reduce((left, detail) => left - detail.count, count);
  return `${cause}: ${printable(named.join(", "))}${others > 0 ? `, others (${others})` : ""}`;
}

export function setAsideText(causes: readonly SetAsideCause[]): string {
  const total = causes.reduce((sum, { count }) => sum + count, 0);
  const width = String(total).length + 2;
  const lines = causes.map((cause) => `${String(cause.count).padStart(width)}  ${causeText(cause)}`);
  return [`${total} set aside, by cause:`, ...lines].join("\n");
}
