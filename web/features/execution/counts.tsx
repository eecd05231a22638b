// True cardinalities: counted by the data worker, and sent to the planners.

import { signal, untracked } from "@preact/signals";
import { useState } from "preact/hooks";
import { dataWorker, inSlices } from "../../engine/data-worker";
import { planner } from "../../engine/planner";
import type { Progress } from "../../generated";
import { library } from "../../state/files/library";
import { countRequest, useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { nextId, type Planned, type Session } from "../../state/session";
import { Card } from "../../ui/Card";
import { Checkbox } from "../../ui/controls";
import { formatNumber, plural } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Problem } from "../../ui/Problem";
import { PhaseBar } from "../../ui/Progress";
import { useNumberWidth, VirtualTable } from "../../ui/VirtualTable";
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

export function TrueCounts() {
  const session = useSession();
  const links = useLinks();
  const counter = useCounter();
  const subsets = useRun("countedSubsets").value;
  const [progress, planned] = [counter.progress.value, session.planned.value];
  const [[first, count], setWindow] = useState<[number, number]>([0, 0]);
  const inSight = subsets?.slice(first, first + count) ?? [];
  const rowsWidth = useNumberWidth(
    inSight.flatMap(({ estimate, actual }) => [estimate, actual]),
    88,
  );
  // The × takes the room of one more digit.
  const errorWidth = useNumberWidth(
    inSight.map(({ qError }) => 10 * qError),
    72,
  );
  const row = (index: number) => {
    const subset = subsets?.[index];
    if (!subset) return undefined;
    const { relations, estimate, actual, qError } = subset;
    return {
      props: links.props({ relations }),
      cells: [
        <span key="set" title={relations.join(", ")}>
          {relations.join(", ")}
        </span>,
        <Num key="estimate" value={estimate} onClick={() => session.select({ relations })} />,
        <Num key="actual" value={actual} />,
        `${formatNumber(qError)}×`,
      ],
    };
  };
  return (
    <Card title="True counts" hint={subsets && plural(subsets.length, "connected subset")} class="run-card">
      {progress && <PhaseBar progress={progress} onCancel={counter.cancel} />}
      <Problem error={counter.error.value} />
      <Checkbox
        checked={!!planned?.outline.wantsCounts}
        onChange={(on) => session.set("estimate.model", on ? "true" : undefined)}
      >
        Plan on the true counts
      </Checkbox>
      {subsets?.length === 0 && <p class="muted">This query has no join to count.</p>}
      {!!subsets?.length && (
        <VirtualTable
          label="Subsets, the worst estimate first"
          columns={[
            { title: "set, worst first" },
            { title: "estimate", width: rowsWidth, right: true },
            { title: "true", width: rowsWidth, right: true },
            { title: "q-error", width: errorWidth, right: true },
          ]}
          count={subsets.length}
          row={row}
          onWindow={(...rows) => setWindow(rows)}
        />
      )}
    </Card>
  );
}
