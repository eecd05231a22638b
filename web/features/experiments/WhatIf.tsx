import { useLayoutEffect, useState } from "preact/hooks";
import type { AxisRequest, Knob, Target } from "../../generated";
import { useExperiment } from "../../state/experiment";
import { useRun, useSession } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { Button, Checkbox } from "../../ui/controls";
import { formatNumber } from "../../ui/format";
import { Icon } from "../../ui/Icon";
import { Problem } from "../../ui/Problem";
import { useEditor } from "../statistics/editor";
import { KnobNumber } from "../statistics/KnobNumber";
import { Curves, describeFlips, SweepSlider } from "./Curves";
import { KnobSelect, useKnobs } from "./controls";

/** One number to move, in the belief or, if the optimizer is not to know, only in the truth. */
export function useWhatIf(believed: Knob | undefined, range?: AxisRequest) {
  const session = useSession();
  const editor = useEditor();
  const parameter = believed?.parameter ?? "";
  const hasTruth = believed?.kind !== "cardinality" && believed?.kind !== "setting";
  const scenario = session.planned.value?.scenario;
  const truth = useRun(!!scenario?.truth && hasTruth && !!believed && "knob", parameter, "truth").value;
  const [hidden, setHidden] = useState<string>();
  const ownTruth = truth?.parameter === parameter ? truth : undefined;
  const differs = !!ownTruth && ownTruth.stated && ownTruth.value !== believed?.value;
  const knows = !scenario?.truth || !(differs || hidden === parameter);
  const target: Target = knows ? "belief" : "truth";
  const knob = knows ? believed : (ownTruth ?? believed);

  // The curves do not depend on the number's own value, so they stay while it is dragged.
  const [stretches, setStretches] = useState(0);
  const request = { x: { parameter, ...range }, target };
  const experiment = useExperiment("sweep", parameter ? request : undefined, {
    inputs: [scenario && editor.origin(scenario, parameter), JSON.stringify(request), stretches],
  });
  const x = experiment.report?.x;
  const hasOwnRange = !!range?.from || !!range?.to;
  const value = knob?.value ?? 0;
  const outside = !hasOwnRange && !!x && value !== 0 && (value < x.from || value > x.to);
  useLayoutEffect(() => {
    if (outside) setStretches((count) => count + 1);
  }, [outside]);

  function setKnows(known: boolean) {
    if (!believed || !knob) return;
    setHidden(known ? undefined : parameter);
    // Not to know of a correlation is to assume independence.
    const ignorant = believed.kind === "correlation" ? 0 : believed.value;
    editor.set(
      { parameter, value: known ? null : knob.value, target: "truth" },
      { parameter, value: known ? knob.value : ignorant },
    );
  }

  return {
    knob,
    target,
    experiment,
    sweep: x?.knob.parameter === parameter ? experiment.report : undefined,
    move: (value: number) => editor.set({ parameter, value, target }),
    toggle: hasTruth && (
      <Checkbox checked={knows} onChange={setKnows}>
        The optimizer knows about it
      </Checkbox>
    ),
  };
}

function question({ kind, label }: Knob): string {
  if (kind === "correlation") return `What if ${label.replace("correlation of ", "")} are correlated?`;
  return `What if the ${label} changed?`;
}

export function WhatIf() {
  const session = useSession();
  const { knobs, current, pick } = useKnobs();
  const joins = session.planned.value?.outline.stages.some(({ id, count }) => id === "fork" && count > 0);
  const { knob, target, experiment, sweep, move, toggle } = useWhatIf(joins ? current : undefined);
  const regret = useRun(target === "truth" && "regret", []).value?.regret;
  if (!knob) {
    return (
      <Card title="What if…">
        <p class="note">
          {joins === false && "Join two tables, and a slider here will show where their order flips."}
        </p>
      </Card>
    );
  }

  const actions = (
    <>
      <KnobNumber knob={{ ...knob, stated: true }} target={target} />
      <span class="knob-picker no-export" title="Move another number">
        <Icon name="down" />
        <KnobSelect label="The number to move" knobs={knobs} value={knob.parameter} onChange={pick} />
      </span>
    </>
  );
  return (
    <Card title={question(knob)} actions={actions} class="what-if">
      <Problem error={experiment.error} />
      <div class="what-if-chart">
        {sweep && (
          <>
            <Curves sweep={sweep} value={knob.value} height={128} />
            <div class="what-if-track">
              <SweepSlider sweep={sweep} value={knob.value} onChange={move} />
              <div class="note">
                <b>{describeFlips(sweep)}</b>
                {knob.kind === "correlation"
                  ? "fully dependent"
                  : `${formatNumber(sweep.x.from)} to ${formatNumber(sweep.x.to)}`}
              </div>
            </div>
          </>
        )}
      </div>
      <div class="row">
        {toggle}
        {regret !== undefined && (
          <Button class="link" onClick={() => session.showView("regret")}>
            regret ×{formatNumber(regret)}
          </Button>
        )}
      </div>
    </Card>
  );
}
