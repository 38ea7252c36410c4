/** Vectors that a model has made, so that none is asked for twice. */
import { digestOf } from "../core/digest.js";
import type { Embedder } from "../core/policy.js";
import type { Sql } from "../core/sqlite.js";

/** Statements in one call of the embedder, and so the most that a stopped run loses. */
const BATCH_SIZE = 64;

export class EmbeddingTable {
  constructor(private readonly sql: Sql) {}

  /** A run keeps one embedder throughout, so the statement alone is the key. */
  caching(embedder: Embedder): Embedder {
    return {
      embed: async (statements, signal) => {
        const missing = [...new Set(statements)].filter((statement) => this.find(statement) === undefined);
        for (let start = 0; start < missing.length; start += BATCH_SIZE) {
          const batch = missing.slice(start, start + BATCH_SIZE);
          const vectors = await embedder.embed(batch, signal);
          this.sql.atomically(() =>
            batch.forEach((statement, index) => this.add(statement, vectors[index]!)),
          );
        }
        return statements.map((statement) => this.find(statement)!);
      },
    };
  }

  private find(statement: string): Float32Array | undefined {
    const [vector] = this.sql.column<Buffer>(
      "SELECT vector FROM embeddings WHERE key = ?",
      digestOf(statement),
    );
    return vector && new Float32Array(Uint8Array.from(vector).buffer);
  }

  private add(statement: string, { buffer, byteOffset, byteLength }: Float32Array): void {
    const vector = Buffer.from(buffer, byteOffset, byteLength);
    this.sql.run("INSERT INTO embeddings VALUES (?, ?)", digestOf(statement), vector);
  }
}
