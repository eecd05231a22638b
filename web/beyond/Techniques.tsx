// The query's work with each technique beyond join order.

import { useMemo } from "preact/hooks";
import { useSession } from "../state/hooks";
import { Card } from "../ui/Card";
import { formatMilliseconds, formatShort } from "../ui/format";
import { Num } from "../ui/Num";
import { type Order, StudyStatus, useStudy } from "./study";

export function Gain({ value }: { value: number }) {
  if (Math.abs(value - 1) < 0.02) return <span class="muted">same</span>;
  const times = formatShort(Number((value > 1 ? value : 1 / value).toPrecision(2)));
  return (
    <span
      class={`beyond-gain ${value > 1 ? "role-kept" : "role-bad"}`}
    >{`${times}× ${value > 1 ? "less" : "more"}`}</span>
  );
}

export function Techniques() {
  const session = useSession();
  const scenario = session.planned.value?.scenario;
  const study = useStudy(
    useMemo((): Order | undefined => scenario && { scenario, request: { kind: "techniques" } }, [scenario]),
  );
  const { report } = study;
  const { trials = [], equal } = report?.queries[0] ?? {};
  const most = Math.max(1, ...trials.map(({ work }) => work));
  const verdict = equal ? "all give the same rows" : "their rows differ";
  return (
    <Card title="Techniques" hint={report?.compared === 1 && verdict}>
      <StudyStatus study={study} />
      <table aria-label="Work with each technique" class="beyond-techniques">
        <thead>
          <tr>
            <th>technique</th>
            <th class="right" colSpan={2} title="Rows scanned, built and probed">
              work
            </th>
            <th />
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
                  <button type="button" class="link" title="Plan with these settings" onClick={use}>
                    {name}
                  </button>
                </td>
                {trial && !trial.stopped ? (
                  <>
                    <td class="beyond-wide">
                      <span class="beyond-bar role-subgraph">
                        <i style={{ width: `${(100 * trial.work) / most}%` }} />
                      </span>
                    </td>
                    <td class="right">
                      <Num value={trial.work} />
                    </td>
                    <td>{index > 0 && report.compared === 1 && <Gain value={workGain} />}</td>
                    <td class="right">{formatMilliseconds(trial.milliseconds)}</td>
                  </>
                ) : (
                  <td colSpan={4} class="note beyond-wide">
                    {trial?.stopped}
                  </td>
                )}
              </tr>
            );
          })}
        </tbody>
      </table>
    </Card>
  );
}
