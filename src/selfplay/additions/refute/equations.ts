/** Values drawn at random hardly ever meet an equation, so one variable of each is solved for. */
import type { Compiled } from "../../../policy/builtin/syntax/compile.js";
import { type Field, FLOATS } from "../../../policy/builtin/syntax/fields.js";

/** The index of an equation, and the slot of the variable that it determines. */
export interface Unknown {
  equation: number;
  slot: number;
}

/** Each one takes four times the work, since all before it are solved anew at each probe. */
const MOST_UNKNOWNS = 4;
/** Over 7, so that they are unlikely to be a pole. */
const PROBES = [3, 11, 26];

/**
 * Sets the unknowns in `values`. `equations` are zero where they hold. The result is right if each is linear in its
 * unknown, or a quotient of two such, as `1 / (x + 2) - y` is: three probes fix that function, by its cross-ratio.
 */
export function solve<T>(
  field: Field<T>,
  equations: readonly Compiled<T>[],
  unknowns: readonly Unknown[],
  values: T[],
  count = unknowns.length,
): void {
  if (count === 0) return;
  const { equation, slot } = unknowns[count - 1]!;
  const { subtract, multiply, divide } = field;
  const set = (value: T): void => {
    values[slot] = value;
    solve(field, equations, unknowns, values, count - 1);
  };
  const [x, y, z] = PROBES.map((probe) => field.of(probe, 7)) as [T, T, T];
  const [atX, atY, atZ] = [x, y, z].map((probe) => {
    set(probe);
    return equations[equation]!(values);
  }) as [T, T, T];
  const a = multiply(multiply(atX, subtract(atY, atZ)), subtract(y, x));
  const b = multiply(multiply(atZ, subtract(atY, atX)), subtract(y, z));
  set(divide(subtract(multiply(x, b), multiply(z, a)), subtract(b, a)));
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
