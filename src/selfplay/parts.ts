/** What fills the four seams: a program's own parts, and for the rest those that the settings name. */
import type { Config } from "../config/schema.js";
import type { Notify } from "../core/notify.js";
import type { Embedder, Policy } from "../core/policy.js";
import type { Trainer } from "../core/trainer.js";
import type { Verifier } from "../core/verifier.js";
import type { Tiers } from "../evolve/tiers.js";
import { Guide } from "../policy/guide.js";
import { openEmbedder, openPolicy } from "../policy/open-policy.js";
import { assertRestates } from "../restate/restate.js";
import { openLoopTrainer, openTrainer } from "../train/open-trainer.js";
import { openVerifier } from "../verify/open-verifier.js";
import { openSearch } from "./search.js";

/** Whoever made one closes it. */
export interface OwnParts {
  policy?: Policy;
  embedder?: Embedder;
  verifier?: Verifier;
  trainer?: Trainer;
}

interface Parts extends Required<Omit<OwnParts, "trainer">> {
  trainer?: Trainer;
  guide?: Guide;
  tiers?: Tiers;
  /** The names of those that came from the program. */
  ownParts: string[];
}

const SEAMS = ["policy", "embedder", "verifier", "trainer"] as const;

function trainerFor(config: Config, own: OwnParts): Trainer | undefined {
  if (own.trainer) return own.trainer;
  if (!own.policy) return openLoopTrainer(config);
  // The default trainer's checkpoints are of use to the built-in policy alone.
  return config.trainer.kind === "builtin" ? undefined : openTrainer(config);
}

export async function withParts(
  config: Config,
  own: OwnParts,
  { notify, signal }: { notify: Notify; signal: AbortSignal },
  use: (parts: Parts) => Promise<void>,
): Promise<void> {
  const opened: { close?(): Promise<void> }[] = [];
  const toClose = <Part extends (typeof opened)[number]>(part: Part): Part => {
    opened.push(part);
    return part;
  };
  try {
    const trainer = trainerFor(config, own);
    const embedder = own.embedder ?? toClose(await openEmbedder(config, notify));
    // A wrong address should not wait for the second iteration to show.
    await embedder.embed(["theorem trivial : True"], signal);
    const guide = await Guide.open(config, notify);
    if (guide) await toClose(guide).connect(signal);
    const tiers = await openSearch(config, signal);
    if (tiers) toClose(tiers);
    const policy = own.policy ?? toClose(await openPolicy(config, notify));
    const verifier = own.verifier ?? toClose(await openVerifier(config, notify));
    if (config.additions.restate) assertRestates(verifier);
    await use({
      policy,
      embedder,
      verifier,
      trainer,
      guide,
      tiers,
      ownParts: SEAMS.filter((seam) => own[seam]),
    });
  } finally {
    await Promise.all(opened.map(async (part) => part.close?.()));
  }
}
