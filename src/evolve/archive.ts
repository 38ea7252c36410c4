/** MAP-Elites on islands. Rounds start from the best candidate, so this supplies only the others that prompts show. */
import type { Random } from "../core/random.js";
import type { Scored } from "./task.js";

export const ISLANDS = 5;
const POPULATION = 40;
const ELITES = 100;
const BINS = 10;
const REFERENCES = 20;
const MIGRATION = { interval: 10, rate: 0.1 };
/** The shares of draws from the whole population, and of the elites that the other draws are among. */
const ANYWHERE = 0.1;
const TOP_SHARE = 0.1;

function byScore(one: Scored, other: Scored): number {
  return other.score - one.score;
}

function wordsOf(code: string): Set<string> {
  return new Set(code.match(/[\p{L}\p{N}_]+|\S/gu));
}

/** The Jaccard distance between their sets of words, from 0 to 1. */
export function distance(one: string, other: string): number {
  const [own, theirs] = [wordsOf(one), wordsOf(other)];
  const all = new Set([...own, ...theirs]).size;
  return all === 0 ? 0 : 1 - (own.size + theirs.size - all) / all;
}

/** Complexity doubles from bin to bin, from 64 characters. Diversity is the mean distance from the references. */
export function cellOf(code: string, references: readonly string[]): string {
  const bin = (value: number): number => Math.max(0, Math.min(BINS - 1, Math.floor(value)));
  const total = references.reduce((sum, reference) => sum + distance(code, reference), 0);
  return `${bin(Math.log2(code.length / 32))},${bin((BINS * total) / (references.length || 1))}`;
}

export class Archive {
  private readonly islands = Array.from({ length: ISLANDS }, () => new Map<string, Scored>());
  private readonly references: string[] = [];
  private elites: Scored[] = [];
  private rounds = 0;

  private get island(): Map<string, Scored> {
    return this.islands[this.rounds % ISLANDS]!;
  }

  /** To the current round's island. */
  add(candidate: Scored): void {
    this.place(this.island, cellOf(candidate.code, this.references), candidate);
    if (this.references.length < REFERENCES) this.references.push(candidate.code);
    this.elites = [...this.elites, candidate].sort(byScore).slice(0, ELITES);
  }

  /** Moves on to the next island. Now and then each sends its best to the one after it. */
  endRound(): void {
    if (++this.rounds % MIGRATION.interval !== 0) return;
    const migrants = this.islands.map((island) =>
      [...island]
        .sort(([, one], [, other]) => byScore(one, other))
        .slice(0, Math.ceil(island.size * MIGRATION.rate)),
    );
    for (const [from, group] of migrants.entries())
      for (const [cell, migrant] of group) this.place(this.islands[(from + 1) % ISLANDS]!, cell, migrant);
  }

  /** `exploration` is the chance of a draw from the current island. */
  draw(random: Random, exploration: number): Scored | undefined {
    const chance = random.next();
    const everyone = this.residents().flat();
    if (chance < exploration) return random.pick(this.island.size > 0 ? [...this.island.values()] : everyone);
    if (chance >= 1 - ANYWHERE) return random.pick(everyone);
    return random.pick(this.elites.slice(0, Math.ceil(this.elites.length * TOP_SHARE)));
  }

  /** By island. */
  residents(): Scored[][] {
    return this.islands.map((island) => [...island.values()]);
  }

  private place(island: Map<string, Scored>, cell: string, candidate: Scored): void {
    if (candidate.score > (island.get(cell)?.score ?? -Infinity)) island.set(cell, candidate);
    const places = this.islands.flatMap((home) =>
      [...home].map(([key, resident]) => ({ home, key, resident })),
    );
    for (const { home, key } of places
      .sort((one, other) => byScore(one.resident, other.resident))
      .slice(POPULATION))
      home.delete(key);
  }
}
