/** The statements of one problem that may become parents, on islands. Rejected ones stay as stepping stones. */
import type { FormalizeSettings } from "../config/formalize-settings.js";
import type { Random } from "../core/random.js";
import type { Candidate } from "./candidates.js";
import { drawIndex, parentWeights, type ParentStats } from "./parents.js";

export interface Member extends ParentStats {
  candidate: Candidate;
}

const TOP_INSPIRATIONS = 2;
const OTHER_INSPIRATIONS = 4;

/** Among equals, the one that has been there longest is first. */
function ranked(members: readonly Member[]): Member[] {
  return members.toSorted((left, right) => right.score - left.score);
}

export class Archive {
  readonly islands: Member[][];

  constructor(private readonly settings: Pick<FormalizeSettings, "islands" | "capacity" | "migrationShare">) {
    this.islands = Array.from({ length: settings.islands }, () => []);
  }

  get size(): number {
    return this.islands.flat().length;
  }

  /** A child joins its parent's island, and a seed the smallest. */
  add(candidate: Candidate, island = this.bySize()[0]!): void {
    island.push({ candidate, score: candidate.label === "accepted" ? 2 : 1, uses: 0 });
    if (this.size > this.settings.capacity) this.evict();
  }

  /** It counts as a use. The archive must not be empty. */
  chooseParent(random: Random): { parent: Member; island: Member[] } {
    const island = random.pick(this.islands.filter((members) => members.length > 0))!;
    const parent = island[drawIndex(parentWeights(island), random)]!;
    parent.uses++;
    return { parent, island };
  }

  /** Nothing where the parent is alone. */
  chooseInspiration(parent: Member, island: readonly Member[], random: Random): Member | undefined {
    const others = ranked(island.filter((member) => member !== parent));
    const drawn = random.shuffled(others.slice(TOP_INSPIRATIONS)).slice(0, OTHER_INSPIRATIONS);
    return random.pick([...others.slice(0, TOP_INSPIRATIONS), ...drawn]);
  }

  /** All who leave are chosen before any arrives, so none moves twice. */
  migrate(random: Random): void {
    if (this.islands.length === 1) return;
    const moves = this.islands.flatMap((from) => {
      const [best] = ranked(from);
      const children = from.filter(({ candidate }) => candidate.origin !== "seed");
      // The margin keeps 0.1 × 30 from rounding up to 4.
      const count = Math.ceil(this.settings.migrationShare * children.length - 1e-9);
      const leaving = random.shuffled(children.filter((member) => member !== best)).slice(0, count);
      const elsewhere = this.islands.filter((island) => island !== from);
      return leaving.map((member) => ({ member, from, to: random.pick(elsewhere)! }));
    });
    for (const { member, from, to } of moves) to.push(...from.splice(from.indexOf(member), 1));
  }

  private bySize(): Member[][] {
    return this.islands.toSorted((left, right) => left.length - right.length);
  }

  /** From the largest island: the lowest score, then the most used, then the longest there. */
  private evict(): void {
    const island = this.bySize().at(-1)!;
    const [worst] = island.toSorted((left, right) => left.score - right.score || right.uses - left.uses);
    island.splice(island.indexOf(worst!), 1);
  }
}
