/** Seeded randomness. Every draw derives from a key that names its item, never from timing. */
import { hash } from "node:crypto";

export type RandomKey = readonly (string | number)[];

function digest(key: RandomKey): Buffer {
  return hash("sha256", JSON.stringify(key), "buffer");
}

/** A seed within 31 bits, the range that every inference server takes. */
export function deriveSeed(...key: RandomKey): number {
  return digest(key).readUInt32LE(0) >>> 1;
}

/** A stream of draws that is a function of its key alone. */
export class Random {
  private a: number;
  private b: number;
  private c: number;
  private counter: number;

  constructor(...key: RandomKey) {
    const bytes = digest(key);
    this.a = bytes.readInt32LE(0);
    this.b = bytes.readInt32LE(4);
    this.c = bytes.readInt32LE(8);
    this.counter = bytes.readInt32LE(12);
  }

  /** Uniform in [0, 1), by the SFC32 generator. */
  next(): number {
    const output = (this.a + this.b + this.counter) | 0;
    this.counter = (this.counter + 1) | 0;
    this.a = this.b ^ (this.b >>> 9);
    this.b = (this.c + (this.c << 3)) | 0;
    this.c = (((this.c << 21) | (this.c >>> 11)) + output) | 0;
    return (output >>> 0) / 2 ** 32;
  }

  /** A whole number in [0, bound). */
  below(bound: number): number {
    return Math.floor(this.next() * bound);
  }

  pick<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length)];
  }

  shuffled<T>(items: readonly T[]): T[] {
    const result = [...items];
    for (let last = result.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [result[last], result[other]] = [result[other]!, result[last]!];
    }
    return result;
  }
}
