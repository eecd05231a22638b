// A workload's regrets: for each pairing of estimator and algorithm, and query by query.

import * as v from "valibot";
import type { Workload } from "../../../generated";
import { field } from "../../../state/field";
import { useField } from "../../../state/hooks";
import { Scroller } from "../../../ui/Card";
import { Button } from "../../../ui/controls";
import { formatExact, formatNumber, seriesColor } from "../../../ui/format";
import { Tabs } from "../../../ui/Tabs";
import { Term } from "../../../ui/Term";

const ALGORITHM = field("workload.algorithm", v.string(), "", { lasting: true });

/** From this regret on, a plan is marked as bad. */
const BAD_REGRET = 2;

const times = (ratio: number) => `${formatNumber(ratio)}×`;

function roleOf(regret: number): string | undefined {
  if (regret >= BAD_REGRET) return "role-bad";
  if (times(regret) === times(1)) return "role-kept";
}

export function ByEstimator({ workload: { estimators, algorithms } }: { workload: Workload }) {
  return (
    <Scroller label="Errors and regret of each estimator" class="regrets">
      <table aria-label="By estimator">
        <thead>
          <tr>
            <th rowSpan={2}>estimator</th>
            <th colSpan={2}>
              <Term name="q-error">error of its rows</Term>
            </th>
            <th colSpan={algorithms.length}>
              <Term name="regret" />, geometric mean
            </th>
          </tr>
          <tr>
            {["median", "95th", ...algorithms].map((title) => (
              <th key={title}>{title}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {estimators.map(({ name, error, regret }, index) => (
            <tr key={name}>
              <th scope="row">
                <i class="regrets-key" style={{ background: seriesColor(index) }} />
                {name}
              </th>
              <td title={formatExact(error.median)}>{times(error.median)}</td>
              <td title={formatExact(error.p95)}>{times(error.p95)}</td>
              {regret.map(({ mean }, column) => (
                <td key={column} class={roleOf(mean)} title={formatExact(mean)}>
                  {times(mean)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

interface ByQueryProps {
  workload: Workload;
  onOpen: ((query: string, estimator: string, algorithm: string) => void) | undefined;
}

export function ByQuery({ workload: { estimators, algorithms, queries }, onOpen }: ByQueryProps) {
  const [chosen, setChosen] = useField(ALGORITHM);
  const column = Math.max(0, algorithms.indexOf(chosen));
  const algorithm = algorithms[column] ?? "";
  return (
    <>
      <div class="row workload-heading">
        <h3>Regret of each query, under</h3>
        <Tabs
          label="Algorithm"
          options={algorithms.map((value) => ({ value, label: value }))}
          value={algorithm}
          onChange={setChosen}
        />
        <span class="note no-export">Choose a number to open that plan.</span>
      </div>
      <Scroller label="Regret of each query" class="regrets">
        <table aria-label="By query">
          <thead>
            <tr>
              {["query", ...estimators.map(({ name }) => name)].map((title) => (
                <th key={title}>{title}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {queries.map(({ name, regrets }) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                {estimators.map((estimator, row) => {
                  const regret = regrets[row]?.[column] ?? 1;
                  return (
                    <td key={estimator.name} class={roleOf(regret)}>
                      <Button
                        class="num"
                        title={formatExact(regret)}
                        onClick={() => onOpen?.(name, estimator.name, algorithm)}
                      >
                        {times(regret)}
                      </Button>
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
    </>
  );
}
