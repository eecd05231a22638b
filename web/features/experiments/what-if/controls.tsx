// Choosing the numbers that an experiment moves.

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Knob, KnobKind } from "../../../generated";
import { useSession } from "../../../state/hooks";
import { Card } from "../../../ui/Card";
import { Button, Checkbox } from "../../../ui/controls";
import { Menu } from "../../../ui/Menu";
import { DragNumber } from "../../../ui/Num";
import { Counter, CountingStatus } from "../../execution/counts";
import { dragStyle, KnobNumber } from "../../statistics/KnobNumber";
import type { Moved } from "./moved";
import type { ChosenAxis, Range } from "./numbers";

const GROUPS: Record<KnobKind, string> = {
  correlation: "Correlations",
  selectivity: "Filters",
  rows: "Tables",
  storage: "Pages and indexes",
  distinct: "Distinct values",
  nulls: "NULLs",
  skew: "Skew",
  bound: "Bounds",
  share: "Values",
  cardinality: "Joins",
  setting: "Cost model",
};

interface AxisControlsProps {
  label: string;
  knobs: Knob[];
  knob: Knob;
  /** Without it, only the number is chosen. */
  range?: Range | undefined;
  axis: ChosenAxis;
  onChange: (axis: ChosenAxis) => void;
}

/** Chooses an axis's number and its ends, which cannot pass each other. */
export function AxisControls({ label, knobs, knob, range, axis, onChange }: AxisControlsProps) {
  const { parameter } = knob;
  const own = axis?.parameter === parameter ? axis : { parameter };
  const items = useMemo(
    () =>
      Object.entries(GROUPS).flatMap(([kind, group]) =>
        knobs
          .filter((each) => each.kind === kind)
          .map((each) => ({
            group,
            label: each.label,
            checked: each.parameter === parameter,
            onSelect: () => onChange({ parameter: each.parameter }),
          })),
      ),
    [knobs, parameter, onChange],
  );
  const end = (key: keyof Range, value: number, limit: { min: number } | { max: number }) => (
    <span>
      <span class="muted">{key} </span>
      <DragNumber
        label={`${label}: ${key}`}
        value={value}
        {...dragStyle(knob)}
        {...limit}
        onChange={(value) => onChange({ ...own, [key]: value })}
      />
    </span>
  );
  return (
    <div class="row">
      <Menu class="knob-menu" items={items}>
        <span>
          <span class="muted">{label}:</span> {knob.label}
        </span>
      </Menu>
      {range && (
        <span class="row">
          {end("from", range.from, { max: range.to })}
          {end("to", range.to, { min: range.from })}
        </span>
      )}
      {range && (own.from !== undefined || own.to !== undefined) && (
        <Button class="link" onClick={() => onChange({ parameter })}>
          Usual range
        </Button>
      )}
    </div>
  );
}

interface MovedControlsProps {
  moved: Moved;
  hasEnds?: boolean;
  children?: ComponentChildren;
}

/** Which number moves, and whether the optimizer is told. */
export function MovedControls({ moved, hasEnds = false, children }: MovedControlsProps) {
  const { knobs, knob, target, axis, range, setAxis, setKnows } = moved;
  if (!knob) return null;
  return (
    <div class="row moved-controls no-export">
      <AxisControls
        label="Move"
        {...{ knobs, knob, axis }}
        range={hasEnds ? range : undefined}
        onChange={setAxis}
      />
      {setKnows && (
        <Checkbox checked={target === "belief"} onChange={setKnows}>
          The optimizer knows about it
        </Checkbox>
      )}
      {children}
    </div>
  );
}

/** The number's value, to drag or to type. */
export const MovedNumber = ({ moved: { knob, target } }: { moved: Moved }) =>
  knob ? <KnobNumber knob={{ ...knob, stated: true }} target={target} /> : null;

export const Counting = () => <CountingStatus counter={useSession().service(Counter)} />;

export function OpenQuery() {
  const session = useSession();
  if (session.views.value) return null;
  return (
    <Button class="no-export" onClick={() => session.showView("query")}>
      Open the query
    </Button>
  );
}

/** In place of an experiment that has nothing to compare. */
export function NoJoins({ title }: { title: string }) {
  return (
    <Card title={title}>
      <div class="empty no-choice">
        <p>
          This query has no joins to order. Join two tables, and this view will show what their order hangs
          on.
        </p>
        <OpenQuery />
      </div>
    </Card>
  );
}
