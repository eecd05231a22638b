import { useMemo, useState } from "preact/hooks";
import { Chart, type Plot } from "../../draw/Chart";
import type { Diagram } from "../../generated";
import { useExperiment } from "../../state/experiment";
import { Select } from "../../ui/controls";
import { ExperimentFrame } from "../../ui/ExperimentFrame";
import { clamp, formatNumber, plural } from "../../ui/format";
import { Tabs } from "../../ui/Tabs";
import { useEditor } from "../statistics/editor";
import { unitScale } from "./Curves";
import { useAxis, useKnobs } from "./controls";
import { Legend } from "./SweepDialog";

const COLOURINGS = [
  { value: "plan", label: "By plan" },
  { value: "regret", label: "By regret" },
] as const;
const SIZES = [25, 50, 100, 200];
/** Each band of regret starts at one of these. */
const BANDS = [1, 1.001, 1.1, 1.5, 2, 5, 10, 100];
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** Steps of the golden angle keep any number of neighbouring plans apart. */
const planColor = (plan: number) =>
  `oklch(${[0.74, 0.62, 0.84][plan % 3]} 0.13 ${(160 + 137.5 * plan) % 360})`;
export const regretColor = (regret: number) => {
  const band = BANDS.findLastIndex((start) => regret >= start);
  return band <= 0
    ? "var(--kept-wash)"
    : `color-mix(in oklab, var(--bad) ${(100 * band) / (BANDS.length - 1) - 4}%, var(--card))`;
};

/** One path for each colour, made of runs of equal cells, in units of cells. */
function regions(size: number, color: (cell: number) => string): [string, string][] {
  const paths = new Map<string, string>();
  for (let start = 0, cell = 1; cell <= size * size; cell++) {
    if (cell % size !== 0 && color(cell) === color(start)) continue;
    const run = `M${start % size} ${Math.floor(start / size)}h${cell - start}v1h${start - cell}z`;
    paths.set(color(start), (paths.get(color(start)) ?? "") + run);
    start = cell;
  }
  return [...paths];
}

export function DiagramDialog() {
  const editor = useEditor();
  const { knobs, current } = useKnobs();
  const apart = knobs.filter((knob) => knob !== current);
  const x = useAxis("Across", knobs, current);
  const y = useAxis("Up", knobs, apart.find(({ kind }) => kind === "selectivity") ?? apart[0]);
  const [size, setSize] = useState(100);
  const [colouring, setColouring] = useState<"plan" | "regret">("plan");
  const request = x.request && y.request && { x: x.request, y: y.request, size };
  const experiment = useExperiment("diagram", request, { showsPartial: true });
  const diagram = experiment.report;

  function open(across: number, up: number) {
    if (!diagram) return;
    editor.set(
      { parameter: diagram.x.knob.parameter, value: across },
      { parameter: diagram.y.knob.parameter, value: up },
    );
  }

  const share = (plan: number) => {
    const cells = diagram?.cells ?? [];
    const percent = formatNumber((100 * cells.filter((cell) => cell === plan).length) / cells.length);
    return `${percent}%${plan === 0 ? ", the present plan" : ""}`;
  };
  return (
    <ExperimentFrame title="Plan diagram" experiment={experiment}>
      <div class="row spaced">
        {x.controls}
        {y.controls}
      </div>
      <div class="row">
        <Tabs label="Colour" options={COLOURINGS} value={colouring} onChange={setColouring} />
        <Select
          label="Cells"
          value={size}
          options={SIZES.map((side) => [side, `${side} × ${side} cells`])}
          onChange={(side) => setSize(Number(side))}
        />
        {diagram && <span class="note">{plural(diagram.plans.length, "plan")}</span>}
      </div>
      {diagram && (
        <div class="with-legend grow">
          <Cells diagram={diagram} byRegret={colouring === "regret"} onOpen={open} />
          {colouring === "plan" ? (
            <Legend plans={diagram.plans} color={planColor} note={share} />
          ) : (
            <RegretLegend />
          )}
        </div>
      )}
    </ExperimentFrame>
  );
}

function RegretLegend() {
  return (
    <ul class="plan-legend">
      <li class="note">
        What the present plan would cost if a cell were the truth, over that cell's own plan.
      </li>
      {BANDS.map((start, band) => (
        <li key={start}>
          <i style={{ background: regretColor(start) }} />
          {["no worse", `under ×${BANDS[2]}`][band] ?? `×${start} or more`}
        </li>
      ))}
    </ul>
  );
}

interface CellsProps {
  diagram: Diagram;
  byRegret: boolean;
  onOpen: (x: number, y: number) => void;
}

function Cells({ diagram, byRegret, onOpen }: CellsProps) {
  const { x, y, xs, ys, cells, costs, regrets, plans } = diagram;
  const size = xs.length;
  const [cursor, setCursor] = useState<[number, number]>();
  const paths = useMemo(() => {
    const colors = byRegret ? regrets.map(regretColor) : cells.map(planColor);
    return regions(size, (cell) => colors[cell] ?? "");
  }, [diagram, byRegret]);
  const inside = (index: number) => clamp(Math.floor(index), 0, size - 1);
  const present = [x, y].map((axis) => inside(unitScale(axis)(axis.knob.value || axis.from) * size));
  const [column = 0, row = 0] = (cursor ?? present).map(inside);
  const cell = row * size + column;
  const open = (column: number, row: number) => onOpen(xs[column] ?? x.from, ys[row] ?? y.from);
  const under = (plot: Plot, event: MouseEvent): [number, number] => {
    const [across, up] = plot.at(event);
    return [inside(unitScale(x)(across) * size), inside(unitScale(y)(up) * size)];
  };

  function onKeyDown(event: KeyboardEvent) {
    const step = ARROWS[event.key];
    if (step) setCursor([inside(column + step[0]), inside(row + step[1])]);
    else if (event.key === "Enter") open(column, row);
    else return;
    event.preventDefault();
  }

  const axis = ({ from, to, log, knob }: Diagram["x"]) => ({
    domain: [from, to] as const,
    log,
    title: knob.label,
  });
  return (
    <div class="stack">
      <Chart label="Plan diagram" x={axis(x)} y={axis(y)} margin={{ left: 56 }}>
        {(plot) => (
          <>
            {/* biome-ignore lint/a11y/useSemanticElements: a drawing cannot hold a button */}
            <g
              class="diagram-cells"
              role="button"
              tabindex={0}
              aria-label="Cells: the arrow keys pick one, and Enter opens it"
              transform={`translate(${plot.left} ${plot.bottom}) scale(${(plot.right - plot.left) / size} ${(plot.top - plot.bottom) / size})`}
              onPointerMove={(event) => setCursor(under(plot, event))}
              onPointerLeave={() => setCursor(undefined)}
              onClick={(event) => open(...under(plot, event))}
              onKeyDown={onKeyDown}
            >
              {paths.map(([color, path]) => (
                <path key={color} d={path} style={{ fill: color }} />
              ))}
              <rect x={column} y={row} width={1} height={1} />
            </g>
            <circle
              class="diagram-present"
              cx={plot.x(x.knob.value || x.from)}
              cy={plot.y(y.knob.value || y.from)}
              r={6}
            />
          </>
        )}
      </Chart>
      <p class="diagram-reading" aria-live="polite">
        At {formatNumber(xs[column] ?? 0)} and {formatNumber(ys[row] ?? 0)},{" "}
        <b>{plans[cells[cell] ?? 0]?.label}</b> wins at a cost of {formatNumber(costs[cell] ?? 0)}; the
        present plan costs ×{formatNumber(regrets[cell] ?? 1)}. <span class="muted">Click to open it.</span>
      </p>
    </div>
  );
}
