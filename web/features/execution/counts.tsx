// True cardinalities: counted by the data worker, and sent to the planners.

import { signal, untracked } from "@preact/signals";
import { dataWorker, inSlices } from "../../engine/data-worker";
import { planner } from "../../engine/planner";
import { CANCELLED } from "../../engine/protocol";
import type { Progress } from "../../generated";
import { library } from "../../state/files/library";
import { countRequest, useSession } from "../../state/hooks";
import { nextId, type Planned, type Session } from "../../state/session";
import { Button } from "../../ui/controls";
import { Problem } from "../../ui/Problem";
import { PhaseBar } from "../../ui/Progress";
import { useViewed } from "./runner";

/** Counts each new query's subsets, while the estimator or a view needs them. */
export class Counter {
  readonly progress = signal<Progress>();
  readonly error = signal<unknown>();
  readonly viewers = signal(0);

  private job: AbortController | undefined;
  private readonly owner = nextId();

  constructor(private readonly session: Session) {
    session.watch(() => {
      const planned = session.planned.value;
      if (!planned || !(this.viewers.value > 0 || planned.outline.wantsCounts)) return;
      void untracked(() => this.count(planned));
      return this.cancel;
    });
    session.onDispose(() => dataWorker.release(this.owner));
  }

  cancel = (): void => this.job?.abort();

  restart = (): void => {
    const planned = this.session.planned.peek();
    if (planned) void this.count(planned);
  };

  private async count(planned: Planned) {
    const job = new AbortController();
    this.job = job;
    this.error.value = undefined;
    const done = countRequest(this.session.root);
    const run = dataWorker.run({ ...planned, owner: this.owner });
    try {
      if (await this.session.run.hasCounts()) return;
      await library.readyFor(planned.scenario);
      await inSlices(run.advanceCounting, job.signal, (progress) => {
        this.progress.value = progress;
      });
      const counts = await run.trueCounts();
      if (!job.signal.aborted)
        planner.remember(`counts ${this.owner}`, "receiveCounts", planned.scenario, counts);
    } catch (error) {
      if (this.job !== job) return;
      dataWorker.release(this.owner);
      this.error.value = error;
      if (this.viewers.peek() === 0) this.session.report(error);
    } finally {
      if (this.job === job) this.progress.value = undefined;
      done();
    }
  }
}

/** Keeps the planners supplied with true counts for as long as the calling view is shown. */
export const useCounter = () => useViewed(Counter);

/** Shown over the page while the plan waits for counts that no view reports on. */
export function CountingNotice() {
  const counter = useSession().service(Counter);
  const progress = counter.viewers.value === 0 && counter.progress.value;
  return progress ? (
    <div class="floating">
      <PhaseBar progress={progress} onCancel={counter.cancel} />
    </div>
  ) : null;
}

/** Progress while the sets are counted, and a way to start again if that did not finish. */
export function CountingStatus({ counter }: { counter: Counter }) {
  const [progress, error] = [counter.progress.value, counter.error.value];
  if (progress) return <PhaseBar progress={progress} onCancel={counter.cancel} />;
  if (!error) return null;
  return (
    <div class="row">
      {error === CANCELLED ? <p>Counting was cancelled.</p> : <Problem error={error} />}
      <Button class="small no-export" onClick={counter.restart}>
        Count again
      </Button>
    </div>
  );
}
