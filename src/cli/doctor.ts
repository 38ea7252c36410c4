/** `stp doctor`: tries each configured part once. */
import type { Config } from "../config/schema.js";
import { closing } from "../core/closing.js";
import { messageOf, RunError } from "../core/errors.js";
import type { Verifier } from "../core/verifier.js";
import { readDataset } from "../data/statements.js";
import { openSearchModels } from "../evolve/models.js";
import { ProgramSandbox } from "../evolve/program/sandbox.js";
import { openModels } from "../formalize/models.js";
import { errorText } from "../lean/error-messages.js";
import { openEmbedder, openPolicy } from "../policy/open-policy.js";
import { printable } from "../report/printable.js";
import { estimateDuration } from "../sampling/estimate-duration.js";
import type { RunEvent } from "../sampling/events.js";
import { commonest, diagnose, drawsOf, rawReply } from "../sampling/unusable.js";
import { resolveForSampling } from "../selfplay/settings.js";
import type { LoggedSample } from "../store/sample-table.js";
import { openLoopTrainer } from "../train/open-trainer.js";
import { withVerifier } from "../verify/open-verifier.js";
import { findSandbox } from "../verify/sandbox.js";
import { selfTest } from "../verify/self-test.js";
import { assignmentsGiven, commandWithSettings } from "./options.js";
import { notify, print, warn } from "./output.js";

const PART_WIDTH = 9;

function uncached(config: Config): Config {
  return { ...config, verify: { ...config.verify, cache: undefined } };
}

/** A queue counts only the workers that it has, and fails where a run would wait for one. */
async function tryVerifier<T>(config: Config, use: (verifier: Verifier) => Promise<T>): Promise<T> {
  const queue = { ...config.queue, plannedWorkers: 0 };
  return withVerifier({ ...config, queue }, notify, async (verifier) => {
    if (verifier.concurrency > 0) return use(verifier);
    throw new Error("the queue's server answers, but no `stp worker` with this Lean and library has joined");
  });
}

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

/** Each returns what it found, or throws. A search with no model is not mentioned. */
const CHECKS: Record<string, (config: Config) => Promise<string | undefined> | string> = {
  verifier: (config) =>
    tryVerifier(uncached(config), async (verifier) => {
      const backEnd = `${config.verify.kind}, Lean ${verifier.lean.version}, ${verifier.concurrency} workers`;
      const { proofs, mistakes } = await selfTest(verifier, config.verify.axioms);
      if (mistakes.length === 0) return `${backEnd}; all ${proofs} test proofs got the right verdict`;
      const count = `${mistakes.length} of ${proofs} test proofs got the wrong verdict:`;
      throw new Error([`${backEnd}; ${count}`, ...mistakes].join("\n"));
    }),

  sandbox: async ({ verify }) => {
    if (verify.kind === "kimina") return "up to the server";
    if (verify.kind === "queue") return "up to each worker, which says so as it starts";
    return (await findSandbox(verify.sandbox)).description;
  },

  dataset: async (config) => {
    const statements = await readDataset(config.dataset);
    const first = statements[0]!;
    const { verdict, message } = await tryVerifier(config, (verifier) => verifier.checkStatement(first));
    if (verdict !== "ok") throw new Error(`${first.id}, the first statement, got ${verdict}: ${message}`);
    return `${statements.length} statements; the first elaborates`;
  },

  policy: async (config) =>
    closing(await openPolicy(config, notify), async (policy) => {
      await policy.load(config.policy.checkpoint);
      const dataset = await readDataset(config.dataset);
      const { signal } = new AbortController();
      const emit = (event: RunEvent): void => void ("message" in event && warn(event.message));
      const { samples, samplingSeconds, checkingSeconds } = await tryVerifier(uncached(config), (verifier) =>
        estimateDuration({ config, policy, verifier, signal, emit }, dataset),
      );
      const diagnosis = diagnose(samples);
      if (diagnosis && diagnosis.share > config.run.maxUnusable)
        throw new Error(`${countsText(samples)}\n${diagnosis.text}`);
      const minutes = (seconds: number): string => `${(seconds / 60).toFixed(1)} min`;
      const pace =
        `At that pace the first iteration takes ${minutes(Math.max(samplingSeconds, checkingSeconds))} before training ` +
        `(sampling ${minutes(samplingSeconds)}, checking ${minutes(checkingSeconds)}), and later ones up to twice that`;
      return [`${config.policy.kind}; ${countsText(samples)}`, pace, ...exampleLines(samples)].join("\n");
    }),

  embedder: async (config) => {
    const { signal } = new AbortController();
    const [vector] = await closing(await openEmbedder(config), (it) =>
      it.embed(["theorem t : True"], signal),
    );
    return `${config.embedder.kind}; ${vector!.length} dimensions`;
  },

  trainer: (config) => (openLoopTrainer(config) ? `${config.trainer.kind}; found, and not run` : "none"),

  formalize: async ({ formalize }) => {
    if (formalize.seeder.url === undefined) return undefined;
    await (await openModels(formalize)).close();
    return "its servers answer; no call was paid for";
  },

  evolve: async (config) => {
    if ((config.evolve.strong.url ?? config.evolve.weak.url) === undefined) return undefined;
    await (await openSearchModels(config)).close();
    const programs = await ProgramSandbox.open().then(() => "The sandbox for programs works.", messageOf);
    return `its servers answer; no call was paid for. ${programs}`;
  },
};

export const doctorCommand = commandWithSettings("doctor", "try each configured part once", [
  "dataset",
  "header",
]).action(async () => {
  const config = resolveForSampling(await assignmentsGiven(doctorCommand));
  const failed: string[] = [];
  for (const [part, check] of Object.entries(CHECKS)) {
    const finding = await Promise.resolve(config)
      .then(check)
      .catch((error: unknown) => {
        failed.push(part);
        return `FAILED: ${messageOf(error)}`;
      });
    if (finding !== undefined)
      print(
        `${part.padEnd(PART_WIDTH)} ${printable(finding).replaceAll("\n", `\n${" ".repeat(PART_WIDTH + 3)}`)}`,
      );
  }
  if (failed.length > 0) throw new RunError(`not working: ${failed.join(", ")}`);
});
