import { type ScaleContinuousNumeric, scaleLinear, scaleLog } from "d3-scale";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { formatNumber, raised } from "../ui/format";
import { pointIn, useSize } from "../ui/hooks";

export interface Axis {
  domain: readonly [number, number];
  log?: boolean;
  title?: string;
  /** In place of the automatic ticks; `[]` for none. */
  ticks?: number[];
  format?: (value: number) => string;
}

export type Scale = ScaleContinuousNumeric<number, number>;

export interface Plot {
  x: Scale;
  y: Scale;
  /** The edges of the plotting area, in pixels. */
  left: number;
  right: number;
  top: number;
  bottom: number;
  /** The path through points given in the axes' units. */
  line: (points: (readonly [number, number])[]) => string;
  /** The values under the pointer. */
  at: (event: MouseEvent) => [number, number];
}

interface ChartProps {
  label: string;
  x: Axis;
  y: Axis;
  /** Without a height, the chart fills the spare room of a column. */
  height?: number;
  margin?: Partial<Record<"left" | "right" | "top" | "bottom", number>>;
  children: (plot: Plot) => ComponentChildren;
}

const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

/** A tick is a round mark on a scale, with a narrow margin to fit in, so it alone is abbreviated: 50K, 10⁻⁶. */
export function formatTick(tick: number): string {
  const size = Math.abs(tick);
  if (size > 0 && size < 1e-4) {
    const [digits, power] = tick.toExponential(1).split("e");
    return `${Number(digits)}×10${raised(power ?? "")}`.replace(/^1×/, "");
  }
  return size >= 1e4 && size < 1e15 ? compact.format(tick) : formatNumber(tick);
}

function makeScale({ domain, log }: Axis, range: [number, number]): Scale {
  return (log ? scaleLog() : scaleLinear()).domain(domain).range(range).clamp(true);
}

function ticksOf(axis: Axis, scale: Scale, count: number): number[] {
  if (axis.ticks) return axis.ticks;
  const ticks = scale.ticks(Math.max(2, count));
  if (!axis.log) return ticks;
  const powers = ticks.filter((tick) => Math.abs(Math.log10(tick) - Math.round(Math.log10(tick))) < 1e-9);
  const usable = powers.length > 1 ? powers : ticks;
  return usable.filter((_, index) => index % Math.ceil(usable.length / (count + 1)) === 0);
}

/** Axes and grid lines; `children` draws the marks. */
export function Chart({ label, x: xAxis, y: yAxis, height, margin, children }: ChartProps) {
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const left = margin?.left ?? 46;
  const top = margin?.top ?? (yAxis.title ? 24 : 8);
  const right = size.width - (margin?.right ?? 14);
  const bottom = size.height - (margin?.bottom ?? (xAxis.title ? 38 : 22));
  const [x, y] = [makeScale(xAxis, [left, right]), makeScale(yAxis, [bottom, top])];
  const line: Plot["line"] = (points) =>
    points.map(([a, b], index) => `${index ? "L" : "M"}${x(a)} ${y(b)}`).join("");
  const at: Plot["at"] = (event) => {
    const point = frame.current ? pointIn(frame.current, event) : { x: 0, y: 0 };
    return [x.invert(point.x), y.invert(point.y)];
  };

  return (
    <div
      ref={frame}
      class="chart"
      style={height ? { flex: "var(--chart-flex, none)", height: `${height}px`, minHeight: 0 } : undefined}
    >
      {size.width > 0 && (
        // biome-ignore lint/a11y/useSemanticElements: a drawing is no fieldset
        <svg role="group" aria-label={label}>
          <g class="axis">
            {ticksOf(yAxis, y, Math.floor((bottom - top) / 44)).map((tick) => (
              <g key={tick}>
                <path d={`M${left} ${y(tick)}H${right}`} />
                <text x={left - 7} y={y(tick) + 4} text-anchor="end">
                  {(yAxis.format ?? formatTick)(tick)}
                </text>
              </g>
            ))}
            {yAxis.title && <text y={12}>{yAxis.title}</text>}
          </g>
          <g class="axis" text-anchor="middle">
            {ticksOf(xAxis, x, Math.floor((right - left) / 80)).map((tick) => (
              <text key={tick} x={x(tick)} y={bottom + 16}>
                {(xAxis.format ?? formatTick)(tick)}
              </text>
            ))}
            {xAxis.title && (
              <text x={(left + right) / 2} y={bottom + 33}>
                {xAxis.title}
              </text>
            )}
          </g>
          {children({ x, y, left, right, top, bottom, line, at })}
        </svg>
      )}
    </div>
  );
}
