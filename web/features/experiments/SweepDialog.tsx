import type { NamedPlan } from "../../generated";
import { ExperimentFrame } from "../../ui/ExperimentFrame";
import { formatNumber, seriesColor } from "../../ui/format";
import { KnobNumber } from "../statistics/KnobNumber";
import { Curves, describeFlips, SweepSlider } from "./Curves";
import { useAxis, useKnobs } from "./controls";
import { useWhatIf } from "./WhatIf";

interface LegendProps {
  plans: NamedPlan[];
  color: (plan: number) => string;
  note: (plan: number) => string;
}

export function Legend({ plans, color, note }: LegendProps) {
  return (
    <ul class="plan-legend">
      {plans.map(({ label, tree }, plan) => (
        <li key={tree}>
          <i style={{ background: color(plan) }} />
          <div>
            <b>{label}</b> <span class="muted">{note(plan)}</span>
            <div class="note">{tree}</div>
          </div>
        </li>
      ))}
    </ul>
  );
}

export function SweepDialog() {
  const { knobs, current } = useKnobs();
  const axis = useAxis("Move", knobs, current);
  const believed = knobs.find(({ parameter }) => parameter === axis.request?.parameter);
  const { knob, target, experiment, sweep, move, toggle } = useWhatIf(believed, axis.request);

  function wins(plan: number): string {
    if (!sweep) return "";
    const starts = [{ value: sweep.x.from, to: sweep.points[0]?.best }, ...sweep.flips];
    const spans = starts.flatMap(({ value, to }, index) =>
      to === plan ? `${formatNumber(value)} to ${formatNumber(starts[index + 1]?.value ?? sweep.x.to)}` : [],
    );
    return spans.length > 0 ? `wins from ${spans.join(" and ")}` : "never wins";
  }

  return (
    <ExperimentFrame title="Sweep" experiment={experiment}>
      <div class="row spaced">
        {axis.controls}
        {toggle}
      </div>
      {sweep && knob && (
        <div class="with-legend grow">
          <div class="stack">
            <Curves sweep={sweep} value={knob.value} />
            <div class="what-if-track large">
              <SweepSlider sweep={sweep} value={knob.value} onChange={move} />
              <div class="note">
                <b>{describeFlips(sweep)}</b>
                <span>
                  now <KnobNumber knob={{ ...knob, stated: true }} target={target} />
                </span>
              </div>
            </div>
          </div>
          <Legend plans={sweep.plans} color={seriesColor} note={wins} />
        </div>
      )}
    </ExperimentFrame>
  );
}
