import { Chart, formatTick } from "../../../draw/Chart";
import type { EstimatorRecord } from "../../../generated";
import { formatNumber, plural, seriesColor } from "../../../ui/format";

function times(ratio: number) {
  if (ratio === 1) return "exact";
  return ratio > 1 ? `×${formatTick(ratio)}` : `÷${formatTick(Math.round(1 / ratio))}`;
}

/** Each estimator's errors by number of joins: overestimates above the middle line, underestimates below. */
export function BoxPlots({ estimators }: { estimators: EstimatorRecord[] }) {
  const boxes = estimators.flatMap(({ byJoins }) => byJoins);
  const most = Math.max(...boxes.map(({ joins }) => joins));
  const low = Math.min(0.1, ...boxes.map(({ signed }) => signed.p5));
  const high = Math.max(10, ...boxes.map(({ signed }) => signed.p95));
  const ticks = Array.from({ length: most + 1 }, (_, joins) => joins);
  return (
    <Chart
      label="Errors of the estimates, by number of joins"
      height={260}
      x={{ domain: [-0.5, most + 0.5], ticks, title: "joins in the estimated result" }}
      y={{
        domain: [low / 1.5, high * 1.5],
        log: true,
        format: times,
        title: "estimated rows against true rows",
      }}
      margin={{ left: 56 }}
    >
      {({ x, y, left, right }) => {
        const slot = Math.min(22, (0.8 * (x(1) - x(0))) / estimators.length);
        return (
          <>
            <path class="chart-rule" d={`M${left} ${y(1)}H${right}`} />
            {estimators.map(({ name, byJoins }, index) =>
              byJoins.map(({ joins, signed, error }) => {
                const middle = x(joins) + (index - (estimators.length - 1) / 2) * slot;
                const half = 0.38 * slot;
                return (
                  <g key={`${name} ${joins}`} class="box-plot" style={{ color: seriesColor(index) }}>
                    <title>{`${name}, ${plural(joins, "join")}, ${plural(error.count, "set")}: median q-error ${formatNumber(error.median)}, 95th percentile ${formatNumber(error.p95)}`}</title>
                    <path
                      d={`M${middle} ${y(signed.p5)}V${y(signed.p25)}M${middle} ${y(signed.p75)}V${y(signed.p95)}`}
                    />
                    <rect
                      x={middle - half}
                      width={2 * half}
                      y={y(signed.p75)}
                      height={y(signed.p25) - y(signed.p75)}
                    />
                    <path d={`M${middle - half} ${y(signed.median)}h${2 * half}`} stroke-width={2.5} />
                  </g>
                );
              }),
            )}
          </>
        );
      }}
    </Chart>
  );
}
