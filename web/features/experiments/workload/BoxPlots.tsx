import { Chart, formatTick } from "../../../draw/Chart";
import type { EstimatorRecord } from "../../../generated";
import { formatNumber, plural, seriesColor } from "../../../ui/format";

/** Powers of ten, evenly spaced round 1, and no more than six of them. */
function ticksBetween(low: number, high: number): number[] {
  const [from, to] = [Math.ceil(Math.log10(low)), Math.floor(Math.log10(high))];
  const powers = Array.from({ length: to - from + 1 }, (_, index) => from + index);
  return powers.filter((power) => power % Math.ceil(powers.length / 6) === 0).map((power) => 10 ** power);
}

function times(ratio: number) {
  if (ratio === 1) return "exact";
  const factor = formatTick(Math.round(Math.max(ratio, 1 / ratio))).replace(/^1×/, "");
  return `${ratio > 1 ? "×" : "÷"}${factor}`;
}

/** Each estimator's errors by number of joins: overestimates above the middle line, underestimates below. */
export function BoxPlots({ estimators }: { estimators: EstimatorRecord[] }) {
  const boxes = estimators.flatMap(({ byJoins }) => byJoins);
  const most = Math.max(...boxes.map(({ joins }) => joins));
  const low = Math.min(0.1, ...boxes.map(({ signed }) => signed.p5));
  const high = Math.max(10, ...boxes.map(({ signed }) => signed.p95));
  const ticks = Array.from({ length: most + 1 }, (_, joins) => joins).filter(
    (joins) => joins % Math.ceil(most / 12 || 1) === 0,
  );
  return (
    <>
      <p class="row workload-legend">
        {estimators.map(({ name }, index) => (
          <span key={name}>
            <i class="regrets-key" style={{ background: seriesColor(index) }} />
            {name}
          </span>
        ))}
      </p>
      <Chart
        label="Errors of the estimates, by number of joins"
        height={260}
        x={{ domain: [-0.5, most + 0.5], ticks, title: "joins in the estimated result" }}
        y={{
          domain: [low / 1.5, high * 1.5],
          log: true,
          ticks: ticksBetween(low, high),
          format: times,
          title: "estimated rows against true rows",
        }}
        margin={{ left: 60 }}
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
    </>
  );
}
