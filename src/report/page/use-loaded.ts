/** Loads data for a component, and keeps showing it while it is loaded again. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../core/errors.js";
import type { Route } from "./route.js";
import type { Source } from "./source.js";

/** The run in view. */
export interface Scope {
  source: Source;
  run: number;
  route: Route;
  /** Changes when the run does, or when the server comes back. */
  revision: string;
  /** The same for finished iterations, which most writes leave as they are. */
  finishedRevision: string;
}

export interface Loaded<Value> {
  value?: Value;
  error?: string;
  /** Whether `value` still answers an earlier request. */
  isStale: boolean;
}

/** One load runs at a time and only the latest waits, so typing cannot pile up searches on a large run. */
export function useLoaded<Value>(
  load: () => Promise<Value>,
  request: unknown[],
  revision: unknown,
): Loaded<Value> {
  const key = JSON.stringify(request);
  const [state, setState] = useState<{ key?: string; value?: Value; error?: string }>({});
  const queue = useRef(Promise.resolve());
  // Before the charts are drawn, so that the server works meanwhile.
  useLayoutEffect(() => {
    let isWanted = true;
    queue.current = queue.current.then(async () => {
      if (!isWanted) return;
      try {
        setState({ key, value: await load() });
      } catch (error) {
        setState((last) => ({
          key,
          value: last.key === key ? last.value : undefined,
          error: messageOf(error),
        }));
      }
    });
    return () => {
      isWanted = false;
    };
  }, [key, revision]);
  return { value: state.value, error: state.error, isStale: state.key !== key };
}
