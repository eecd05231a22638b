// The workload runner: many queries under two configurations.

import { useState } from "preact/hooks";
import { Chart } from "../../draw/Chart";
import type { Configuration, NamedQuery, QueryTrials, SettingInfo, StudyReport } from "../../generated";
import { useEngine, useSession } from "../../state/hooks";
import type { Session } from "../../state/session";
import { Dialog } from "../../ui/Dialog";
import { download } from "../../ui/download";
import { formatMilliseconds, formatNumber, plural } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { Num } from "../../ui/Num";
import { VirtualTable } from "../../ui/VirtualTable";
import { workloadFolder } from "../import/opener";
import { type Order, StudyStatus, useStudy } from "./study";
import { Gain } from "./Techniques";

type Changes = NonNullable<Configuration["settings"]>;

const NAMES = ["before", "after"];

/** The folder that was opened last, if it is of this database, or else the dataset's own queries. */
function useQueries(): { name: string; queries: NamedQuery[] } | undefined {
  const { dataset, schema } = useSession().scenario.value;
  const own = useEngine(dataset !== undefined && "datasetQueries", dataset ?? "").value;
  const folder = workloadFolder.value;
  const fits = folder && folder.scenario.dataset === dataset && folder.scenario.schema === schema;
  const source = fits ? folder : own && { name: dataset ?? "", queries: own };
  return source && { name: source.name, queries: source.queries.map(({ name, sql }) => ({ name, sql })) };
}

export function MeasureDialog({ onClose }: { onClose: () => void }) {
  const session = useSession();
  const scenario = session.planned.value?.scenario;
  const workload = useQueries();
  const [changes, setChanges] = useState<Changes[]>([
    { "transfer.mode": "off" },
    { "transfer.mode": "largest-root" },
  ]);
  const [order, setOrder] = useState<Order>();
  const study = useStudy(order);
  const { report } = study;
  const start = () => {
    const configurations = changes.map(
      (settings, side): Configuration => ({ name: NAMES[side] ?? "", settings }),
    );
    if (scenario && workload)
      setOrder({
        scenario,
        request: { kind: "workload", queries: workload.queries, configurations, repeats: 2 },
      });
  };
  const actions = report && (
    <IconButton
      icon="download"
      label="Save as CSV"
      onClick={() => save(session, report).catch(session.report)}
    />
  );
  return (
    <Dialog title="Run a workload" size={report ? "wide" : "broad"} onClose={onClose} actions={actions}>
      <Configurations changes={changes} onChange={setChanges} />
      <div class="experiment-controls no-export">
        <button type="button" class="primary" disabled={!workload} onClick={start}>
          {workload
            ? `Run ${plural(workload.queries.length, "query", "queries")} of ${workload.name}`
            : "Run"}
        </button>
        <span class="note">For queries of your own, drop a folder of .sql files on the page.</span>
      </div>
      <StudyStatus study={study} />
      {report && <Findings report={report} />}
    </Dialog>
  );
}

/** A row for each setting that the two configurations state. */
function Configurations({
  changes,
  onChange,
}: {
  changes: Changes[];
  onChange: (changes: Changes[]) => void;
}) {
  const settings = useEngine("settings", useSession().scenario.value).value ?? [];
  const isStated = ({ key }: SettingInfo) => changes.some((side) => key in side);
  const add = (key: string) => {
    const value = settings.find((setting) => setting.key === key)?.value ?? null;
    onChange(changes.map((side) => ({ ...side, [key]: value })));
  };
  const remove = (key: string) => onChange(changes.map(({ [key]: _, ...rest }) => rest));
  return (
    <div class="measure-settings no-export">
      <select aria-label="Add a setting" value="" onChange={(event) => add(event.currentTarget.value)}>
        <option value="">Add a setting…</option>
        {settings
          .filter((setting) => !isStated(setting))
          .map(({ key }) => (
            <option key={key}>{key}</option>
          ))}
      </select>
      <b>Before</b>
      <b>After</b>
      <span />
      {settings.filter(isStated).map((setting) => [
        <span key={setting.key} class="mono clip" title={setting.help}>
          {setting.key}
        </span>,
        ...changes.map((own, side) => {
          const choices =
            setting.type === "choice"
              ? setting.choices
              : setting.type === "switch"
                ? ["true", "false"]
                : undefined;
          const props = {
            "aria-label": `${setting.key} ${NAMES[side]}`,
            value: String(own[setting.key] ?? ""),
            onChange: ({ currentTarget }: { currentTarget: { value: string } }) =>
              onChange(changes.with(side, { ...own, [setting.key]: currentTarget.value })),
          };
          return choices ? (
            <select key={props["aria-label"]} {...props}>
              {choices.map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </select>
          ) : (
            <input key={props["aria-label"]} {...props} />
          );
        }),
        <IconButton
          key={`${setting.key} remove`}
          icon="close"
          label={`Remove ${setting.key}`}
          onClick={() => remove(setting.key)}
        />,
      ])}
    </div>
  );
}

const failure = ({ trials }: QueryTrials) => trials.find((trial) => trial.stopped)?.stopped;
const verdict = (query: QueryTrials) => (failure(query) ? "failed" : query.equal ? "equal" : "differ");

async function save({ engine }: Session, { queries }: StudyReport) {
  const header = ["query", "results", ...NAMES.flatMap((name) => [`${name} work`, `${name} ms`])];
  const rows = queries.map((query) => [
    query.name,
    verdict(query),
    ...query.trials.flatMap(({ stopped, work, milliseconds }) =>
      stopped ? [null, null] : [work, milliseconds],
    ),
  ]);
  download("workload.csv", await engine.tableCsv(header, rows), "text/csv");
}

function Findings({ report }: { report: StudyReport }) {
  const {
    queries,
    compared,
    means: [before, after],
  } = report;
  const faults = queries.filter((query) => verdict(query) !== "equal");
  const row = (index: number) => {
    const query = queries[index];
    if (!query) return undefined;
    const trials = [0, 1].map((side) => (query.trials[side]?.stopped ? undefined : query.trials[side]));
    return {
      cells: [
        query.name,
        <span
          key="verdict"
          class={`technique-gain ${verdict(query) === "equal" ? "role-dropped" : "role-bad"}`}
          title={failure(query) ?? undefined}
        >
          {verdict(query)}
        </span>,
        ...trials.map((trial, side) => <Num key={side} value={trial?.work} />),
        ...trials.map((trial) => trial && formatMilliseconds(trial.milliseconds)),
      ],
    };
  };
  const titles = ["query", "results", "work before", "after", "time before", "after"];
  return (
    <>
      <p class="commentary">
        {compared > 0 && before && after && (
          <>
            In geometric mean over {plural(compared, "query", "queries")}, work goes from{" "}
            <Num value={before.work} /> to <Num value={after.work} /> (<Gain value={after.workGain} />) and
            time from {formatMilliseconds(before.milliseconds)} to {formatMilliseconds(after.milliseconds)} (
            <Gain value={after.timeGain} />
            ).{" "}
          </>
        )}
        {faults[0]
          ? `${formatNumber(faults.length)} failed or gave different rows, first ${faults[0].name}: ${failure(faults[0]) ?? "its rows differ"}.`
          : "All results are equal."}
      </p>
      <div class="columns stretch">
        <div class="stack tall-chart">
          <VirtualTable
            label="Queries"
            columns={titles.map((title, index) => ({ title, right: index > 1 }))}
            count={queries.length}
            row={row}
            minWidth={520}
          />
        </div>
        <div class="stack tall-chart">
          <Scatter queries={queries.filter((query) => query.trials.length === 2 && !failure(query))} />
        </div>
      </div>
    </>
  );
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
    >
      {({ x, y, line }) => (
        <g>
          <path class="chart-rule" d={line(domain.map((work) => [work, work]))} />
          {points.map(({ name, before, after }) => (
            <circle
              key={name}
              class={`chart-dot ${after > before ? "role-bad" : "role-kept"}`}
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
