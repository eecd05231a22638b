// The work of many random join orders, with and without predicate transfer.

import * as v from "valibot";
import { Chart, type Plot } from "../../../draw/Chart";
import { textWidth } from "../../../draw/text";
import type { Measurements, OrderSpread } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { field } from "../../../state/field";
import { useField } from "../../../state/hooks";
import { Caption } from "../../../ui/Caption";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import { clamp, classes, formatNumber } from "../../../ui/format";
import { Tabs } from "../../../ui/Tabs";
import { NO_JOIN, useJoinBlock } from "../join-order/block";
import { EmptyTables, hasWork, WaysToFill } from "./EmptyTables";

const COUNTS = [20, 50, 200] as const;
const ORDERS = field("robustness.orders", v.picklist(COUNTS), 50);
const OPTIONS = COUNTS.map((value) => ({ value, label: `${value} orders` }));
const RADIUS = 5;

export function RobustnessView() {
  const [orders, setOrders] = useField(ORDERS);
  const { joinsNothing } = useJoinBlock();
  const request = joinsNothing ? undefined : { orders };
  const experiment = useExperiment("robustness", request, { readsRows: true, showsPartial: true });
  const { report } = experiment;
  const isEmpty = report && report.unfilled.length > 0 && !hasWork(report);
  return (
    <ExperimentFrame
      title="Robustness"
      experiment={experiment}
      sentence={joinsNothing ? NO_JOIN : <Verdict report={report} />}
      controls={
        !joinsNothing &&
        !isEmpty && <Tabs label="Random orders" options={OPTIONS} value={orders} onChange={setOrders} />
      }
    >
      <WaysToFill report={report} />
      {report?.robustness && hasWork(report) && <Swarms all={report.robustness.series} />}
    </ExperimentFrame>
  );
}

function Verdict({ report }: { report: Measurements | undefined }) {
  if (!report?.robustness)
    return "How much more work does the query do if its tables are joined in a bad order?";
  return report.unfilled.length > 0 ? (
    <EmptyTables report={report} />
  ) : (
    <Caption parts={report.robustness.caption} />
  );
}

function Swarms({ all }: { all: OrderSpread[] }) {
  const trials = all.flatMap(({ orders, chosen }) => orders.concat(chosen ?? []));
  const works = trials.map(({ work }) => Math.max(1, work));
  return (
    <>
      <div class="stack grow robustness">
        <Chart
          label="Work of random join orders"
          x={{
            domain: [Math.min(...works) / 1.2, Math.max(...works) * 1.2],
            log: true,
            title: "work: rows scanned, built and probed",
          }}
          y={{ domain: [all.length, 0], ticks: [] }}
          margin={{ left: 14 }}
        >
          {(plot) =>
            all.map(
              (series, band) =>
                series.orders.length > 0 && <Swarm key={series.name} {...{ series, band, plot }} />,
            )
          }
        </Chart>
      </div>
      <p class="note">
        Each dot is one join order, run on the data.
        {all.some(({ stopped }) => stopped > 0) &&
          " A hollow dot was stopped early, so its true work is higher."}
      </p>
    </>
  );
}

/** Dots that would overlap stack outwards from the band's middle. */
function Swarm({ series, band, plot }: { series: OrderSpread; band: number; plot: Plot }) {
  const [top, bottom] = [plot.y(band) + 48, plot.y(band + 1) - 26];
  const heights = new Map<number, number>();
  const dots = series.orders.map((trial, index) => {
    const x = plot.x(Math.max(1, trial.work));
    const column = Math.round(x / (2 * RADIUS));
    const level = heights.get(column) ?? 0;
    heights.set(column, level + 1);
    return { trial, index, x, level: Math.ceil(level / 2) * (level % 2 ? -1 : 1) };
  });
  const step = Math.min(2 * RADIUS + 1, (bottom - top - 2 * RADIUS) / Math.max(1, ...heights.values()));
  // Where dots run together, the fullest stack says how many it holds, if no others lie to its right.
  const isCrowded = step < RADIUS;
  const [fullest = 0, most = 0] = [...heights].sort(([, a], [, b]) => b - a)[0] ?? [];
  const hasRoom =
    (fullest + 10) * 2 * RADIUS < plot.right && [...heights.keys()].every((column) => column <= fullest + 1);
  const bound = series.stopped > 0 ? "over " : "";
  return (
    <g class={classes(band === 0 ? "role-complement" : "role-subgraph", isCrowded && "robustness-crowded")}>
      <text class="robustness-series" x={plot.left} y={top - 28}>
        {series.name}
      </text>
      <text class="robustness-label" x={plot.left} y={top - 10}>
        {series.least === series.most && !bound
          ? `every order does ${formatNumber(series.least)}`
          : `${formatNumber(series.least)} to ${bound}${formatNumber(series.most)}, median ${formatNumber(series.median)}`}
      </text>
      {series.chosen && <OwnOrder x={plot.x(Math.max(1, series.chosen.work))} {...{ top, bottom, plot }} />}
      {isCrowded && hasRoom && (
        <text class="robustness-label" x={(fullest + 2.5) * 2 * RADIUS} y={(top + bottom) / 2 + 4}>
          {most} orders
        </text>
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

function OwnOrder({ x, top, bottom, plot }: { x: number; top: number; bottom: number; plot: Plot }) {
  const label = "the optimizer’s order";
  const half = textWidth(label, 12.5) / 2;
  return (
    <>
      <path class="chart-rule" d={`M${x} ${top}V${bottom + 6}`} />
      <text
        class="robustness-label"
        x={clamp(x, plot.left + half, plot.right - half)}
        y={bottom + 18}
        text-anchor="middle"
      >
        {label}
      </text>
    </>
  );
}
