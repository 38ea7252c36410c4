/** What a worker loads for some `import` lines: Lake's native libraries, and the tactics that we compile. */
import { messageOf } from "../../core/errors.js";
import type { Notify } from "../../core/notify.js";
import { compileTactics } from "../../lean/compile-tactics.js";
import { importSetup, type NativeLibraries, pluginPaths, type Workspace } from "../../lean/workspace.js";

export interface WorkerLibraries extends NativeLibraries {
  compiledTactics: string[];
}

/** Samples may name imports of their own, so what is kept for them is bounded: a compiled library takes some 60 MB. */
const MAX_COMPILED = 32;
export const MAX_KNOWN_IMPORTS = 4096;

export class Imports {
  private readonly compiled = new Set<string>();
  private readonly known = new Map<string, Promise<WorkerLibraries>>();
  private readonly closing = new AbortController();

  constructor(
    private readonly workspace: Workspace,
    private compiles: boolean,
    private readonly notify: Notify,
  ) {}

  /** The first call for some imports decides. */
  librariesFor(imports: string, runsTactics = true): Promise<WorkerLibraries> {
    const libraries = this.known.get(imports) ?? this.prepare(imports, runsTactics);
    if (this.known.size >= MAX_KNOWN_IMPORTS) this.known.clear();
    this.known.set(imports, libraries);
    return libraries;
  }

  /** The interpreter gives the same verdicts, so this is no reason to stop. */
  interpretFromNowOn(reason: string): void {
    if (this.compiles && !this.closing.signal.aborted)
      this.notify(`The library's tactics are not compiled, so checking is slower: ${reason}`);
    this.compiles = false;
    this.known.clear();
  }

  close(): void {
    this.closing.abort();
  }

  private async prepare(imports: string, runsTactics: boolean): Promise<WorkerLibraries> {
    const setup = await importSetup(this.workspace, imports);
    const { dynlibs, plugins } = setup;
    if (runsTactics && this.compiled.size < MAX_COMPILED) this.compiled.add(imports);
    const compiled =
      this.compiles && this.compiled.has(imports)
        ? await compileTactics(this.workspace, setup, this.notify, this.closing.signal).catch(
            (error: unknown) => this.interpretFromNowOn(messageOf(error)),
          )
        : undefined;
    // Lean loads plugins later, and ours may call them.
    return { dynlibs, plugins, compiledTactics: compiled ? [...pluginPaths(setup), compiled] : [] };
  }
}
