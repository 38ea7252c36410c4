/** The checks of `stp doctor` that need the policy: its samples, its tokens, and the hand-over of a checkpoint. */
import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { resolve } from "node:path";
import type { Config } from "../../config/schema.js";
import { untilAborted } from "../../core/abort.js";
import type { Policy } from "../../core/policy.js";
import { readDataset } from "../../data/statements.js";
import { errorText } from "../../lean/error-messages.js";
import { estimateDuration } from "../../sampling/estimate-duration.js";
import type { RunEvent } from "../../sampling/events.js";
import { commonest, diagnose, drawsOf, rawReply } from "../../sampling/unusable.js";
import type { LoggedSample } from "../../store/sample-table.js";
import { compareTokens } from "../../train/compare-tokens.js";
import { openLoopTrainer } from "../../train/open-trainer.js";
import { SHORT_AND_GREEDY, tryHandOver } from "../../train/try-hand-over.js";
import { warn } from "../output.js";
import { tryVerifier, uncached } from "./try-verifier.js";
import { holdingSignals, withPolicy } from "./with-policy.js";

function countsText(samples: readonly LoggedSample[]): string {
  const of = (kind: string): number => drawsOf(samples.filter(({ verdict }) => verdict === kind));
  const verdicts = `${of("proved")} proved, ${of("cut-off")} cut off, ${of("no-proof")} with no proof`;
  return `${samples.length} of ${drawsOf(samples)} samples are distinct; ${verdicts}`;
}

function exampleLines(samples: readonly LoggedSample[]): string[] {
  const refused = samples.filter(({ message }) => message);
  const [error, alike] = commonest(refused, ({ message }) => errorText(message!).split("\n")[0]) ?? [];
  const reply = `One reply:\n${rawReply(alike?.[0] ?? samples[0]!)}`;
  return alike ? [`The commonest error, in ${drawsOf(alike)}: ${error}`, reply] : [reply];
}

async function describeSamples(config: Config, policy: Policy, signal: AbortSignal): Promise<string> {
  const dataset = await readDataset(config.dataset);
  const emit = (event: RunEvent): void => void ("message" in event && warn(event.message));
  const { samples, samplingSeconds, checkingSeconds } = await tryVerifier(uncached(config), (verifier) =>
    estimateDuration({ config, policy, verifier, signal, emit }, dataset),
  );
  const diagnosis = diagnose(samples);
  if (diagnosis && diagnosis.share > config.run.maxUnusable)
    throw new Error(`${countsText(samples)}\n${diagnosis.text}`);
  const minutes = (seconds: number): string => `${(seconds / 60).toFixed(1)} min`;
  const { rounds } = config.repair;
  const pace =
    `At that pace the first iteration takes ${minutes(Math.max(samplingSeconds, checkingSeconds))} before training ` +
    `(sampling ${minutes(samplingSeconds)}, checking ${minutes(checkingSeconds)}), and later ones up to twice that` +
    (rounds > 0 ? `. That is without repairs, which make up to ${rounds + 1} times as many samples` : "");
  return [`${config.policy.kind}; ${countsText(samples)}`, pace, ...exampleLines(samples)].join("\n");
}

export function checkPolicy(config: Config): Promise<string> {
  return holdingSignals((signal) =>
    withPolicy(config, signal, (policy) => untilAborted(describeSamples(config, policy, signal), signal)),
  );
}

export async function checkTokens(config: Config): Promise<string | undefined> {
  const { kind, reload } = config.policy;
  if (kind !== "openai") return undefined;
  return holdingSignals((signal) => {
    const compare = async (): Promise<string> =>
      (await untilAborted(compareTokens(config, signal), signal)).join("\n");
    // Only then does the server depend on the policy's being open.
    return reload === "restart" ? withPolicy(config, signal, compare) : compare();
  });
}

export async function checkHandOver(config: Config): Promise<string | undefined> {
  const trainer = config.policy.kind === "builtin" ? undefined : openLoopTrainer(config);
  if (!trainer) return undefined;
  const brief = { ...config, policy: { ...config.policy, ...SHORT_AND_GREEDY } };
  return holdingSignals(async (signal) => {
    // Where runs lie: a server in a container does not see /tmp, and a checkpoint may not fit there.
    const folder = resolve(`.stp-doctor-${randomUUID()}`);
    try {
      return await withPolicy(brief, signal, (policy) =>
        tryHandOver({ config, policy, trainer, signal }, folder),
      );
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  });
}
