/** From shards to the next checkpoint. */

export interface TrainingJob {
  /** JSON Lines files of shard rows. */
  shards: readonly string[];
  /** The folder of the checkpoint to start from; without one, training starts from the base model. */
  checkpoint?: string;
  /** An empty folder for the new checkpoint. The caller renames it into place once training is done. */
  out: string;
  /** A folder that outlasts a stopped job, for the same job to resume from. */
  scratch: string;
  randomSeed: number;
  signal: AbortSignal;
}

export interface Trainer {
  train(job: TrainingJob): Promise<void>;
}
