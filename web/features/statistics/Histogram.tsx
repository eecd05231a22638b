import { useRef, useState } from "preact/hooks";
import type { Bars } from "../../generated";
import { clamp, formatPercent, significant } from "../../ui/format";
import { drag } from "../../ui/hooks";

/** With more bars than this, a sketch draws each two as one. */
const SKETCH_BARS = 12;

/** A distribution as wide as a word. */
export function Sketch({ heights }: { heights: number[] }) {
  const inPairs = () => heights.flatMap((own, at) => (at % 2 ? [] : own + (heights[at + 1] ?? own)));
  const bars = heights.length > SKETCH_BARS ? inPairs() : heights;
  if (bars.length === 0) return null;
  const tallest = Math.max(...bars, 1e-12);
  const outline = bars.map((height, at) => `M${3 * at} 10h2v${-Math.max(1, (10 * height) / tallest)}h-2z`);
  return (
    <svg class="sketch" width={3 * bars.length} height={10} aria-hidden="true">
      <path d={outline.join("")} />
    </svg>
  );
}

interface HistogramProps {
  bars: Bars;
  /** The range to shade, from 0 to 1. */
  shade?: [number, number];
  /** Makes the bars draggable. */
  onChange?: (bar: number, height: number) => void;
}

const percent = (fraction: number) => `${100 * fraction}%`;
const KEY_STEPS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1 };

export function Histogram({ bars: { edges, heights }, shade, onChange }: HistogramProps) {
  const frame = useRef<HTMLDivElement>(null);
  // The scale stands still during a drag, or the bar would run from the pointer.
  const [held, setHeld] = useState<number>();
  const top = held ?? Math.max(...heights, 1e-12) * (onChange ? 1.6 : 1);
  const all = heights.reduce((sum, height) => sum + height, 0);
  const set = (bar: number, height: number) => onChange?.(bar, clamp(significant(height, 3), 0, all * 0.999));

  const handle = (bar: number, height: number, label: string) => ({
    role: "slider" as const,
    tabIndex: 0,
    "aria-label": `Rows from ${label}`,
    "aria-orientation": "vertical" as const,
    "aria-valuenow": height,
    "aria-valuemin": 0,
    "aria-valuemax": 1,
    onPointerDown(start: PointerEvent) {
      const follow = (event: PointerEvent) => {
        const box = frame.current?.getBoundingClientRect();
        if (box) set(bar, (top * (box.bottom - event.clientY)) / box.height);
      };
      setHeld(top);
      drag(start, follow, () => setHeld(undefined));
    },
    onKeyDown(event: KeyboardEvent) {
      const steps = KEY_STEPS[event.key];
      if (!steps) return;
      event.preventDefault();
      set(bar, height + (steps * top) / (event.shiftKey ? 4 : 20));
    },
  });

  return (
    <div class="histogram" data-editable={!!onChange || undefined}>
      <div class="histogram-bars" ref={frame}>
        {heights.map((height, bar) => {
          const label = `${edges[bar]} to ${edges[bar + 1]}`;
          return (
            <div
              key={bar}
              title={`${label}: ${formatPercent(height)} of the rows`}
              {...(onChange && handle(bar, height, label))}
            >
              <i style={{ height: percent(Math.min(1, height / top)) }} />
            </div>
          );
        })}
        {shade && <b style={{ left: percent(shade[0]), width: percent(Math.max(0, shade[1] - shade[0])) }} />}
      </div>
      <div class="note">
        <span>{edges[0]}</span>
        <span>{edges.at(-1)}</span>
      </div>
    </div>
  );
}
