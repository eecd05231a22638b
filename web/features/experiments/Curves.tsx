// The competing plans' costs along one number, and the slider that moves it.

import { scaleLinear, scaleLog } from "d3-scale";
import { Chart, type Plot } from "../../draw/Chart";
import { fitText, textWidth } from "../../draw/text";
import type { Placed } from "../../draw/tween";
import type { Sweep } from "../../generated";
import { clamp, formatNumber, seriesColor, significant } from "../../ui/format";
import { Slider } from "../../ui/Slider";

/** Past this ratio between the dearest and the cheapest cost, only a logarithmic axis shows both. */
const LINEAR_RATIO = 200;
const [LABEL_TYPE, LABEL_HEIGHT] = [12, 14];

export const unitScale = ({ from, to, log }: Sweep["x"]) =>
  (log ? scaleLog() : scaleLinear()).domain([from, to]).clamp(true);

/** The sweep's point at `value`, between the two that were computed. */
function pointAt({ points, flips, x }: Sweep, value: number) {
  const after = clamp(points.findLastIndex((point) => point.value <= value) + 1, 1, points.length - 1);
  const [low, high] = [points[after - 1], points[after]];
  if (!low || !high) return { costs: [], best: 0, chosen: 0 };
  const share = clamp((clamp(value, x.from, x.to) - low.value) / (high.value - low.value) || 0, 0, 1);
  const best = flips.findLast((flip) => flip.value <= value)?.to ?? points[0]?.best ?? 0;
  return {
    costs: low.costs.map((cost, plan) => cost + share * ((high.costs[plan] ?? cost) - cost)),
    best,
    chosen: low.chosen === low.best && high.chosen === high.best ? best : low.chosen,
  };
}

interface CurvesProps {
  sweep: Sweep;
  value: number;
  /** With a height it is the small chart of the card, which names two plans and has no x axis. */
  height?: number;
}

export function Curves({ sweep, value, height }: CurvesProps) {
  const { x, points, plans, flips } = sweep;
  const all = points.flatMap((point) => point.costs);
  const [least, most] = [Math.min(...all.filter((cost) => cost > 0)), Math.max(...all, 1e-9)];
  const log = x.log ? most > 3 * least : most > LINEAR_RATIO * least;
  const here = pointAt(sweep, value);
  const rival = here.costs
    .map((cost, plan) => ({ cost, plan }))
    .filter(({ plan }) => plan !== here.chosen)
    .toSorted((a, b) => a.cost - b.cost)[0]?.plan;
  function color(plan: number) {
    if (!height) return seriesColor(plan);
    if (plan !== here.chosen) return "var(--muted)";
    return plan === here.best ? "var(--kept)" : "var(--bad)";
  }

  /** The two plans that matter here are named beside their dots, wherever a label covers the fewest curves. */
  function labels(plot: Plot) {
    const drawn = points.flatMap((point) =>
      point.costs.map((cost) => ({ x: plot.x(point.value), y: plot.y(cost) })),
    );
    const taken: Placed[] = [];
    return [here.chosen, ...(rival === undefined ? [] : [rival])].map((plan) => {
      const bold = plan === here.chosen;
      const text = fitText(plans[plan]?.label ?? "", plot.right - plot.left, LABEL_TYPE, bold);
      const half = textWidth(text, LABEL_TYPE, bold) / 2;
      const places = [-12, 13, -26, 27].flatMap((dy) =>
        [1, -1].map((side) => ({
          x: clamp(plot.x(value) + side * (half + 8), plot.left + half, plot.right - half),
          y: clamp(plot.y(here.costs[plan] ?? 0) + dy, plot.top + 6, plot.bottom - 7),
        })),
      );
      const clutter = ({ x, y }: Placed) =>
        drawn.filter((point) => Math.abs(point.x - x) < half + 2 && Math.abs(point.y - y) < 8).length +
        1000 * taken.filter((other) => Math.abs(other.y - y) < LABEL_HEIGHT).length;
      const place = places.reduce((best, next) => (clutter(next) < clutter(best) ? next : best));
      taken.push(place);
      return (
        <text
          key={plan}
          class="curve-label"
          x={place.x}
          y={place.y + 4}
          text-anchor="middle"
          fill={color(plan)}
          font-weight={bold ? 650 : 400}
        >
          {text}
        </text>
      );
    });
  }

  return (
    <Chart
      label={`The cost of each plan as the ${x.knob.label} moves`}
      height={height}
      x={{ domain: [x.from, x.to], log: x.log, ...(height ? { ticks: [] } : { title: x.knob.label }) }}
      y={{
        domain: log ? [least / 1.5, most * 1.5] : [0, most * 1.08],
        log,
        title: height ? undefined : "cost",
      }}
      margin={height ? { bottom: 5, left: 40, right: 8 } : { left: 56 }}
    >
      {(plot) => (
        <>
          {flips.map((flip, index) => {
            const [from, to] = [plot.x(flips[index - 1]?.value ?? x.from), plot.x(flip.value)];
            return (
              index % 2 === 0 && (
                <rect
                  key={index}
                  class="curve-band"
                  x={from}
                  y={plot.top}
                  width={to - from}
                  height={plot.bottom - plot.top}
                />
              )
            );
          })}
          {plans.map((plan, index) => (
            <path
              key={index}
              class="curve"
              stroke={height ? "var(--wire-strong)" : color(index)}
              d={plot.line(points.map((point) => [point.value, point.costs[index] ?? 0]))}
            >
              <title>{plan.tree}</title>
            </path>
          ))}
          <path
            class="curve chosen"
            stroke={height ? color(here.chosen) : "var(--ink)"}
            stroke-opacity={height ? 1 : 0.25}
            d={plot.line(points.map((point) => [point.value, point.costs[point.chosen] ?? 0]))}
          />
          <path class="curve-cursor" d={`M${plot.x(value)} ${plot.top}V${plot.bottom}`} />
          {here.costs.map((cost, plan) => (
            <circle
              key={plan}
              cx={plot.x(value)}
              cy={plot.y(cost)}
              r={plan === here.chosen ? 4.5 : 3}
              fill={color(plan)}
            />
          ))}
          {labels(plot)}
        </>
      )}
    </Chart>
  );
}

export function describeFlips({ flips }: Sweep): string {
  if (flips.length === 0) return "never flips";
  const values = flips.map(({ value }) => formatNumber(value));
  return values.length > 3 ? `flips ${values.length} times` : `flips at ${values.join(", ")}`;
}

interface SweepSliderProps {
  sweep: Sweep;
  value: number;
  onChange: (value: number) => void;
}

export function SweepSlider({ sweep, value, onChange }: SweepSliderProps) {
  const { from, to, log, knob } = sweep.x;
  const label = knob.kind === "correlation" ? "Correlation" : knob.label;
  const marks = sweep.flips.map((flip) => flip.value);
  if (!log) {
    const step = 10 ** Math.floor(Math.log10((to - from) / 100) + 1e-9);
    return <Slider {...{ label, value, marks, step, onChange }} min={from} max={to} />;
  }
  const scale = unitScale(sweep.x);
  const move = (place: number) => {
    const next = significant(scale.invert(place), 3);
    onChange(clamp(knob.kind === "rows" || knob.kind === "distinct" ? Math.round(next) : next, from, to));
  };
  return (
    <Slider
      label={label}
      min={0}
      max={1}
      step={0.005}
      value={scale(value || from)}
      marks={marks.map(scale)}
      onChange={move}
    />
  );
}
