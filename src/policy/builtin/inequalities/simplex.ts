/** The linear program behind `linarith`, in doubles: a wrong answer costs one sample, since Lean has the last word. */

const TOLERANCE = 1e-9;
/** A smaller pivot loses too many digits. */
const SMALLEST_PIVOT = 1e-7;
const PIVOTS_FOR_A_ROW = 12;

export interface Column {
  entries: Float64Array;
  cost: number;
}

function largest(entries: Float64Array): number {
  let size = 0;
  for (let row = 0; row < entries.length; row++) size = Math.max(size, Math.abs(entries[row]!));
  return size || 1;
}

/** Each row ends in its target and a tie-breaker, as most targets are 0. The last two are the costs of the two phases. */
class Tableau {
  readonly rows: Float64Array[] = [];
  /** The column that each row solves for; -1 while it has only its artificial variable. */
  readonly basis: number[];
  readonly width: number;
  readonly sizes: number[];

  constructor(columns: readonly Column[], target: Float64Array) {
    const width = (this.width = columns.length);
    const sizes = (this.sizes = columns.map(({ entries }) => largest(entries)));
    const [costs, shortfall] = [new Float64Array(width + 2), new Float64Array(width + 2)];
    const targetSize = largest(target);
    for (let place = 0; place < target.length; place++) {
      const row = new Float64Array(width + 2);
      const sign = target[place]! < 0 ? -1 : 1;
      for (let column = 0; column < width; column++)
        row[column] = (sign * columns[column]!.entries[place]!) / sizes[column]!;
      row[width] = Math.abs(target[place]!) / targetSize;
      row[width + 1] = 1 + ((place * Math.SQRT2) % 1);
      for (let column = 0; column <= width; column++) shortfall[column]! -= row[column]!;
      this.rows.push(row);
    }
    for (let column = 0; column < width; column++) costs[column] = columns[column]!.cost / sizes[column]!;
    this.basis = this.rows.map(() => -1);
    this.rows.push(costs, shortfall);
  }

  /** Pivots until no column lowers the objective. An artificial variable that `isFeasible` has at 0 stays there. */
  minimise(objective: Float64Array, isFeasible: boolean): void {
    const { width } = this;
    for (let pivots = 0; pivots < PIVOTS_FOR_A_ROW * this.rows.length; pivots++) {
      if (!isFeasible && -objective[width]! < TOLERANCE) return;
      let entering = 0;
      for (let column = 1; column < width; column++)
        if (objective[column]! < objective[entering]!) entering = column;
      if (width === 0 || objective[entering]! > -TOLERANCE) return;
      const leaving = this.leavingRow(entering, isFeasible);
      if (leaving < 0) objective[entering] = 0;
      else this.pivot(leaving, entering);
    }
  }

  private leavingRow(entering: number, isFeasible: boolean): number {
    let [best, bestRatio, bestTie] = [-1, Infinity, Infinity];
    for (let place = 0; place < this.basis.length; place++) {
      const row = this.rows[place]!;
      const entry = row[entering]!;
      if (isFeasible && this.basis[place]! < 0 && Math.abs(entry) > SMALLEST_PIVOT) return place;
      if (entry < SMALLEST_PIVOT) continue;
      const [ratio, tie] = [row[this.width]! / entry, row[this.width + 1]! / entry];
      if (ratio < bestRatio - 1e-12 || (ratio < bestRatio + 1e-12 && tie < bestTie))
        [best, bestRatio, bestTie] = [place, ratio, tie];
    }
    return best;
  }

  private pivot(place: number, entering: number): void {
    const pivot = this.rows[place]!;
    const entry = pivot[entering]!;
    const filled: number[] = [];
    for (let column = 0; column < pivot.length; column++) {
      if (Math.abs(pivot[column]!) < 1e-14) pivot[column] = 0;
      else filled.push(column);
      pivot[column]! /= entry;
    }
    for (const row of this.rows) {
      const factor = row[entering]!;
      if (row === pivot || factor === 0) continue;
      for (let index = 0; index < filled.length; index++)
        row[filled[index]!]! -= factor * pivot[filled[index]!]!;
    }
    this.basis[place] = entering;
  }
}

/**
 * The cheapest weights, none negative, with which the columns add up to the target. The columns that have a weight are
 * linearly independent, so none of them can be spared.
 */
export function cheapestCombination(columns: readonly Column[], target: Float64Array): number[] | undefined {
  const tableau = new Tableau(columns, target);
  const { rows, basis, width, sizes } = tableau;
  tableau.minimise(rows.at(-1)!, false);
  if (-rows.at(-1)![width]! > TOLERANCE) return undefined;
  tableau.minimise(rows.at(-2)!, true);
  const size = largest(target);
  const weights = columns.map(() => 0);
  const rest = target.slice();
  for (const [place, column] of basis.entries()) {
    if (column < 0 || rows[place]![width]! < 1e-11) continue;
    const weight = (weights[column] = (rows[place]![width]! * size) / sizes[column]!);
    for (let row = 0; row < rest.length; row++) rest[row]! -= weight * columns[column]!.entries[row]!;
  }
  return rest.every((entry) => Math.abs(entry) < 100 * TOLERANCE * size) ? weights : undefined;
}
