import { useMemo } from "preact/hooks";
import * as v from "valibot";
import type { Sweep, Target } from "../../../generated";
import { field } from "../../../state/field";
import { useField } from "../../../state/hooks";
import { Checkbox } from "../../../ui/controls";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import { formatNumber, seriesColor } from "../../../ui/format";
import { Curves, MARGIN } from "./Curves";
import { Counting, MovedControls, MovedNumber, NoJoins } from "./controls";
import { FlipSlider, winnerAt } from "./FlipSlider";
import { Legend, planLetter } from "./Legend";
import { useMoved } from "./moved";
import { useHasJoins } from "./numbers";
import { NoFlip } from "./TwoPlans";

const IS_RELATIVE = field("sweep.relative", v.boolean(), false);

const list = new Intl.ListFormat("en-GB");

export function SweepView() {
  const moved = useMoved();
  const [isRelative, setRelative] = useField(IS_RELATIVE);
  const { knob, target, range, experiment, sweep } = moved;
  const entries = useMemo(
    () =>
      sweep?.plans.map((plan, index) => ({
        plan,
        letter: planLetter(index),
        color: seriesColor(index),
        note: wins(sweep, index),
      })),
    [sweep],
  );
  if (!useHasJoins() && (experiment.error || !knob)) return <NoJoins title="Sweep" />;

  const sentence = knob && (
    <>
      With the {knob.label} at <MovedNumber moved={moved} />
      {sweep ? <Verdict sweep={sweep} value={knob.value} target={target} /> : ", which plan is the cheapest?"}
    </>
  );
  return (
    <ExperimentFrame
      title="Sweep"
      experiment={experiment}
      sentence={sentence}
      controls={
        <MovedControls moved={moved} hasEnds>
          <Checkbox checked={isRelative} onChange={setRelative}>
            Costs over the winner's
          </Checkbox>
        </MovedControls>
      }
    >
      {!moved.isCounted && <Counting />}
      {sweep && entries && knob && range && (
        <>
          <div class="sweep grow">
            <Curves sweep={sweep} value={knob.value} isRelative={isRelative} />
            <div style={{ margin: `0 ${MARGIN.right}px 0 ${MARGIN.left}px` }}>
              <FlipSlider {...{ moved, knob, range }} color={seriesColor} />
            </div>
          </div>
          <Legend entries={entries} />
          <p class="note">
            The grey line is the optimizer's plan.{" "}
            {sweep.countsGroupings && "Costs count joins and groupings. "}
            {target === "belief" &&
              missesCheaper(sweep) &&
              "Where another is cheaper, the optimizer's shortcuts keep it from trying that one."}
          </p>
        </>
      )}
    </ExperimentFrame>
  );
}

function Verdict({ sweep, value, target }: { sweep: Sweep; value: number; target: Target }) {
  const { x, plans, points, flips } = sweep;
  const name = (plan = 0) => (
    <b style={{ color: seriesColor(plan) }}>
      {planLetter(plan)}: {plans[plan]?.label}
    </b>
  );
  if (value > x.to || (value < x.from && value !== 0))
    return <>, the plan is outside the range that is drawn.</>;
  const best = winnerAt(sweep, value);
  const chosen = target === "truth" ? points[0]?.chosen : best;
  return (
    <>
      , the optimizer {target === "truth" ? "is not told, and keeps" : "picks"} {name(chosen)}.{" "}
      {chosen !== best && <>The best would be {name(best)}.</>}
      {flips.length === 0 && <NoFlip sweep={sweep} />}
    </>
  );
}

const missesCheaper = ({ points }: Sweep) =>
  points.some(({ costs, chosen }) => Math.min(...costs) < 0.999 * (costs[chosen] ?? 0));

function wins({ x, stretches, flips }: Sweep, plan: number): string {
  const bounds = [x.from, ...flips.map(({ rounded }) => rounded), x.to].map(formatNumber);
  const spans = stretches.flatMap((stretch, index) =>
    stretch.plan === plan ? `from ${bounds[index]} to ${bounds[index + 1]}` : [],
  );
  if (spans.length > 3) return `wins in ${spans.length} stretches`;
  return spans.length > 0 ? `wins ${list.format(spans)}` : "never wins";
}
