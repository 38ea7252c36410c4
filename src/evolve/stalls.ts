/** What the search does about rounds in a row that bring no gain. */

const EXPLORATION = { usual: 0.2, stalled: 0.6, afterRounds: 2 };
const FIRST_ESCALATION = 32;

export class Stalls {
  private rounds = 0;
  private gap = FIRST_ESCALATION;
  private nextEscalation = FIRST_ESCALATION;

  /** The chance that a draw from the archive is from the current island. */
  get exploration(): number {
    return this.rounds >= EXPLORATION.afterRounds ? EXPLORATION.stalled : EXPLORATION.usual;
  }

  endRound(hasGained: boolean): void {
    this.rounds = hasGained ? 0 : this.rounds + 1;
    if (hasGained) this.gap = this.nextEscalation = FIRST_ESCALATION;
  }

  /** Whether this request for strategies is escalated. The wait for the next one doubles. */
  takeEscalation(): boolean {
    if (this.rounds < this.nextEscalation) return false;
    this.gap *= 2;
    this.nextEscalation = this.rounds + this.gap;
    return true;
  }
}
