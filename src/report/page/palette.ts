/** Colours that read on both the light and the dark background. */

export const COLOURS = {
  blue: "#3b76e0",
  orange: "#e8873a",
  green: "#23a37a",
  purple: "#9468d9",
  red: "#dc5560",
  teal: "#35aec9",
  yellow: "#d6ad2e",
  pink: "#d96bb0",
  brown: "#9a7459",
  grey: "#9aa5b5",
};

export const AXIS_TEXT = "#778294";
export const GRID_LINE = "#8892a333";

export function runColour(run: number): string {
  const colours = Object.values(COLOURS);
  return colours[run % colours.length]!;
}
