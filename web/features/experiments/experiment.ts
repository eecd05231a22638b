// Runs an experiment in the background worker, for as long as a view wants it.

import { useLayoutEffect, useState } from "preact/hooks";
import { planner } from "../../engine/planner";
import { CANCELLED } from "../../engine/protocol";
import { countRequest, useSession } from "../../state/hooks";
import type { Session } from "../../state/session";

export type Background = ReturnType<Session["background"]>;
export type Work<T> = (background: Background, show: (partial: T) => void, signal: AbortSignal) => Promise<T>;

/** Starts again whenever one of `inputs` changes. The last result stays meanwhile. */
export function useExperiment<T>(work: Work<T> | false | undefined | "", inputs: unknown[]) {
  const session = useSession();
  const [state, setState] = useState<{ value?: T; error?: unknown; pending: boolean }>({ pending: true });
  useLayoutEffect(() => {
    if (!work) return setState({ pending: false });
    const job = new AbortController();
    const update = (next: typeof state) => job.signal.aborted || setState(next);
    setState(({ value }) => ({ value, pending: true }));
    work(session.background(job.signal), (value) => update({ value, pending: true }), job.signal)
      .then(
        (value) => update({ value, pending: false }),
        (error) => error === CANCELLED || update({ error, pending: false }),
      )
      .finally(countRequest(session.root));
    return () => job.abort();
  }, [!work, planner.revision.value, ...inputs]);
  return state;
}
