/** `stp eval`: pass@k of one checkpoint. */
import { readDataset } from "../data/statements.js";
import { evaluate } from "../eval/evaluate.js";
import { withPolicy } from "../policy/open-policy.js";
import { ProgressDisplay } from "../report/progress.js";
import { evaluationText } from "../report/status.js";
import type { RunEvent } from "../selfplay/events.js";
import { withVerifier } from "../verify/open-verifier.js";
import { commandWithSettings, configOf } from "./options.js";
import { notify, print } from "./output.js";

export const evalCommand = commandWithSettings("eval", "measure pass@k of a checkpoint, by split", [
  "dataset",
  "header",
  "split",
  "checkpoint",
  "samples",
  "seed",
  "workers",
])
  .option("--json", "print one JSON array")
  .action(async ({ json }: { json?: boolean }) => {
    const config = await configOf(evalCommand);
    const statements = await readDataset(config.dataset, notify);
    const display = new ProgressDisplay(process.stderr);
    const emit = (event: RunEvent): void => display.show(event);
    const results = await withPolicy(config, notify, async (policy) => {
      await policy.load(config.policy.checkpoint);
      return withVerifier(config, notify, (verifier) =>
        evaluate(
          { config, policy, verifier, emit, signal: new AbortController().signal },
          statements,
          config.prove.samples,
        ),
      );
    }).finally(() => display.close());
    print(json ? JSON.stringify(results) : evaluationText(results));
  });
