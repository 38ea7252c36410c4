/** What the work on every problem shares. */
import type { FormalizeSettings } from "../config/formalize-settings.js";
import type { Verifier } from "../core/verifier.js";
import type { Ledger } from "../llm/ledger/ledger.js";
import type { Models } from "./models.js";

export interface Context {
  settings: FormalizeSettings;
  seed: number;
  verifier: Verifier;
  models: Models;
  ledger: Ledger;
  signal: AbortSignal;
}
