/** `stp doctor`: tries each configured part once. */
import type { Config } from "../config/schema.js";
import { closing } from "../core/closing.js";
import { messageOf, RunError } from "../core/errors.js";
import { readDataset } from "../data/statements.js";
import { openSearchModels } from "../evolve/models.js";
import { ProgramSandbox } from "../evolve/program/sandbox.js";
import { openModels } from "../formalize/models.js";
import { openEmbedder } from "../policy/open-policy.js";
import { printable } from "../report/printable.js";
import { resolveForSampling } from "../selfplay/settings.js";
import { checkTrainer, openLoopTrainer } from "../train/open-trainer.js";
import { findSandbox } from "../verify/sandbox.js";
import { selfTest } from "../verify/self-test.js";
import { checkHandOver, checkPolicy, checkTokens } from "./doctor/policy-checks.js";
import { tryVerifier, uncached } from "./doctor/try-verifier.js";
import { NotLoaded } from "./doctor/with-policy.js";
import { assignmentsGiven, commandWithSettings } from "./options.js";
import { print } from "./output.js";

const PART_WIDTH = 9;

/** Each is left out once a part that it needs has failed. */
const NEEDS: Record<string, string[]> = { tokens: ["loading"], "hand-over": ["loading", "trainer"] };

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

  policy: checkPolicy,

  tokens: checkTokens,

  embedder: async (config) => {
    const { signal } = new AbortController();
    const [vector] = await closing(await openEmbedder(config), (it) =>
      it.embed(["theorem t : True"], signal),
    );
    return `${config.embedder.kind}; ${vector!.length} dimensions`;
  },

  trainer: async (config) => {
    const trainer = openLoopTrainer(config);
    if (!trainer) return "none";
    const findings = [`${config.trainer.kind}; found`];
    await checkTrainer(trainer, config, (line) => findings.push(line));
    return findings.join("\n");
  },

  "hand-over": checkHandOver,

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
  const lacking = new Set<string>();
  for (const [part, check] of Object.entries(CHECKS)) {
    if (NEEDS[part]?.some((need) => lacking.has(need))) continue;
    const finding = await Promise.resolve(config)
      .then(check)
      .catch((error: unknown) => {
        failed.push(part);
        lacking.add(error instanceof NotLoaded ? "loading" : part);
        return `FAILED: ${messageOf(error)}`;
      });
    if (finding !== undefined)
      print(
        `${part.padEnd(PART_WIDTH)} ${printable(finding).replaceAll("\n", `\n${" ".repeat(PART_WIDTH + 3)}`)}`,
      );
  }
  if (failed.length > 0) throw new RunError(`not working: ${failed.join(", ")}`);
});
