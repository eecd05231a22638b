// A workload's estimation errors, and its regret under each pairing of estimator and algorithm.

import type { Workload } from "../../generated";
import { useEngine, useSession } from "../../state/hooks";
import { formatNumber, plural, seriesColor } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Problem } from "../../ui/Problem";
import { BoxPlots } from "./BoxPlots";
import { regretColor } from "./DiagramDialog";

/** Cells this regretful are dark enough to need light text. */
const DARK_REGRET = 5;

interface ChoicesProps {
  label: string;
  setting: string;
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

/** One or more of a setting's values. */
export function Choices({ label, setting: key, chosen, onChange }: ChoicesProps) {
  const settings = useEngine("settings", useSession().scenario.value).value;
  const setting = settings?.find((each) => each.key === key);
  const toggle = (choice: string) =>
    onChange(chosen.includes(choice) ? chosen.filter((other) => other !== choice) : [...chosen, choice]);
  return (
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
}

interface EstimatesProps {
  workload: Workload;
  onOpen: (query: string, estimator: string, algorithm: string) => void;
}

export function Estimates({ workload, onOpen }: EstimatesProps) {
  const { estimators, queries, failures } = workload;
  const problem = <Problem error={failures && { message: failures.join("; ") }} />;
  if (queries.length === 0) return problem;
  return (
    <>
      {problem}
      <BoxPlots estimators={estimators} />
      <ul class="plan-legend across">
        {estimators.map(({ name, error }, index) => (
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
      <Regrets workload={workload} onOpen={onOpen} />
    </>
  );
}

function Regrets({ workload: { estimators, algorithms, queries }, onOpen }: EstimatesProps) {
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
          <th rowSpan={2}>regret, {plural(queries.length, "query", "queries")} with joins</th>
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
