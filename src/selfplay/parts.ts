/** Opens a run's four replaceable parts and its additions, and closes them. */
import type { Assignment } from "../config/load.js";
import type { Config } from "../config/schema.js";
import type { Notify } from "../core/notify.js";
import type { Embedder, Policy } from "../core/policy.js";
import type { Trainer } from "../core/trainer.js";
import type { Verifier } from "../core/verifier.js";
import { openEmbedder, openPolicy } from "../policy/open-policy.js";
import { openLoopTrainer, openTrainer, checkTrainer } from "../train/open-trainer.js";
import { openVerifier } from "../verify/open-verifier.js";
import { CLASS_HOOKS } from "./class-shares.js";
import type { Hooks } from "./hooks.js";
import { ADDITIONS } from "./settings.js";
import { SHORTEN_ROWS } from "./shorten-rows.js";
import { reportUnused, unusedSettings } from "./unused-settings.js";

/** Whoever made one closes it. */
export interface OwnParts {
  policy?: Policy;
  embedder?: Embedder;
  verifier?: Verifier;
  trainer?: Trainer;
}

interface Parts extends Required<Omit<OwnParts, "trainer">> {
  trainer?: Trainer;
  hooks: Hooks[];
  /** The names of those that came from the program. */
  ownParts: string[];
}

const PART_NAMES = ["policy", "embedder", "verifier", "trainer"] as const;

const CUT_IDLE_TAILS: Hooks = { plan: (_, __, earlier) => (id) => ({ ...earlier(id), cutsIdleTails: true }) };

function trainerFor(config: Config, own: OwnParts): Trainer | undefined {
  if (own.trainer) return own.trainer;
  if (!own.policy) return openLoopTrainer(config);
  // The default trainer's checkpoints are of use to the built-in policy alone.
  return config.trainer.kind === "builtin" ? undefined : openTrainer(config);
}

/** `given` are the user's own settings, and `own` a program's own parts. */
export async function withParts<T>(
  config: Config,
  { given = [], own = {} }: { given?: readonly Assignment[]; own?: OwnParts },
  { notify, signal }: { notify: Notify; signal: AbortSignal },
  use: (parts: Parts) => Promise<T>,
): Promise<T> {
  const opened: { close?(): Promise<void> }[] = [];
  const toClose = <Part extends (typeof opened)[number]>(part: Part): Part => {
    opened.push(part);
    return part;
  };
  const ownParts = PART_NAMES.filter((name) => own[name]);
  reportUnused(
    unusedSettings(
      config,
      given.filter(({ isReviewed }) => !isReviewed),
      ownParts,
    ),
    notify,
  );
  try {
    const trainer = trainerFor(config, own);
    await checkTrainer(trainer, config, notify);
    const embedder = own.embedder ?? toClose(await openEmbedder(config, notify));
    // A wrong address should not wait for the second iteration to show.
    await embedder.embed(["theorem trivial : True"], signal);
    const verifier = own.verifier ?? toClose(await openVerifier(config, notify));
    const hooks = [CLASS_HOOKS];
    for (const addition of ADDITIONS.filter(({ name }) => config.additions[name])) {
      const asked = given.findLast(({ key }) => key === `additions.${addition.name}`);
      const opening = { config, verifier, askedIn: asked?.value ? asked.origin : undefined, notify, signal };
      hooks.push(toClose({ ...addition, ...(await addition.open?.(opening)) }));
    }
    const policy = own.policy ?? toClose(await openPolicy(config, notify));
    if (own.policy && !own.policy.repair && config.repair.rounds > 0)
      notify("repair.rounds is not used, since the program's own policy has no `repair`");
    if (config.run.preset !== "paper") {
      hooks.push(SHORTEN_ROWS);
      // The built-in policy does not pad its proofs.
      if (own.policy || config.policy.kind !== "builtin") hooks.push(CUT_IDLE_TAILS);
    }
    return await use({ policy, embedder, verifier, trainer, hooks, ownParts });
  } finally {
    await Promise.all(opened.map(async (part) => part.close?.()));
  }
}
