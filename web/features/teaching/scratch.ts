import { useEffect, useMemo } from "preact/hooks";
import { remote } from "../../engine/planner";
import type { Remote, Run, RunKey } from "../../engine/protocol";
import type { WorkerQueue } from "../../engine/queue";
import type { Scenario } from "../../generated";
import { nextId } from "../../state/session";

/** Runs of scenarios that are not on the page. */
export class ScratchRuns {
  private readonly keys = new Map<Scenario, RunKey>();
  private readonly closed = new AbortController();

  constructor(private readonly queue: WorkerQueue) {}

  of = (scenario: Scenario): Remote<Run> => {
    const key = this.keys.get(scenario) ?? { owner: nextId(), generation: nextId(), scenario };
    this.keys.set(scenario, key);
    return remote(this.queue, key, this.closed.signal);
  };

  /** Cancels their calls and frees them. */
  close = (): void => {
    this.closed.abort();
    for (const { owner } of this.keys.values()) this.queue.release(owner);
  };
}

/** They last as long as the calling view, or until `subject` changes. */
export function useScratchRuns(queue: WorkerQueue, subject?: unknown): ScratchRuns {
  const runs = useMemo(() => new ScratchRuns(queue), [queue, subject]);
  useEffect(() => runs.close, [runs]);
  return runs;
}
