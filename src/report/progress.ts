/** Shows the loop's events on standard error: bars on a terminal, plain lines elsewhere. */
import { SingleBar } from "cli-progress";
import { percent, plural } from "../core/format.js";
import type { RunEvent } from "../sampling/events.js";
import type { IterationSummary } from "../store/iteration-summary.js";
import { printable } from "./printable.js";
import { setAsideText } from "./set-aside.js";
import { unreadCounts } from "./status.js";

const LOG_INTERVAL_MS = 30_000;

function iterationLine(summary: IterationSummary): string {
  const { iteration, proved, cumulativePassRate, samples, funnel, seconds } = summary;
  const conjectures = funnel.sampled > 0 ? `, ${funnel.rewarded} of ${funnel.kept} conjectures rewarded` : "";
  const cut = summary.idleTailsCut ? [`${plural(summary.idleTailsCut, "proof")} shortened`] : [];
  const cost = `${samples} samples in ${Math.round(seconds)} s`;
  return `iteration ${iteration}: ${proved} proved (${percent(cumulativePassRate)})${conjectures}, ${[cost, ...unreadCounts(summary.verdicts), ...cut].join(", ")}`;
}

export class ProgressDisplay {
  private bar?: SingleBar;
  private prefix = "";
  private loggedAt = 0;

  constructor(private readonly stream: NodeJS.WriteStream) {}

  show(event: RunEvent): void {
    switch (event.type) {
      case "iteration-started":
        this.prefix = `iteration ${event.iteration}: `;
        return;
      case "progress":
        return this.advance(this.prefix + event.task, event.done, event.total);
      case "set-aside":
        return this.log(`set aside ${event.id}: ${event.reason}`);
      case "set-aside-summary":
        return this.log(setAsideText(event.causes));
      case "refuted":
        return this.log(`refuted ${event.id}: it is false, and is not tried again`);
      case "warning":
        return this.log(`Warning: ${event.message}`);
      case "iteration-finished":
        this.prefix = "";
        return this.log(iterationLine(event.summary));
    }
  }

  close(): void {
    this.bar?.stop();
    this.bar = undefined;
  }

  private advance(label: string, done: number, total: number): void {
    if (done === 0) {
      this.close();
      this.loggedAt = Date.now();
      if (this.stream.isTTY) {
        const format = `${label} {bar} {value}/{total}, {eta_formatted} left`;
        const look = { format, barCompleteChar: "█", barIncompleteChar: "░", barsize: 24, etaBuffer: 200 };
        this.bar = new SingleBar({ stream: this.stream, clearOnComplete: true, linewrap: true, ...look });
        this.bar.start(total, 0);
      }
    }
    this.bar?.update(done);
    if (!this.stream.isTTY && Date.now() - this.loggedAt >= LOG_INTERVAL_MS) {
      this.loggedAt = Date.now();
      this.log(`${label} ${done}/${total}`);
    }
  }

  /** Later lines are indented, so that quoted text cannot pass for a line of ours. */
  private log(text: string): void {
    this.close();
    this.stream.write(`${printable(text).replaceAll("\n", "\n    ")}\n`);
  }
}
