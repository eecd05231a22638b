// Runs a study in the data worker, and shows its findings as they come.

import { useEffect, useState } from "preact/hooks";
import { dataWorker, inSlices } from "../../engine/data-worker";
import { CANCELLED, type Failure, toFailure } from "../../engine/protocol";
import type { Progress, Scenario, StudyReport, StudyRequest } from "../../generated";
import { library } from "../../state/files/library";
import { countRequest, useSession } from "../../state/hooks";
import { nextId } from "../../state/session";
import { Problem } from "../../ui/Problem";
import { PhaseBar } from "../../ui/Progress";

/** The findings are fetched at most this often (ms). */
const REFRESH = 150;

export interface Order {
  scenario: Scenario;
  request: StudyRequest;
}

interface StudyState {
  report?: StudyReport;
  progress?: Progress;
  error?: Failure;
  cancel?: () => void;
}

/** Starts again whenever `order` is another object. */
export function useStudy(order: Order | undefined): StudyState & { restart: () => void } {
  const { root } = useSession();
  const [state, setState] = useState<StudyState>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    if (!order) return setState({});
    const [job, owner, done] = [new AbortController(), nextId(), countRequest(root)];
    let [isCurrent, refreshed] = [true, performance.now()];
    const update = (change: StudyState) => isCurrent && setState((old) => ({ ...old, ...change }));
    const run = dataWorker.run({ owner, generation: nextId(), scenario: order.scenario });
    const slice = async (milliseconds: number) => {
      const progress = await run.advanceStudy(milliseconds);
      if (progress.phase === "done" || performance.now() - refreshed > REFRESH) {
        update({ report: await run.studyReport() });
        refreshed = performance.now();
      }
      return progress;
    };
    update({ error: undefined, progress: { phase: "running", fraction: 0 }, cancel: () => job.abort() });
    library
      .readyFor(order.scenario)
      .then(() => run.startStudy(order.request))
      .then(() => inSlices(slice, job.signal, (progress) => update({ progress })))
      .catch((error) =>
        update(error === CANCELLED ? { error } : { error: toFailure(error), report: undefined }),
      )
      .finally(() => {
        update({ progress: undefined });
        dataWorker.release(owner);
        done();
      });
    return () => {
      isCurrent = false;
      job.abort();
    };
  }, [order, attempt, root]);
  return { ...state, restart: () => setAttempt(attempt + 1) };
}

export function StudyStatus({ study }: { study: ReturnType<typeof useStudy> }) {
  const { progress, error, cancel, restart } = study;
  if (progress && cancel) return <PhaseBar progress={progress} onCancel={cancel} />;
  if (error !== CANCELLED) return <Problem error={error} />;
  return (
    <p class="row">
      Cancelled, so these findings are incomplete.
      <button type="button" class="small" onClick={restart}>
        Start again
      </button>
    </p>
  );
}
