/** Numbers, summed up and as people read them. */

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const ROUGH = new Intl.NumberFormat("en", { notation: "compact" });

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

export function count(value: number): string {
  return value.toLocaleString("en");
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function compact(value: number): string {
  return COMPACT.format(value);
}

/** In at most four characters. */
export function rough(value: number): string {
  return ROUGH.format(value);
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** A setting, so without trailing zeros. */
export function exactPercent(share: number): string {
  return `${Number((100 * share).toFixed(2))}%`;
}

export function duration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${seconds < 10 ? Number(seconds.toFixed(1)) : whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

export function weightText(weight: number): string {
  return String(Number(weight.toPrecision(3)));
}
