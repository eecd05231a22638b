// A workload's work and time under two configurations.

import { Chart } from "../../draw/Chart";
import type { Configuration, Measurements, QueryTrials, SettingInfo } from "../../generated";
import { useEngine, useSession } from "../../state/hooks";
import { Select } from "../../ui/controls";
import { formatMilliseconds, formatNumber, plural } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { Num } from "../../ui/Num";
import { VirtualTable } from "../../ui/VirtualTable";
import { Gain } from "./Techniques";

type Settings = NonNullable<Configuration["settings"]>;

interface ValueProps {
  label: string;
  setting: SettingInfo;
  value: string;
  onChange: (value: string) => void;
}

function Value({ setting, ...props }: ValueProps) {
  if (setting.type === "choice") return <Select {...props} options={setting.choices} />;
  if (setting.type === "switch") return <Select {...props} options={["true", "false"]} />;
  const { label, value, onChange } = props;
  return <input aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value)} />;
}

interface ConfigurationsProps {
  configurations: Configuration[];
  onChange: (configurations: Configuration[]) => void;
}

/** A row for each setting that the two configurations state. */
export function Configurations({ configurations, onChange }: ConfigurationsProps) {
  const settings = useEngine("settings", useSession().scenario.value).value ?? [];
  const isStated = ({ key }: SettingInfo) => configurations.some((side) => key in (side.settings ?? {}));
  const unstated = settings.filter((setting) => !isStated(setting)).map(({ key }) => key);
  const change = (edit: (own: Settings, name: string) => Settings) =>
    onChange(configurations.map(({ name, settings = {} }) => ({ name, settings: edit(settings, name) })));
  const set = (side: string, key: string, value: string) =>
    change((own, name) => (name === side ? { ...own, [key]: value } : own));
  const remove = (key: string) => change(({ [key]: _, ...rest }) => rest);
  function add(key: string) {
    const value = settings.find((setting) => setting.key === key)?.value ?? null;
    change((own) => ({ ...own, [key]: value }));
  }
  return (
    <div class="workload-settings">
      <Select label="Add a setting" value="" options={[["", "Add a setting…"], ...unstated]} onChange={add} />
      <b>Before</b>
      <b>After</b>
      <span />
      {settings.filter(isStated).map((setting) => [
        <span key={setting.key} class="mono clip" title={setting.help}>
          {setting.key}
        </span>,
        ...configurations.map(({ name, settings: own }) => (
          <Value
            key={`${setting.key} ${name}`}
            label={`${setting.key} ${name}`}
            setting={setting}
            value={String(own?.[setting.key] ?? "")}
            onChange={(value) => set(name, setting.key, value)}
          />
        )),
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

function verdict(query: QueryTrials) {
  if (failure(query)) return "failed";
  return query.equal ? "equal" : "differ";
}

export function Work({ report: { queries, compared, means } }: { report: Measurements }) {
  const [before, after] = means;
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
