/** The data that ships with stp. */
import { packagePath } from "../core/paths.js";

export const STARTER = {
  statements: packagePath("datasets", "starter.jsonl"),
  header: packagePath("datasets", "starter.header.lean"),
  proofs: packagePath("datasets", "starter-proofs.jsonl"),
  checkpoint: packagePath("checkpoints", "builtin"),
};
