/** Warns once, as the answers come in, where many statements or proofs fail for being written for an older Mathlib. */
import { listed } from "../core/errors.js";
import { declarationsOf, type Proof, type Theorem } from "../core/theorem.js";
import type { StatementCheck, Verdict, Verifier } from "../core/verifier.js";
import { OLDER_MATHLIB_HEADER, olderMathlibUse } from "../lean/older-mathlib.js";
import { VerifierWrapper } from "./verifier-wrapper.js";

/** Both must be reached, so that a stray case says nothing in a small file or in a long run. */
const MIN_COUNT = 5;
const MIN_SHARE = 0.01;

class Tally {
  private checked = 0;
  private old = 0;
  private readonly uses = new Map<string, number>();

  constructor(private readonly noun: string) {}

  add(use: string | undefined): void {
    this.checked++;
    if (use === undefined) return;
    this.old++;
    this.uses.set(use, (this.uses.get(use) ?? 0) + 1);
  }

  warning(): string | undefined {
    if (this.old < Math.max(MIN_COUNT, MIN_SHARE * this.checked)) return undefined;
    const commonest = [...this.uses].sort(([, a], [, b]) => b - a).map(([use]) => `\`${use}\``);
    return (
      `${this.old} of the ${this.checked} ${this.noun} checked so far fail on notation or names of an older ` +
      `Mathlib: ${listed(commonest, 3)}. The header ${OLDER_MATHLIB_HEADER} restores them. ` +
      "Give it as --header, or add it to your own."
    );
  }
}

/** The same verifier, with every answer unchanged. */
export function watchForOlderMathlib(inner: Verifier, warn: (message: string) => void): Verifier {
  const tallies = { statements: new Tally("statements"), proofs: new Tally("proofs") };
  let hasWarned = false;
  const count = (tally: Tally, header: string, answers: { text: () => string; message: string }[]): void => {
    if (hasWarned) return;
    for (const { text, message } of answers) tally.add(olderMathlibUse(header, text, message));
    const warning = tally.warning();
    if (warning === undefined) return;
    hasWarned = true;
    warn(warning);
  };
  return new (class extends VerifierWrapper {
    async verify(theorem: Theorem, proofs: readonly Proof[], signal?: AbortSignal): Promise<Verdict[]> {
      const verdicts = await inner.verify(theorem, proofs, signal);
      const answers = proofs.map((proof, index) => ({
        text: () => declarationsOf(theorem.statement, proof),
        message: verdicts[index]!.message,
      }));
      count(tallies.proofs, theorem.header, answers);
      return verdicts;
    }

    override async checkStatement(theorem: Theorem): Promise<StatementCheck> {
      const check = await inner.checkStatement(theorem);
      count(tallies.statements, theorem.header, [{ text: () => theorem.statement, message: check.message }]);
      return check;
    }
  })(inner);
}
