/** Values drawn at random hardly ever meet an equation, so one variable of each is solved for. */
import type { Compiled } from "./compile.js";
import { type Field, FLOATS } from "./fields.js";

/** The index of an equation, and the slot of the variable that it determines. */
export interface Unknown {
  equation: number;
  slot: number;
}

/** Each one takes four times the work, since all before it are solved anew at each probe. */
const MOST_UNKNOWNS = 4;
/** Over 7, so that they are unlikely to be a pole. */
const PROBES = [3, 11, 26];

type Three<T> = [T, T, T];

/** Of a linear function, or a quotient of two such as `1 / (x + 2) - 3`. Three points fix it, by their cross-ratio. */
function rootOf<T>(
  { subtract, multiply, divide, compare }: Field<T>,
  [x, y, z]: Three<T>,
  [atX, atY, atZ]: Three<T>,
): T {
  const first = multiply(subtract(atY, atZ), subtract(y, x));
  const second = multiply(subtract(atY, atX), subtract(y, z));
  // On a line the two cancel, and to leave them out spares floats their rounding.
  const isLine = compare(first, second) === 0;
  const [a, b] = isLine ? [atX, atZ] : [multiply(atX, first), multiply(atZ, second)];
  return divide(subtract(multiply(x, b), multiply(z, a)), subtract(b, a));
}

/** Sets the unknowns in `values`. `equations` are zero where they hold. */
export function solve<T>(
  field: Field<T>,
  equations: readonly Compiled<T>[],
  unknowns: readonly Unknown[],
  values: T[],
  count = unknowns.length,
): void {
  if (count === 0) return;
  const { equation, slot } = unknowns[count - 1]!;
  const set = (value: T): void => {
    values[slot] = value;
    solve(field, equations, unknowns, values, count - 1);
  };
  const probes = PROBES.map((probe) => field.of(probe, 7));
  const results = probes.map((probe) => {
    set(probe);
    return equations[equation]!(values);
  });
  set(rootOf(field, probes as Three<T>, results as Three<T>));
}

/** For each equation in turn, the last of `slots` for which `solve` meets it from values that have nothing special. */
export function chooseUnknowns(
  equations: readonly Compiled<number>[],
  slots: readonly number[],
  variables: number,
): Unknown[] {
  const unknowns: Unknown[] = [];
  for (const equation of equations.keys()) {
    const slot = slots.findLast((candidate) => {
      if (unknowns.some((earlier) => earlier.slot === candidate)) return false;
      const values = Array.from({ length: variables }, (_, at) =>
        slots.includes(at) ? Math.log(at + 3.5) : at + 2,
      );
      const all = [...unknowns, { equation, slot: candidate }];
      solve(FLOATS, equations, all, values);
      return all.every((one) => Math.abs(equations[one.equation]!(values)) < 1e-8);
    });
    if (slot !== undefined && unknowns.push({ equation, slot }) === MOST_UNKNOWNS) break;
  }
  return unknowns;
}
