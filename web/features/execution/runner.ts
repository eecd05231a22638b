// Runs the plan that is shown, whenever a view wants its results.

import { batch, computed, type Signal, signal, untracked } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { dataWorker, inSlices } from "../../engine/data-worker";
import { CANCELLED, type Failure, type Remote, type Run, toFailure } from "../../engine/protocol";
import type { Progress, RunReport } from "../../generated";
import { library } from "../../state/files/library";
import { countRequest, useSession } from "../../state/hooks";
import type { Planned, Session } from "../../state/session";

const STARTING: Progress = { phase: "running", fraction: 0 };

export class Runner {
  /** The last plan that ran to its end. It stays while the next one runs. */
  readonly result = signal<{ report: RunReport; run: Remote<Run> }>();
  readonly progress = signal<Progress>();
  readonly error = signal<Failure>();
  readonly viewers = signal(0);
  /** The next run has outlasted its first slice, so the last result is old enough to mislead. */
  readonly isOverdue = computed(() => (this.progress.value ?? STARTING) !== STARTING);

  private job: AbortController | undefined;
  private started: Planned | undefined;

  constructor(private readonly session: Session) {
    // Another scenario's result has nothing to say about this one.
    session.watch(() => {
      void session.baseline.value;
      if (this.started?.scenario !== session.scenario.peek()) this.result.value = undefined;
    });
    session.watch(() => {
      const planned = this.viewers.value > 0 ? session.planned.value : undefined;
      if (planned && planned !== this.started) untracked(this.start);
    });
    // Tabs swap one view for another, so the last viewer is given a moment to be replaced.
    session.watch(() => {
      if (this.viewers.value > 0) return;
      const timer = setTimeout(() => {
        if (this.progress.peek()) this.started = undefined;
        this.cancel();
      }, 100);
      return () => clearTimeout(timer);
    });
    session.onDispose(() => {
      this.cancel();
      if (this.started) dataWorker.release(this.started.owner);
    });
  }

  cancel = (): void => this.job?.abort();

  start = async (): Promise<void> => {
    const planned = this.session.planned.peek();
    if (!planned) return;
    this.cancel();
    const job = new AbortController();
    [this.job, this.started] = [job, planned];
    const run = dataWorker.run(planned);
    const done = countRequest(this.session.root);
    this.error.value = undefined;
    this.progress.value = STARTING;
    try {
      await library.readyFor(planned.scenario);
      await inSlices(run.advance, job.signal, (progress) => {
        this.progress.value = progress;
      });
      const report = await run.report();
      if (this.job === job) this.result.value = { report, run };
    } catch (error) {
      // Frees the rows that the plan had piled up.
      if (error === CANCELLED) run.stop().catch(this.session.report);
      if (this.job !== job) return;
      batch(() => {
        this.result.value = undefined;
        this.error.value = error === CANCELLED ? CANCELLED : toFailure(error);
      });
    } finally {
      if (this.job === job) this.progress.value = undefined;
      done();
    }
  };
}

/** A service that works only while it has viewers. The calling view is one for as long as it is shown. */
export function useViewed<T extends { viewers: Signal<number> }>(Service: new (session: Session) => T): T {
  const service = useSession().service(Service);
  useLayoutEffect(() => {
    service.viewers.value++;
    return () => void service.viewers.value--;
  }, [service]);
  return service;
}

export const useRunner = () => useViewed(Runner);
