/** The points of a run's cumulative pass rate. Each is a share of the statements that the run had then. */
import { plural } from "../core/format.js";
import type { Status } from "./status.js";

interface Point {
  kind: "start" | "finished" | "unfinished" | "grown";
  label: string;
  /** Generated so far. */
  proofs: number;
  proved: number;
  rate: number;
  /** The statements that joined here. */
  added?: number;
}

export function curveOf(run: Status & { unfinished?: { proofs: number } }): Point[] {
  const { iterations, unfinished } = run;
  const current = { ...run, iteration: iterations.length, proofs: unfinished?.proofs ?? 0 };
  const points: Point[] = [];
  let before = { proofs: 0, own: 0 };
  for (const stage of [...iterations, current]) {
    const { iteration, proved, inherited = 0, statements, cumulativePassRate: rate } = stage;
    const added = run.added?.find((joining) => joining.iteration === iteration)?.statements;
    const atStart = before.own + inherited;
    const start = { proofs: before.proofs, proved: atStart, rate: atStart && atStart / statements! };
    if (added) points.push({ ...start, kind: "grown", label: `${plural(added, "statement")} added`, added });
    else if (iteration === 0) points.push({ ...start, kind: "start", label: "start" });
    before = { proofs: before.proofs + stage.proofs, own: proved - inherited };
    const end = { proofs: before.proofs, proved, rate };
    if (stage !== current) points.push({ ...end, kind: "finished", label: `iteration ${iteration}` });
    else if (stage.proofs > 0)
      points.push({ ...end, kind: "unfinished", label: `iteration ${iteration}, so far` });
  }
  return points;
}
