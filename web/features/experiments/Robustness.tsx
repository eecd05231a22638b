// The work of many random join orders, with and without predicate transfer.

import { useMemo, useState } from "preact/hooks";
import { Chart, type Plot } from "../../draw/Chart";
import type { OrderSpread } from "../../generated";
import { useSession } from "../../state/hooks";
import { Caption } from "../../ui/Caption";
import { Dialog } from "../../ui/Dialog";
import { formatNumber } from "../../ui/format";
import { Tabs } from "../../ui/Tabs";
import { type Order, StudyStatus, useStudy } from "./study";

const COUNTS = [20, 50, 200].map((value) => ({ value, label: `${value} orders` }));
const RADIUS = 5;

export function RobustnessDialog({ onClose }: { onClose: () => void }) {
  const scenario = useSession().planned.value?.scenario;
  const [orders, setOrders] = useState(50);
  const study = useStudy(
    useMemo(
      (): Order | undefined => scenario && { scenario, request: { kind: "robustness", orders } },
      [scenario, orders],
    ),
  );
  const report = study.report?.robustness;
  const works =
    report?.series.flatMap(({ orders, chosen }) =>
      [...orders, ...(chosen ? [chosen] : [])].map(({ work }) => Math.max(1, work)),
    ) ?? [];
  const actions = <Tabs label="Random orders" options={COUNTS} value={orders} onChange={setOrders} />;
  return (
    <Dialog title="Robustness" size="wide" onClose={onClose} actions={actions}>
      <p class="commentary">{report && <Caption parts={report.caption} />}</p>
      <StudyStatus study={study} />
      {report && works.length > 0 && (
        <Chart
          label="Work of random join orders"
          x={{
            domain: [Math.min(...works) / 1.5, Math.max(...works) * 1.5],
            log: true,
            title: "work: rows scanned, built and probed",
          }}
          y={{ domain: [report.series.length, 0], ticks: [] }}
          margin={{ left: 14 }}
        >
          {(plot) =>
            report.series.map((series, lane) => <Swarm key={series.name} {...{ series, lane, plot }} />)
          }
        </Chart>
      )}
      <p class="note">
        Each dot is one join order, run on the data. A hollow dot was stopped early, so its true work is
        higher. The upright line is the optimizer’s own order.
      </p>
    </Dialog>
  );
}

/** Dots that would overlap stack outwards from the lane's middle. */
function Swarm({ series, lane, plot }: { series: OrderSpread; lane: number; plot: Plot }) {
  const [top, bottom] = [plot.y(lane) + 48, plot.y(lane + 1) - 8];
  const heights = new Map<number, number>();
  const dots = series.orders.map((trial, index) => {
    const x = plot.x(Math.max(1, trial.work));
    const column = Math.round(x / (2 * RADIUS));
    const level = heights.get(column) ?? 0;
    heights.set(column, level + 1);
    return { trial, index, x, level: Math.ceil(level / 2) * (level % 2 ? -1 : 1) };
  });
  const step = Math.min(2 * RADIUS + 1, (bottom - top - 2 * RADIUS) / Math.max(1, ...heights.values()));
  const bound = series.stopped > 0 ? "over " : "";
  return (
    <g class={lane === 0 ? "role-complement" : "role-subgraph"}>
      <text class="robustness-series" x={plot.left} y={top - 28}>
        {series.name}
      </text>
      <text class="robustness-label" x={plot.left} y={top - 10}>
        {`${formatNumber(series.least)} to ${bound}${formatNumber(series.most)}, median ${formatNumber(series.median)}`}
      </text>
      {series.chosen && (
        <path class="chart-rule" d={`M${plot.x(Math.max(1, series.chosen.work))} ${top - 4}V${bottom + 4}`} />
      )}
      {dots.map(({ trial, index, x, level }) => (
        <circle
          key={index}
          class={trial.stopped ? "chart-dot hollow" : "chart-dot"}
          cx={x}
          cy={(top + bottom) / 2 + level * step}
          r={RADIUS}
        >
          <title>{`Seed ${index + 1}: ${formatNumber(trial.work)} ${trial.stopped ? `(${trial.stopped})` : ""}`}</title>
        </circle>
      ))}
    </g>
  );
}
