// A workload's work and time under two configurations.

import * as v from "valibot";
import { Chart } from "../../../draw/Chart";
import type { Measurements, QueryTrials } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { field } from "../../../state/field";
import { useEngine, useField, useSession } from "../../../state/hooks";
import { Scroller } from "../../../ui/Card";
import { Button } from "../../../ui/controls";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import { formatMilliseconds, plural } from "../../../ui/format";
import { Num } from "../../../ui/Num";
import { Table } from "../../../ui/Table";
import { EmptyTables, hasWork, WaysToFill } from "../work/EmptyTables";
import { Gain } from "../work/Gain";
import { Configurations, useConfigurations } from "./Configurations";
import { SourcePicker, useSource } from "./source";

/** Running takes long, so it waits for the button. A link that was made after that runs at once. */
const IS_ASKED = field("measure.run", v.boolean(), false);

/** A time is the least of this many runs. */
const REPEATS = 2;

const QUESTION = "Would a change of settings save these queries work? Run them before and after it.";

export function MeasureView() {
  const session = useSession();
  const { source, sources } = useSource();
  const [isAsked, setAsked] = useField(IS_ASKED);
  const settings = useEngine("settings", session.planned.value?.scenario ?? { version: 1 }).value;
  const { configurations, isReadable } = useConfigurations(settings ?? []);
  const request =
    isAsked && source && settings ? { queries: source.queries, configurations, repeats: REPEATS } : undefined;
  const experiment = useExperiment("workload", request, {
    scenario: source?.scenario,
    readsRows: true,
    showsPartial: true,
    onDemand: true,
    inputs: [JSON.stringify([source?.scenario, configurations]), source?.queries],
  });
  const report = experiment.report && "means" in experiment.report ? experiment.report : undefined;

  const controls = (
    <>
      <Configurations settings={settings ?? []} />
      <SourcePicker {...{ source, sources }}>
        <Button
          class="primary"
          disabled={!source || !isReadable}
          onClick={() => (isAsked ? experiment.restart() : setAsked(true))}
        >
          Run {plural(source?.queries?.length ?? 1, "query", "queries")}
        </Button>
      </SourcePicker>
    </>
  );
  return (
    <ExperimentFrame
      title="Measure"
      experiment={experiment}
      sentence={report ? <Verdict report={report} /> : QUESTION}
      controls={controls}
    >
      <WaysToFill report={report} />
      {report && hasWork(report) && (
        <>
          <Scatter queries={report.queries.filter((query) => query.trials.length === 2 && !failure(query))} />
          <p class="note">
            Each dot is a query, and one below the line does less work after. Work counts the rows that are
            scanned, put in a hash table or looked up.
          </p>
          <ByQuery report={report} />
        </>
      )}
    </ExperimentFrame>
  );
}

const failure = ({ trials }: QueryTrials) => trials.find((trial) => trial.stopped)?.stopped;

function fault(query: QueryTrials): string | undefined {
  if (failure(query)) return `It failed: ${failure(query)}`;
  if (!query.equal) return "Its rows differ";
}

function Verdict({ report }: { report: Measurements }) {
  if (report.unfilled.length > 0) return <EmptyTables report={report} />;
  const after = report.means[1];
  const faults = report.queries.filter(fault).length;
  return (
    <>
      {report.compared > 0 && after && (
        <>
          Over {plural(report.compared, "query", "queries")}, the change makes for{" "}
          <Gain value={after.workGain} /> work and <Gain value={after.timeGain} /> time.{" "}
        </>
      )}
      {faults > 0
        ? `${plural(faults, "query", "queries")} failed or gave other rows.`
        : "All results are equal."}
    </>
  );
}

function ByQuery({ report: { queries, means, compared } }: { report: Measurements }) {
  const figures = (sides: ({ work: number; milliseconds: number } | undefined)[]) =>
    [
      ...sides.map((side) => side && <Num value={side.work} />),
      ...sides.map((side) => side && formatMilliseconds(side.milliseconds)),
    ].map((figure, column) => (
      <td key={column} class="right">
        {figure}
      </td>
    ));
  return (
    <Scroller label="Work and time of each query" class="measure-queries">
      <Table
        label="Queries"
        columns={["query", "work before", "work after", "time before", "time after"]}
        right={[1, 2, 3, 4]}
      >
        {compared > 1 && (
          <tr>
            <th scope="row">geometric mean</th>
            {figures(means)}
          </tr>
        )}
        {queries.map((query) => (
          <tr key={query.name}>
            <td>
              {query.name} {fault(query) && <span class="chip role-bad">{fault(query)}</span>}
            </td>
            {figures([0, 1].map((side) => (query.trials[side]?.stopped ? undefined : query.trials[side])))}
          </tr>
        ))}
      </Table>
    </Scroller>
  );
}

function roleOf(before: number, after: number): string {
  if (before === after) return "role-dropped";
  return after > before ? "role-bad" : "role-kept";
}

/** A query below the diagonal does less work after the change. */
function Scatter({ queries }: { queries: QueryTrials[] }) {
  const points = queries.map(({ name, trials: [before, after] }) => ({
    name,
    before: before?.work || 1,
    after: after?.work || 1,
  }));
  const works = points.flatMap(({ before, after }) => [before, after]);
  if (works.length === 0) return null;
  const domain = [Math.min(...works) / 1.5, Math.max(...works) * 1.5] as const;
  return (
    <Chart
      label="Work before and after"
      x={{ domain, log: true, title: "work before" }}
      y={{ domain, log: true, title: "work after" }}
      height={280}
    >
      {({ x, y, line }) => (
        <g>
          <path class="chart-rule" d={line(domain.map((work) => [work, work]))} />
          {points.map(({ name, before, after }) => (
            <circle
              key={name}
              class={`chart-dot ${roleOf(before, after)}`}
              cx={x(before)}
              cy={y(after)}
              r={4.5}
            >
              <title>{name}</title>
            </circle>
          ))}
        </g>
      )}
    </Chart>
  );
}
