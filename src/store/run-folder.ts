/** The folder of one run: where its files are, and who may write to it. */
import { existsSync, statSync } from "node:fs";
import { cp, mkdir, rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { stringify } from "smol-toml";
import writeFileAtomic from "write-file-atomic";
import type { Config } from "../config/schema.js";
import { closing } from "../core/closing.js";
import { InputError } from "../core/errors.js";
import { type FileLock, lockFile } from "../core/file-lock.js";
import type { Access } from "../core/sqlite.js";
import { createFolder } from "../data/folders.js";
import type { DatasetStatement } from "../data/statements.js";
import { addDatasetRow } from "./dataset-rows.js";
import { withMovedPaths } from "./moved-paths.js";
import { type Facts, Store } from "./store.js";

const FIRST_CHECKPOINT = join("checkpoints", "initial");

function iterationName(iteration: number): string {
  return `iteration-${String(iteration).padStart(4, "0")}`;
}

function lockRun(file: string, path: string): FileLock {
  return lockFile(file, `${path}: another stp is running there`);
}

export class RunFolder {
  readonly store: Store;
  private readonly lock?: FileLock;

  constructor(
    readonly path: string,
    access: Access = "read",
  ) {
    if (!RunFolder.exists(path)) throw new InputError(`${path}: not a run folder (it has no run.db)`);
    if (access === "write") this.lock = lockRun(join(path, "run.lock"), path);
    try {
      this.store = new Store(join(path, "run.db"), access);
    } catch (error) {
      this.lock?.close();
      throw error;
    }
  }

  static exists(path: string): boolean {
    const file = join(path, "run.db");
    return existsSync(file) && statSync(file).size > 0;
  }

  /** `checkpoint` is copied in, so that a later stp, or a moved file, cannot change a run under way. */
  static async create(
    path: string,
    facts: Facts,
    dataset: readonly DatasetStatement[],
    checkpoint: string | undefined,
    fillStore?: (store: Store) => void,
  ): Promise<void> {
    const fill = async (staging: string): Promise<void> => {
      if (checkpoint !== undefined)
        await cp(checkpoint, join(staging, FIRST_CHECKPOINT), { recursive: true, dereference: true });
      await closing(new Store(join(staging, "run.db"), "write"), (store) =>
        store.atomically(() => {
          store.setFacts(facts);
          for (const row of dataset) addDatasetRow(store, row);
          fillStore?.(store);
        }),
      );
    };
    // Two processes that start at once would fill the same staging folder.
    const parent = dirname(resolve(path));
    const beside = join(parent, `.${basename(resolve(path))}.lock`);
    await mkdir(parent, { recursive: true });
    await closing(lockRun(beside, path), () =>
      createFolder(path, fill).finally(() => rm(beside, { force: true })),
    );
  }

  /** As of the latest `stp run`, with the paths that its files have now. */
  get config(): Config {
    const [config, folder] = [this.store.fact("config"), this.store.fact("folder")];
    return folder === undefined ? config : withMovedPaths(config, folder, resolve(this.path));
  }

  setConfig(config: Config): void {
    this.store.atomically(() => this.store.setFacts({ config, folder: resolve(this.path) }));
  }

  /** Whether it holds a copy of the checkpoint that it began with. */
  get hasFirstCheckpoint(): boolean {
    return existsSync(join(this.path, FIRST_CHECKPOINT));
  }

  get verdictCache(): string {
    return join(this.path, "verdicts.db");
  }

  /** Of an evaluation, statement by statement. */
  get results(): string {
    return join(this.path, "results.jsonl");
  }

  shards(iteration: number): string {
    return resolve(this.path, "shards", iterationName(iteration));
  }

  /** Where the checkpoint that is trained on this iteration's shards goes. */
  checkpoint(iteration: number): string {
    return resolve(this.path, "checkpoints", iterationName(iteration));
  }

  /** Of those that it has made or copied. The user may have deleted it. */
  get latestCheckpoint(): string | undefined {
    const trained = this.store.finishedIterations().findLast((summary) => summary.trained);
    if (trained) return this.checkpoint(trained.iteration);
    return this.hasFirstCheckpoint ? resolve(this.path, FIRST_CHECKPOINT) : undefined;
  }

  /** The checkpoint that this iteration samples from, unless that is the base model. */
  checkpointBefore(iteration: number): string | undefined {
    const trained = this.store
      .finishedIterations()
      .findLast((summary) => summary.trained && summary.iteration < iteration);
    if (trained) {
      const folder = this.checkpoint(trained.iteration);
      if (existsSync(folder)) return folder;
      throw new InputError(`${folder}: is gone; it was deleted, or pruned by keep.checkpoints`);
    }
    return this.hasFirstCheckpoint ? resolve(this.path, FIRST_CHECKPOINT) : this.config.policy.checkpoint;
  }

  /** Rewrites config.toml and metrics.jsonl, which only mirror the database. */
  writeMirrors(): void {
    const metrics = this.store.finishedIterations().map((summary) => `${JSON.stringify(summary)}\n`);
    writeFileAtomic.sync(join(this.path, "metrics.jsonl"), metrics.join(""));
    writeFileAtomic.sync(join(this.path, "config.toml"), stringify(this.store.fact("config")));
  }

  close(): void {
    this.store.close();
    this.lock?.close();
  }
}

export async function withRun<T>(
  path: string,
  use: (run: RunFolder) => Promise<T> | T,
  access?: Access,
): Promise<T> {
  return closing(new RunFolder(path, access), use);
}
