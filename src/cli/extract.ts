/** `stp extract`: initial training data from a library's modules. */
import pMap from "p-map";
import { assertUnused } from "../data/folders.js";
import { writeShardFolder } from "../data/shard-folder.js";
import { SHARD_COLUMNS, type ShardRow } from "../data/shard-row.js";
import { findModules, type LibraryModule } from "../lean/library.js";
import { openWorkspace } from "../lean/workspace.js";
import { Renderer } from "../llm/renderer.js";
import { libraryRows } from "../train/initial-data.js";
import { withVerifier } from "../verify/open-verifier.js";
import { commandWithSettings, configOf } from "./options.js";
import { notify, print } from "./output.js";

export const extractCommand = commandWithSettings("extract", "write initial training data from a library", [
  "workers",
])
  .argument("<modules...>", "module names such as Init.Data.Nat; each stands for all the modules under it")
  .requiredOption("--out <folder>", "a new or empty folder")
  .action(async (names: string[], { out }: { out: string }) => {
    const config = await configOf(extractCommand);
    assertUnused(out);
    const workspace = await openWorkspace(config.lean.project, notify);
    const modules = new Map(
      names.flatMap((name) => findModules(workspace, name)).map((module) => [module.name, module]),
    );
    const renderer = await Renderer.open(config);
    const rows = await withVerifier(config, notify, (verifier) => {
      const extract = async (module: LibraryModule): Promise<ShardRow[]> => {
        const own = await libraryRows(module, { verifier, renderer, reward: config.reward });
        notify(`${module.name}: ${own.length} rows`);
        return own;
      };
      return pMap(modules.values(), extract, { concurrency: verifier.concurrency });
    });
    const layout = { ...config.shards, formats: ["jsonl" as const, ...config.shards.formats] };
    const provenance = { content: names.join(" "), leanVersion: workspace.toolchain.version, settings: {} };
    const { prover = 0, conjecturer = 0 } = (
      await writeShardFolder(out, rows.flat(), SHARD_COLUMNS, layout, provenance)
    ).rowsByRole;
    print(
      `Wrote ${prover} prover and ${conjecturer} conjecturer rows from ${modules.size} modules to ${out}`,
    );
  });
