/** What long work tells its subscribers. */
import type { IterationSummary } from "../store/iteration-summary.js";
import type { SetAsideCause } from "../verify/set-aside-causes.js";

export type RunEvent =
  | { type: "iteration-started"; iteration: number }
  | { type: "progress"; task: string; done: number; total: number }
  | { type: "set-aside"; id: string; reason: string }
  | { type: "set-aside-summary"; causes: SetAsideCause[] }
  | { type: "refuted"; id: string }
  | { type: "warning"; message: string }
  | { type: "iteration-finished"; summary: IterationSummary };
