/** A server that the harness starts itself, once for each checkpoint. */
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { RunError } from "../../core/errors.js";
import { spawnChild, type Child } from "../../core/exit-with-parent.js";
import { fill } from "../templates.js";
import { type Endpoint, PassingFault, Rejection } from "./endpoint.js";
import { isAdapter, mergedFolder, takesAdapter } from "./whole-model.js";

const POLL_MS = 200;
const START_LIMIT_MS = 3_600_000;
const STOP_LIMIT_MS = 10_000;

function answers(endpoint: Endpoint): Promise<boolean> {
  return endpoint.send("models").then(
    () => true,
    (error: unknown) => {
      if (error instanceof PassingFault || error instanceof Rejection) return error instanceof Rejection;
      throw error;
    },
  );
}

export class ServerProcess {
  private process?: Child;

  constructor(
    private readonly command: readonly string[],
    private readonly endpoints: readonly Endpoint[],
  ) {}

  /** Returns what it filled in for `{checkpoint}`. */
  async restart(folder: string, signal?: AbortSignal): Promise<string> {
    const wantsWhole = isAdapter(folder) && !takesAdapter(this.command);
    const checkpoint = wantsWhole && existsSync(mergedFolder(folder)) ? mergedFolder(folder) : folder;
    const cause =
      wantsWhole && checkpoint === folder
        ? `; ${folder} is a LoRA adapter, with no whole model in merged/`
        : "";
    // The server's own children may hold its port a moment longer than it does.
    const freeBy = performance.now() + (this.process ? STOP_LIMIT_MS : 0);
    await this.stop();
    while ((await Promise.all(this.endpoints.map(answers))).includes(true)) {
      if (performance.now() >= freeBy)
        throw new RunError("another server answers at policy.url, with weights of its own; stop it first");
      await setTimeout(POLL_MS, 0, { signal });
    }
    this.process = spawnChild(
      this.command.map((word) => fill(word, { checkpoint })),
      "stderr",
    );
    const upBy = performance.now() + START_LIMIT_MS;
    while ((await Promise.all(this.endpoints.map(answers))).includes(false)) {
      const status = await Promise.race([this.process.status, setTimeout(POLL_MS, undefined, { signal })]);
      if (status !== undefined)
        throw new RunError(`policy.command ended with status ${status} before it served${cause}`);
      if (performance.now() > upBy)
        throw new RunError("policy.command has not served at policy.url for an hour");
    }
    return checkpoint;
  }

  async stop(): Promise<void> {
    await this.process?.stop();
  }
}
