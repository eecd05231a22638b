// The competing plans' costs along one number.

import { scaleLinear } from "d3-scale";
import { useMemo } from "preact/hooks";
import { Chart, type Plot } from "../../../draw/Chart";
import type { Sweep } from "../../../generated";
import { seriesColor } from "../../../ui/format";
import { planLetter } from "./Legend";

/** Past this ratio between the dearest and the cheapest cost, only a logarithmic axis shows both. */
const LINEAR_RATIO = 200;
/** A narrower stretch (px) has no room for its plan's letter. */
const LETTER_ROOM = 16;
/** The slider under the chart has the same. */
export const MARGIN = { left: 56, right: 14 };

/** Each cost as a multiple of the winner's, which parts curves that lie close. */
function overWinner(sweep: Sweep): Sweep {
  const points = sweep.points.map((point) => {
    const best = point.costs[point.best];
    return { ...point, costs: point.costs.map((cost) => (best ? cost / best : cost + 1)) };
  });
  return { ...sweep, points };
}

export function Curves(props: { sweep: Sweep; value: number; isRelative: boolean }) {
  const { value, isRelative } = props;
  const sweep = useMemo(
    () => (isRelative ? overWinner(props.sweep) : props.sweep),
    [props.sweep, isRelative],
  );
  const { x, points } = sweep;
  const y = useMemo(() => {
    const all = points.flatMap((point) => point.costs);
    const [least, most] = [Math.min(...all.filter((cost) => cost > 0)), Math.max(...all, 1e-9)];
    const log = x.log ? most > 3 * least : most > LINEAR_RATIO * least;
    const floor = isRelative ? least - 0.08 * (most - least || 1) : 0;
    return {
      domain: log ? ([least / 1.5, most * 1.5] as const) : ([floor, most + 0.12 * (most - floor)] as const),
      log,
      title: isRelative ? "cost over the winner's" : "cost",
    };
  }, [sweep]);
  return (
    <Chart
      label={`The cost of each plan as the ${x.knob.label} moves`}
      x={{ domain: [x.from, x.to], log: x.log }}
      y={y}
      margin={MARGIN}
    >
      {(plot) => <Lines sweep={sweep} plot={plot} value={value} />}
    </Chart>
  );
}

function Lines({ sweep, plot, value }: { sweep: Sweep; plot: Plot; value: number }) {
  const { x, points, plans, stretches } = sweep;
  const { top, bottom, right } = plot;
  // A drag moves only the cursor and its dots.
  const { curves, heights } = useMemo(() => {
    const across = points.map((point) => plot.x(point.value));
    const heights = plans.map((_, plan) =>
      scaleLinear(
        across,
        points.map(({ costs }) => plot.y(costs[plan] ?? 0)),
      ),
    );
    const curves = (
      <>
        {stretches.map(({ from, to, plan }, index) => {
          const width = plot.x(to) - plot.x(from);
          return (
            <g key={index} fill={seriesColor(plan)}>
              <rect class="curve-band" x={plot.x(from)} y={top} width={width} height={bottom - top} />
              {width >= LETTER_ROOM && (
                <text class="curve-letter" x={plot.x(from) + width / 2} y={top + 16}>
                  {planLetter(plan)}
                </text>
              )}
            </g>
          );
        })}
        <path
          class="curve chosen"
          d={plot.line(points.map((point) => [point.value, point.costs[point.chosen] ?? 0]))}
        />
        {plans.map(({ description }, plan) => (
          <path
            key={plan}
            class="curve"
            stroke={seriesColor(plan)}
            d={plot.line(points.map((point) => [point.value, point.costs[plan] ?? 0]))}
          >
            <title>{description}</title>
          </path>
        ))}
      </>
    );
    return { curves, heights };
  }, [sweep, right, bottom]);

  const at = plot.x(Math.max(value, x.from));
  return (
    <>
      {curves}
      <path class="curve-cursor" d={`M${at} ${top}V${bottom}`} />
      {heights.map((height, plan) => (
        <circle key={plan} class="curve-dot" cx={at} cy={height(at)} r={5} fill={seriesColor(plan)} />
      ))}
    </>
  );
}
