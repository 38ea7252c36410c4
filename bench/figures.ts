/** Timing, and printing what was measured. */
import { print } from "../src/cli/output.js";

export async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

export function report(figure: string, value: string | number): void {
  print(`${figure.padEnd(52)} ${value}`);
}

export function times(ratio: number): string {
  return `${ratio.toFixed(2)}×`;
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / 2 ** 20)} MB`;
}
