// Makes an experiment in a worker, a slice at a time, for as long as a view wants it.

import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { dataWorker, inSlices } from "../engine/data-worker";
import { planner, remote } from "../engine/planner";
import { CANCELLED, type Run, toFailure } from "../engine/protocol";
import type { Experiments, Progress, Scenario } from "../generated";
import { FILES, library } from "./files/library";
import { countRequest, useSession } from "./hooks";
import { nextId } from "./session";

/** An unfinished report is fetched at most this often (ms), and takes at most this share of the time. */
const [REFRESH, REFRESH_SHARE] = [150, 0.2];

interface Options {
  /** In place of the scenario that is shown. */
  scenario?: Scenario | undefined;
  /** It runs plans or counts rows, and so belongs in the worker that has the tables. */
  readsRows?: boolean;
  /** Its report is worth showing before it is complete. */
  showsPartial?: boolean;
  /** It starts again when one of these changes, rather than when the run or the request does. */
  inputs?: unknown[];
  /** It takes long, so a change only makes its report old, until `restart`. */
  onDemand?: boolean;
}

interface State<Report> {
  /** The last one stays while the next is made, so that nothing flickers. */
  report?: Report | undefined;
  /** The inputs that the report was made from. */
  madeFrom?: unknown[] | undefined;
  /** The same report as CSV, once the work has ended. */
  csv?: string | undefined;
  /** Only while it works. */
  progress?: Progress | undefined;
  cancel?: () => void;
  isCancelled?: boolean;
  error?: unknown;
}

export type Experiment<Report = unknown> = State<Report> & {
  name: string;
  /** The input is broken or empty, so nothing new can be made of it. */
  isBlocked: boolean;
  /** The report is not of the present scenario, settings or request. */
  isOld: boolean;
  restart: () => void;
};

/** Without a request nothing is made, which is how a view waits for one. */
export function useExperiment<Name extends keyof Experiments>(
  name: Name,
  request: Experiments[Name]["request"] | undefined,
  { scenario: given, readsRows = false, showsPartial = false, inputs, onDemand = false }: Options = {},
): Experiment<Experiments[Name]["report"]> {
  type Report = Experiments[Name]["report"];
  const session = useSession();
  const { root, planned } = session;
  const scenario = given ?? planned.value?.scenario;
  const queue = readsRows ? dataWorker.queue : planner.background;
  const revision = planner.revision.value;
  // A run holds one experiment, so each hook has a run of its own.
  const [owner] = useState(nextId);
  const generation = useMemo(nextId, [scenario, revision]);
  const [state, setState] = useState<State<Report>>({});
  const [attempt, setAttempt] = useState(0);
  // Compared as text, so that an edit that is undone leaves the report current.
  const scenarioText = useMemo(() => JSON.stringify(scenario), [scenario]);
  // The data worker does not hear of the planners' changes, but its tables change with the user's files.
  const tables = readsRows ? scenario?.dataset === FILES && library.tables.value : revision;
  const madeFrom = [...(inputs ?? [scenarioText, JSON.stringify(request)]), tables];

  useLayoutEffect(() => {
    if (!request || !scenario) return setState({});
    const [job, key] = [new AbortController(), { owner, generation, scenario }];
    // A planner is stopped in the middle of a long slice. The data worker never is, as it would lose its tables.
    const run = remote<Run>(queue, key, readsRows ? undefined : job.signal);
    let [isCurrent, isStarted] = [true, false];
    let [fraction, nextRefresh] = [0, 0];
    const update = (change: State<Report>) => isCurrent && setState((old) => ({ ...old, ...change }));

    async function slice(milliseconds: number) {
      const progress = await run.advanceExperiment(milliseconds);
      const hasNews = progress.phase !== "generating" && progress.fraction > fraction;
      const start = performance.now();
      if (showsPartial && hasNews && progress.phase !== "done" && start >= nextRefresh) {
        update({ report: (await run.experimentReport()) as Report, madeFrom });
        fraction = progress.fraction;
        nextRefresh = start + Math.max(REFRESH, (performance.now() - start) / REFRESH_SHARE);
      }
      return progress;
    }

    async function collect(from: typeof run) {
      update({ report: (await from.experimentReport()) as Report, madeFrom, progress: undefined });
      update({ csv: await from.experimentCsv() });
    }

    async function make(): Promise<void> {
      if (readsRows) await library.readyFor(key.scenario);
      if (job.signal.aborted) throw CANCELLED;
      await run.startExperiment(name, request);
      isStarted = true;
      const starts = queue.starts;
      try {
        await inSlices(slice, job.signal, (progress) => update({ progress }));
        await collect(run);
      } catch (error) {
        // The worker was replaced for another's sake, and the new one knows nothing of this experiment.
        if (queue.starts === starts || toFailure(error).kind !== "input") throw error;
        return make();
      }
    }

    async function fail(error: unknown) {
      if (!isCurrent) return;
      if (error !== CANCELLED) return setState({ error });
      const hasFindings = isStarted && fraction > 0;
      update({ progress: undefined, isCancelled: true });
      // What it had found can still be saved, unless stopping it took its worker along.
      if (hasFindings) await collect(remote(queue, key)).catch(() => {});
      if (isCurrent) queue.release(owner);
    }

    const progress: Progress = { phase: readsRows ? "running" : "planning", fraction: 0 };
    setState((old) => ({ report: old.report, madeFrom: old.madeFrom, progress, cancel: () => job.abort() }));
    make().catch(fail).finally(countRequest(root));
    return () => {
      isCurrent = false;
      job.abort();
    };
  }, [!request || !scenario, attempt, onDemand, ...madeFrom.map((input) => onDemand || input)]);

  useLayoutEffect(() => () => queue.release(owner), []);

  const isBlocked = !!session.error.value;
  // While a change is being planned, the scenario that is shown is behind the one that was written.
  const isBehind = !given && !inputs && session.busy.value;
  const hasChanged = madeFrom.some((input, index) => input !== state.madeFrom?.[index]);
  const isOld = !!state.report && (isBlocked || isBehind || hasChanged);
  return { ...state, name, isBlocked, isOld, restart: () => setAttempt(attempt + 1) };
}
