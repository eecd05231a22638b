import type { Scenario } from "../generated";
import { nextId } from "../state/session";
import { remote } from "./planner";
import type { Remote, Run, RunKey } from "./protocol";
import type { WorkerQueue } from "./queue";

/** Runs of scenarios that are not on the page. */
export class ScratchRuns {
  private readonly keys = new Map<Scenario, RunKey>();
  private readonly closed = new AbortController();

  constructor(private readonly queue: WorkerQueue) {}

  of(scenario: Scenario): Remote<Run> {
    const key = this.keys.get(scenario) ?? { owner: nextId(), generation: nextId(), scenario };
    this.keys.set(scenario, key);
    return remote(this.queue, key, this.closed.signal);
  }

  /** Cancels their calls and frees them. */
  close = (): void => {
    this.closed.abort();
    for (const { owner } of this.keys.values()) this.queue.release(owner);
  };
}
