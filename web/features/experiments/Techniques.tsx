// The query's work with each technique beyond join order.

import { useExperiment } from "../../state/experiment";
import { useSession } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { ExperimentFrame } from "../../ui/ExperimentFrame";
import { formatMilliseconds, formatNumber, significant } from "../../ui/format";
import { Num } from "../../ui/Num";

const PARTS = [
  { part: "scanWork", title: "scans", role: "role-dropped" },
  { part: "filterWork", title: "filters", role: "role-complement" },
  { part: "tableWork", title: "joins, groups", role: "role-subgraph" },
] as const;

/** `value` is the figure before over the figure after. */
export function Gain({ value }: { value: number }) {
  const [times, change] = [Math.max(value, 1 / value), Math.round(100 * Math.abs(1 / value - 1))];
  if (change === 0) return <span class="muted">same</span>;
  const amount = times < 2 ? `${change}%` : `${formatNumber(significant(times, 2))}×`;
  return (
    <span
      class={`technique-gain ${value > 1 ? "role-kept" : "role-bad"}`}
    >{`${amount} ${value > 1 ? "less" : "more"}`}</span>
  );
}

export function Techniques() {
  const session = useSession();
  const experiment = useExperiment("techniques", {}, { readsRows: true, showsPartial: true });
  const { report } = experiment;
  const { trials = [], equal } = report?.queries[0] ?? {};
  const most = Math.max(1, ...trials.map(({ work }) => work));
  const verdict = equal ? "all give the same rows" : "their rows differ";
  return (
    <ExperimentFrame title="Techniques" experiment={experiment} hint={report?.compared === 1 && verdict}>
      <table aria-label="Work with each technique" class="techniques">
        <thead>
          <tr>
            <th>technique</th>
            <th colSpan={3} title="Rows scanned, built and probed">
              work:
              {PARTS.map(({ title, role }) => (
                <span key={title} class={`technique-legend ${role}`}>
                  {title}
                </span>
              ))}
            </th>
            <th class="right">time</th>
          </tr>
        </thead>
        <tbody>
          {report?.means.map(({ name, workGain, settings }, index) => {
            const trial = trials[index];
            const use = () =>
              session.edit((draft) => {
                draft.settings = { ...draft.settings, ...settings };
              });
            return (
              <tr key={name}>
                <td>
                  <Button class="link" title="Plan with these settings" onClick={use}>
                    {name}
                  </Button>
                </td>
                {trial && !trial.stopped ? (
                  <>
                    <td class="technique-bars">
                      <span class="meter">
                        {PARTS.map(({ part, title, role }) => (
                          <i
                            key={part}
                            class={role}
                            title={`${title}: ${formatNumber(trial[part])}`}
                            style={{ width: `${(100 * trial[part]) / most}%` }}
                          />
                        ))}
                      </span>
                    </td>
                    <td class="right">
                      <Num value={trial.work} />
                    </td>
                    <td>{index > 0 && report.compared === 1 && <Gain value={workGain} />}</td>
                    <td class="right">{formatMilliseconds(trial.milliseconds)}</td>
                  </>
                ) : (
                  <td colSpan={4} class="note technique-bars">
                    {trial?.stopped}
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
    </ExperimentFrame>
  );
}
