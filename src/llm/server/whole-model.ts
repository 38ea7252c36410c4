/** A server that is started on a checkpoint needs a whole model, and a LoRA checkpoint is only an adapter. */
import { existsSync } from "node:fs";
import { join } from "node:path";

/** Where an adapter's checkpoint holds the base model with the adapter merged into it. */
export function mergedFolder(checkpoint: string): string {
  return join(checkpoint, "merged");
}

export function isAdapter(checkpoint: string): boolean {
  return existsSync(join(checkpoint, "adapter_config.json"));
}

/** As with vLLM's `--lora-modules`, SGLang's `--lora-paths` and llama.cpp's `--lora`. */
export function takesAdapter(command: readonly string[]): boolean {
  return command.some((word) => word.includes("--lora"));
}
