import { useState } from "preact/hooks";
import { dataWorker, inSlices } from "../../engine/data-worker";
import { planner, remote } from "../../engine/planner";
import { CANCELLED, describeFailure, type Engine, type Run } from "../../engine/protocol";
import type { Assessment, CardinalityEdit, Pairings, Scenario, Workload } from "../../generated";
import { library } from "../../state/files/library";
import { useEngine, useSession } from "../../state/hooks";
import { nextId } from "../../state/session";
import { Dialog } from "../../ui/Dialog";
import { formatNumber, plural, seriesColor } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Problem } from "../../ui/Problem";
import { workloadFolder } from "../import/opener";
import { BoxPlots } from "./BoxPlots";
import { Downloads } from "./controls";
import { regretColor } from "./DiagramDialog";
import { useExperiment } from "./experiment";

interface Query {
  name: string;
  scenario: Scenario;
  counts?: CardinalityEdit[];
}

interface Results {
  assessments: Assessment[];
  failures: string[];
  workload?: Workload;
  /** The fraction of the queries that have been tried. */
  done: number;
}

const OPEN_QUERY = "The open query";
/** Cells this regretful are dark enough to need light text. */
const DARK_REGRET = 5;

/** Has the data worker count the query's sets first, unless their truth is stated. */
async function assess({ name, scenario, counts }: Query, pairings: Pairings, signal: AbortSignal) {
  const key = { owner: nextId(), generation: nextId(), scenario };
  try {
    const planned = remote<Run>(planner.background, key, signal);
    if (counts?.length || !(await planned.truthIsData()))
      return await planned.assess(name, pairings, counts ?? []);
    await library.readyFor(scenario);
    const run = dataWorker.run(key);
    await inSlices(run.advanceCounting, signal, () => {});
    await remote<Engine>(planner.background, undefined, signal).receiveCounts(
      scenario,
      await run.trueCounts(),
    );
    return await planned.assess(name, pairings);
  } finally {
    planner.background.release(key.owner);
    dataWorker.release(key.owner);
  }
}

/** The queries on offer, by the name of their source. */
function useSources(): Map<string, Query[]> {
  const session = useSession();
  const scenario = session.planned.value?.scenario ?? session.scenario.value;
  const builtIn = useEngine(!!scenario.dataset && "datasetQueries", scenario.dataset ?? "", undefined);
  const folder = workloadFolder.value;
  // Stated cardinalities name one query's relations.
  const shared = { ...scenario, cardinalities: undefined };
  const sources = new Map<string, Query[]>();
  if (folder) {
    const { profile, settings } = scenario;
    sources.set(
      folder.name,
      folder.queries.map(({ name, sql, counts }) => ({
        name,
        counts,
        scenario: { ...folder.scenario, profile, settings, query: sql },
      })),
    );
  }
  if (builtIn.value)
    sources.set(
      `The queries of ${scenario.dataset}`,
      builtIn.value.map(({ name, sql }) => ({ name, scenario: { ...shared, query: sql } })),
    );
  if (!builtIn.pending) sources.set(OPEN_QUERY, [{ name: scenario.title ?? "query", scenario }]);
  return sources;
}

function useChoices(key: string, label: string, first: string[]) {
  const settings = useEngine("settings", useSession().scenario.value).value;
  const [chosen, setChosen] = useState(first);
  const setting = settings?.find((each) => each.key === key);
  const toggle = (choice: string) =>
    setChosen(chosen.includes(choice) ? chosen.filter((other) => other !== choice) : [...chosen, choice]);
  const controls = (
    <fieldset class="row workload-choices" aria-label={label}>
      <span class="muted">{label}</span>
      {setting?.type === "choice" &&
        setting.choices.map((choice) => (
          <label key={choice}>
            <input
              type="checkbox"
              checked={chosen.includes(choice)}
              disabled={chosen.join() === choice}
              onChange={() => toggle(choice)}
            />
            {choice}
          </label>
        ))}
    </fieldset>
  );
  return { chosen, controls };
}

export function WorkloadDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const sources = useSources();
  const [picked, setPicked] = useState("");
  const source = sources.has(picked) ? picked : [...sources.keys()][0];
  const queries = sources.get(source ?? "") ?? [];
  const estimators = useChoices("estimate.model", "Estimators", [
    "combined",
    "postgres",
    "duckdb",
    "textbook",
  ]);
  const algorithms = useChoices("search.algorithm", "Algorithms", ["dphyp", "left-deep", "greedy"]);
  const pairings = { estimators: estimators.chosen, algorithms: algorithms.chosen };

  const { value, error, pending } = useExperiment<Results>(
    source &&
      (async ({ engine }, show, signal) => {
        const results: Results = { assessments: [], failures: [], done: 0 };
        let shown = 0;
        for (const [index, query] of queries.entries()) {
          try {
            const assessment = await assess(query, pairings, signal);
            if (assessment) results.assessments.push(assessment);
          } catch (failure) {
            if (failure === CANCELLED) throw failure;
            results.failures.push(`${query.name}: ${describeFailure(failure)}`);
          }
          results.done = (index + 1) / queries.length;
          // Pooling takes longer as the results grow, so it is redone each time that they double.
          const count = results.assessments.length;
          if (count > 0 && (count >= 2 * shown || results.done === 1)) {
            results.workload = await engine.workload(results.assessments);
            shown = count;
          }
          show({ ...results });
        }
        return results;
      }),
    [source, session.planned.value, JSON.stringify(pairings)],
  );

  function open(name: string, estimator: string, algorithm: string) {
    const query = queries.find((each) => each.name === name);
    if (!query) return;
    const settings = {
      ...query.scenario.settings,
      "estimate.model": estimator,
      "search.algorithm": algorithm,
    };
    session.open({ scenario: { ...query.scenario, title: name, settings } });
    onClose();
  }

  const workload = value?.workload;
  const csv = () => session.background().engine.workloadCsv(value?.assessments ?? []);
  return (
    <Dialog
      title="Workload"
      size="wide"
      onClose={onClose}
      actions={<Downloads name="workload" result={!pending && workload} csv={csv} />}
    >
      <div class="row">
        <select
          aria-label="Queries"
          value={source}
          onChange={(event) => setPicked(event.currentTarget.value)}
        >
          {[...sources.keys()].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {pending ? (
          <progress aria-label="Counting and planning" value={value?.done ?? 0} />
        ) : (
          <span class="note">{plural(value?.assessments.length ?? 0, "query", "queries")} with joins</span>
        )}
        {sources.size === 1 && (
          <span class="note">Open a dataset's example or a folder of queries to judge many at once.</span>
        )}
      </div>
      {estimators.controls}
      {algorithms.controls}
      <Problem
        error={error ?? (value?.failures.length ? { message: value.failures.join("; ") } : undefined)}
      />
      {workload && (
        <>
          <BoxPlots estimators={workload.estimators} />
          <ul class="plan-legend across">
            {workload.estimators.map(({ name, error }, index) => (
              <li key={name}>
                <i style={{ background: seriesColor(index) }} />
                <div>
                  <b>{name}</b>
                  <div class="note">
                    q-error: median <Num value={error.median} />, 95th <Num value={error.p95} />
                  </div>
                </div>
              </li>
            ))}
          </ul>
          <Regrets workload={workload} onOpen={open} />
        </>
      )}
    </Dialog>
  );
}

function Regrets({
  workload: { estimators, algorithms, queries },
  onOpen,
}: {
  workload: Workload;
  onOpen: (query: string, estimator: string, algorithm: string) => void;
}) {
  const shade = (regret: number) => ({
    background: regretColor(regret),
    color: regret >= DARK_REGRET ? "var(--card)" : "var(--ink)",
  });
  const pairs = estimators.flatMap((estimator, row) =>
    algorithms.map((algorithm, column) => ({ estimator, algorithm, row, column, key: `${row} ${column}` })),
  );
  return (
    <table class="regrets">
      <thead>
        <tr>
          <th rowSpan={2}>regret</th>
          {estimators.map(({ name }) => (
            <th key={name} colSpan={algorithms.length}>
              {name}
            </th>
          ))}
        </tr>
        <tr>
          {pairs.map(({ key, algorithm }) => (
            <th key={key}>{algorithm}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        <tr>
          <th>geometric mean</th>
          {pairs.map(({ key, estimator, column }) => {
            const mean = estimator.regret[column]?.mean ?? 1;
            return (
              <td key={key} style={shade(mean)}>
                <b>{formatNumber(mean)}</b>
              </td>
            );
          })}
        </tr>
        {queries.map(({ name, regrets }) => (
          <tr key={name}>
            <th class="plain">{name}</th>
            {pairs.map(({ key, estimator, algorithm, row, column }) => {
              const regret = regrets[row]?.[column] ?? 1;
              return (
                <td key={key} style={shade(regret)}>
                  <Num value={regret} onClick={() => onOpen(name, estimator.name, algorithm)} />
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
