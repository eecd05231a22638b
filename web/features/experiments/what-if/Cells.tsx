// The picture of a plan diagram. A cell is centred on the values at which it was planned.

import { useMemo, useRef, useState } from "preact/hooks";
import { Chart, type Plot } from "../../../draw/Chart";
import type { Diagram } from "../../../generated";
import { capitalized, clamp, formatNumber } from "../../../ui/format";
import { unitScale } from "./FlipSlider";

type Cell = [column: number, row: number];

const ARROWS: Record<string, Cell> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
/** A region with less than this share of a side round its letter has no room for it. */
const LETTER_ROOM = 0.035;

/** A box over some cells of a row, in units of cells. Those on the diagram's edge are half as large. */
function run(first: number, last: number, row: number, size: number): string {
  const edge = (at: number) => clamp(at, 0, size - 1);
  return `M${edge(first - 0.5)} ${edge(row - 0.5)}H${edge(last + 0.5)}V${edge(row + 0.5)}H${edge(first - 0.5)}z`;
}

/** One path for each colour, made of runs of equal cells. */
function regions(colors: string[], size: number): [string, string][] {
  const paths = new Map<string, string>();
  for (let start = 0, cell = 1; cell <= colors.length; cell++) {
    const color = colors[start] ?? "";
    if (cell % size !== 0 && colors[cell] === color) continue;
    paths.set(
      color,
      (paths.get(color) ?? "") + run(start % size, (cell - 1) % size, Math.floor(start / size), size),
    );
    start = cell;
  }
  return [...paths];
}

/** For each plan that has room for a letter, the middle of the largest square that it fills. */
function middles(cells: number[], size: number): Map<number, Cell> {
  const sides: number[] = [];
  const largest = new Map<number, { side: number; at: Cell }>();
  for (const [cell, plan] of cells.entries()) {
    const [column, row] = [cell % size, Math.floor(cell / size)];
    const before = [cell - 1, cell - size, cell - size - 1];
    const sideAt = (other: number) => (column > 0 && cells[other] === plan ? (sides[other] ?? 0) : 0);
    const side = 1 + Math.min(...before.map(sideAt));
    sides.push(side);
    if (side > (largest.get(plan)?.side ?? 2 * LETTER_ROOM * size))
      largest.set(plan, { side, at: [column - (side - 1) / 2, row - (side - 1) / 2] });
  }
  return new Map([...largest].map(([plan, { at }]) => [plan, at]));
}

interface CellsProps {
  diagram: Diagram;
  /** By cell. */
  colors: string[];
  /** By plan. */
  letters: Map<number, string> | undefined;
  onOpen: (x: number, y: number) => void;
}

export function Cells({ diagram, colors, letters, onOpen }: CellsProps) {
  const { x, y, xs, ys, cells, costs, regrets, plans, countsGroupings } = diagram;
  const [size, last] = [xs.length, xs.length - 1];
  const [cursor, setCursor] = useState<Cell>();
  /** A click's own position is in whole pixels, and may lie in the neighbour of the cell that was pointed at. */
  const pressed = useRef<Cell>(undefined);
  const paths = useMemo(() => regions(colors, size), [colors]);
  const lettered = useMemo(() => [...middles(cells, size)], [cells]);
  const inside = (index: number) => clamp(Math.round(index), 0, last);
  const cellAt = (across: number, up: number): Cell => [
    inside(unitScale(x)(Math.max(across, x.from)) * last),
    inside(unitScale(y)(Math.max(up, y.from)) * last),
  ];
  const [column = 0, row = 0] = (cursor ?? cellAt(x.knob.value, y.knob.value)).map(inside);
  const cell = row * size + column;
  const open = ([column, row]: Cell) => onOpen(xs[column] ?? x.from, ys[row] ?? y.from);

  function onKeyDown(event: KeyboardEvent) {
    const step = ARROWS[event.key];
    if (step) setCursor([inside(column + step[0]), inside(row + step[1])]);
    else if (event.key === "Enter") open([column, row]);
    else return;
    event.preventDefault();
  }

  function picture(plot: Plot) {
    const [across, up] = [(plot.right - plot.left) / last, (plot.top - plot.bottom) / last];
    return (
      <>
        {/* biome-ignore lint/a11y/useSemanticElements: a drawing cannot hold a button */}
        <g
          class="diagram-cells"
          role="button"
          tabindex={0}
          aria-label="Cells: the arrow keys pick one, and Enter opens it"
          transform={`translate(${plot.left} ${plot.bottom}) scale(${across} ${up})`}
          onPointerMove={(event) => setCursor(cellAt(...plot.at(event)))}
          onPointerLeave={() => setCursor(undefined)}
          onPointerDown={(event) => {
            pressed.current = cellAt(...plot.at(event));
          }}
          onClick={() => open(pressed.current ?? [column, row])}
          onKeyDown={onKeyDown}
        >
          {paths.map(([color, path]) => (
            <path key={color} d={path} style={{ fill: color }} />
          ))}
          {cursor && <path class="diagram-cursor no-export" d={run(column, column, row, size)} />}
        </g>
        {lettered.map(([plan, at]) => (
          <text
            key={plan}
            class="diagram-letter"
            x={plot.left + across * at[0]}
            y={plot.bottom + up * at[1] + 5}
          >
            {letters?.get(plan)}
          </text>
        ))}
        <circle
          class="diagram-present"
          cx={plot.x(Math.max(x.knob.value, x.from))}
          cy={plot.y(Math.max(y.knob.value, y.from))}
          r={6}
        />
      </>
    );
  }

  const axis = ({ from, to, log }: Diagram["x"]) => ({ domain: [from, to] as const, log });
  const regret = formatNumber(regrets[cell] ?? 1);
  return (
    <div class="diagram">
      <p class="note">↑ {capitalized(y.knob.label)}</p>
      <Chart label="Plan diagram" x={axis(x)} y={axis(y)} margin={{ left: 56 }}>
        {picture}
      </Chart>
      <p class="note right">{capitalized(x.knob.label)} →</p>
      <p class="diagram-reading" aria-live="polite">
        At {formatNumber(xs[column] ?? 0)} and {formatNumber(ys[row] ?? 0)},{" "}
        <b>{plans[cells[cell] ?? 0]?.label}</b> wins at a cost of {formatNumber(costs[cell] ?? 0)}
        {countsGroupings && ", counting joins and groupings"}.{" "}
        {cells[cell] !== 0 && `The present plan would cost ${regret}× as much.`}
      </p>
    </div>
  );
}
