import { useMemo } from "preact/hooks";
import * as v from "valibot";
import type { Diagram, Knob } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { field } from "../../../state/field";
import { useField } from "../../../state/hooks";
import { Select } from "../../../ui/controls";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import { formatPercent, plural } from "../../../ui/format";
import { Tabs } from "../../../ui/Tabs";
import { useEditor } from "../../statistics/editor";
import { Cells } from "./Cells";
import { AxisControls, NoJoins } from "./controls";
import { Legend, planLetter } from "./Legend";
import { AXIS } from "./moved";
import { CHOSEN_AXIS, rangeOf, useHasJoins, useLive, useNumbers, useUnmoved } from "./numbers";

const SIZES = [25, 50, 100, 200];
const COLOURINGS = [
  { value: "plan", label: "By plan" },
  { value: "regret", label: "By regret" },
] as const;

const UP = field("diagram.up", CHOSEN_AXIS, undefined);
const SIZE = field("diagram.size", v.picklist(SIZES), 100);
const COLOURING = field("diagram.colouring", v.picklist(["plan", "regret"]), "plan");

/** Each band of regret starts at one of these. */
const BANDS = [1, 1.001, 1.1, 1.5, 2, 5, 10, 100];

/** Steps of the golden angle keep any number of neighbouring plans apart. All are light enough for black letters. */
const rankColor = (rank: number) => `oklch(${[0.8, 0.7, 0.88][rank % 3]} 0.11 ${(160 + 137.5 * rank) % 360})`;

function regretColor(regret: number): string {
  const band = BANDS.findLastIndex((start) => regret >= start);
  return band <= 0
    ? "var(--kept-wash)"
    : `color-mix(in oklab, var(--bad) ${(100 * band) / (BANDS.length - 1) - 4}%, var(--card))`;
}

/** Across runs the number that the other views move. */
function useAxes() {
  const [[across, setAcross], [up, setUp]] = [useField(AXIS), useField(UP)];
  const { knobs, find } = useNumbers();
  const x = useLive(find(across));
  const isOther = (knob: Knob) => knob.parameter !== x?.parameter;
  const ownUp = up?.parameter === x?.parameter ? undefined : up;
  const y = useLive(
    find(ownUp, (knob) => isOther(knob) && knob.kind === "selectivity") ?? find(undefined, isOther),
  );
  const usual = useUnmoved(x && y ? [x.parameter, y.parameter] : [], "belief")?.knobs ?? [];
  if (!x || !y) return undefined;
  const [xRange, yRange] = [
    usual[0] && rangeOf(usual[0], x.value, across),
    usual[1] && rangeOf(usual[1], y.value, up),
  ];
  return {
    x: { label: "Across", knobs, knob: x, range: xRange, axis: across, onChange: setAcross },
    y: { label: "Up", knobs: knobs.filter(isOther), knob: y, range: yRange, axis: up, onChange: setUp },
  };
}

export function DiagramView() {
  const editor = useEditor();
  const { x, y } = useAxes() ?? {};
  const [[size, setSize], [colouring, setColouring]] = [useField(SIZE), useField(COLOURING)];
  const request = x?.range &&
    y?.range && {
      x: { parameter: x.knob.parameter, ...x.range },
      y: { parameter: y.knob.parameter, ...y.range },
      size,
    };
  const experiment = useExperiment("diagram", request, { showsPartial: true });
  const diagram = experiment.report;
  const key = useMemo(() => diagram && keyOf(diagram, colouring === "regret"), [diagram, colouring]);
  if (!useHasJoins() && (experiment.error || !x)) return <NoJoins title="Plan diagram" />;

  const controls = x && y && (
    <>
      <AxisControls {...x} />
      <AxisControls {...y} />
      <div class="row">
        <Tabs label="Colour" options={COLOURINGS} value={colouring} onChange={setColouring} />
        <Select
          label="Cells"
          value={size}
          options={SIZES.map((side) => [side, `${side} × ${side} cells`])}
          onChange={(side) => setSize(Number(side))}
        />
      </div>
    </>
  );
  const open = (across: number, up: number) =>
    diagram &&
    void editor.set(
      { parameter: diagram.x.knob.parameter, value: across },
      { parameter: diagram.y.knob.parameter, value: up },
    );
  return (
    <ExperimentFrame
      title="Plan diagram"
      experiment={experiment}
      sentence={<Sentence plans={key?.entries.length} byRegret={colouring === "regret"} />}
      controls={controls}
    >
      {diagram && key && (
        <div class="with-legend">
          <Cells diagram={diagram} colors={key.colors} letters={key.letters} onOpen={open} />
          {colouring === "plan" ? <Legend entries={key.entries} /> : <RegretLegend />}
        </div>
      )}
    </ExperimentFrame>
  );
}

function Sentence({ plans, byRegret }: { plans: number | undefined; byRegret: boolean }) {
  if (byRegret)
    return (
      <>
        If the truth lay elsewhere than at the dot, how much dearer than the best would the present plan be?
      </>
    );
  if (plans === undefined) return <>Which plan wins at each value of two numbers?</>;
  if (plans === 1) return <>One plan wins everywhere, whatever these two numbers are.</>;
  return (
    <>
      As these two numbers move, the optimizer picks <b>{plural(plans, "different plan")}</b>. Click a point
      to go there.
    </>
  );
}

/** Plans are lettered from the largest region down, so a plan keeps its letter and colour when the dot moves. */
function keyOf({ cells, regrets, plans }: Diagram, byRegret: boolean) {
  const counts = new Map<number, number>();
  for (const plan of cells) counts.set(plan, (counts.get(plan) ?? 0) + 1);
  const bySize = [...counts].toSorted(([, a], [, b]) => b - a);
  const ranks = new Map(bySize.map(([plan], rank) => [plan, rank]));
  const entries = bySize.flatMap(([index, count], rank) => {
    const [plan, note] = [
      plans[index],
      formatPercent(count / cells.length) + (index === 0 ? ", the present plan" : ""),
    ];
    return plan ? { plan, letter: planLetter(rank), color: rankColor(rank), note } : [];
  });
  const colorOf = (plan: number) => entries[ranks.get(plan) ?? 0]?.color ?? "";
  return {
    entries,
    colors: byRegret ? regrets.map(regretColor) : cells.map(colorOf),
    letters: byRegret ? undefined : new Map([...ranks].map(([plan, rank]) => [plan, planLetter(rank)])),
  };
}

function RegretLegend() {
  return (
    <ul class="plan-legend">
      {BANDS.map((start, band) => (
        <li key={start}>
          <i style={{ background: regretColor(start) }} />
          {["no dearer", `under ${BANDS[2]}×`][band] ?? `${start}× or more`}
        </li>
      ))}
    </ul>
  );
}
