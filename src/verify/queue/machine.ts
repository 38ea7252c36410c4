/** The Lean that a worker lends to runs. */
import type { Config } from "../../config/schema.js";
import { InputError, messageOf, RunError } from "../../core/errors.js";
import type { Notify } from "../../core/notify.js";
import type { Verifier } from "../../core/verifier.js";
import { nativeOptions, workerCount } from "../local-workers.js";
import { type NativeOptions, NativeVerifier } from "../native/native-verifier.js";
import { differences, identityOf } from "./identity.js";
import type { Identity, Terms } from "./protocol.js";

export interface Machine {
  /** The Lean processes that it offers before it knows a run's memory limit. */
  readonly processes: number;
  /** As it is now: a library may be rebuilt between runs. */
  identify(): Promise<Identity>;
  open(terms: Terms): Verifier;
  /** Throws an `InputError` if its Lean has stopped working. */
  recheck?(): Promise<void>;
}

/** A machine whose Lean cannot run would take job after job, and fail each at once. */
async function assertWorking(options: NativeOptions): Promise<void> {
  const verifier = new NativeVerifier({ ...options, settings: { ...options.settings, timeout: 60 } });
  const { verdict, message } = await verifier
    .checkStatement({ header: "", statement: "theorem stp_worker : True := by" })
    .finally(() => verifier.close());
  if (verdict !== "ok") throw new RunError(`Lean does not work on this machine: ${message}`);
}

/** Calls that overlap share one run of `work`. */
function shared<T>(work: () => Promise<T>): () => Promise<T> {
  let running: Promise<T> | undefined;
  return () => (running ??= work().finally(() => (running = undefined)));
}

/** A new Lean process imports what is on disk by then. */
function rebuildGuard(identify: () => Promise<Identity>, promised: Identity): () => Promise<void> {
  return shared(async () => {
    if (differences(await identify(), promised).length > 0)
      throw new InputError("lean.project: the library was rebuilt in mid-run, so this worker has left");
  });
}

export async function thisMachine(config: Config, notify: Notify): Promise<Machine> {
  const options = await nativeOptions(config, notify);
  await assertWorking(options);
  notify(`Lean ${options.workspace.toolchain.version}; sandbox: ${options.sandbox.description}`);
  const identify = (): Promise<Identity> => identityOf(options, notify);
  return {
    processes: options.workers,
    identify,
    recheck: shared(() =>
      assertWorking(options).catch((error: unknown) => {
        throw new InputError(`this worker has left, since ${messageOf(error)}`);
      }),
    ),
    open: ({ identity, limits }) => {
      const settings = { ...options.settings, ...limits };
      const beforeStart = rebuildGuard(identify, identity);
      return new NativeVerifier({ ...options, settings, workers: workerCount(settings), beforeStart });
    },
  };
}
