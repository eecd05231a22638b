// Choosing the numbers that an experiment moves.

import { useMemo, useState } from "preact/hooks";
import type { AxisRequest, Knob, KnobKind } from "../../generated";
import { useRun } from "../../state/hooks";
import { DragNumber } from "../../ui/Num";
import { useEditor } from "../statistics/editor";
import { dragStyle } from "../statistics/KnobNumber";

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

interface KnobSelectProps {
  label: string;
  knobs: Knob[];
  value: string | undefined;
  onChange: (parameter: string) => void;
  class?: string;
}

export function KnobSelect({ label, knobs, value, onChange, class: style }: KnobSelectProps) {
  // There may be hundreds, and a drag changes their values only.
  const groups = useMemo(
    () =>
      Object.entries(GROUPS).map(([kind, title]) => {
        const group = knobs.filter((knob) => knob.kind === kind);
        return (
          group.length > 0 && (
            <optgroup key={kind} label={title}>
              {group.map((knob) => (
                <option key={knob.parameter} value={knob.parameter}>
                  {knob.label}
                </option>
              ))}
            </optgroup>
          )
        );
      }),
    [knobs.map(({ parameter }) => parameter).join()],
  );
  return (
    <select
      class={style}
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {groups}
    </select>
  );
}

/** The query's numbers, and the one that the what-if card and the experiments start with. */
export function useKnobs() {
  const { picked } = useEditor();
  const knobs = useRun("knobs").value ?? [];
  const current = knobs.find(({ parameter }) => parameter === picked.value) ?? knobs[0];
  const pick = (parameter: string) => {
    picked.value = parameter;
  };
  return { knobs, current, pick };
}

/** An axis of an experiment, and the controls that choose its number and its range. */
export function useAxis(label: string, knobs: Knob[], first: Knob | undefined) {
  const [chosen, setChosen] = useState<AxisRequest>();
  const request = chosen ?? (first && { parameter: first.parameter });
  const knob = knobs.find(({ parameter }) => parameter === request?.parameter);
  const end = (key: "from" | "to", index: 0 | 1) =>
    request &&
    knob && (
      <span>
        <span class="muted">{key} </span>
        <DragNumber
          label={`${label}: ${key}`}
          value={request[key] ?? knob.range[index]}
          {...dragStyle(knob)}
          onChange={(value) => setChosen({ ...request, [key]: value })}
        />
      </span>
    );
  const controls = (
    <div class="row">
      <span class="muted">{label}</span>
      <KnobSelect
        label={label}
        knobs={knobs}
        value={knob?.parameter}
        onChange={(parameter) => setChosen({ parameter })}
      />
      {end("from", 0)}
      {end("to", 1)}
    </div>
  );
  return { request, controls };
}
