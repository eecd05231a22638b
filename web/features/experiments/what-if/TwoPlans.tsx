// Two plans and a slider: the chosen plan, its nearest rival along one number, and why it wins.

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Sweep, TextRange } from "../../../generated";
import { useRun, useSession } from "../../../state/hooks";
import { Caption } from "../../../ui/Caption";
import { Card } from "../../../ui/Card";
import { Button } from "../../../ui/controls";
import { classes, formatNumber, plural } from "../../../ui/format";
import { Problem } from "../../../ui/Problem";
import { NotModelled } from "../../explain/NotModelled";
import { Contenders } from "./Contenders";
import { Counting, MovedControls, MovedNumber, OpenQuery } from "./controls";
import { FlipSlider } from "./FlipSlider";
import { type Moved, useMoved } from "./moved";
import { useHasJoins } from "./numbers";

const NO_RANGES: TextRange[] = [];

interface TwoPlansProps {
  /** For a newcomer: the slider is the only control. */
  plain?: boolean;
  /** Goes before the plans, and is told the parts of the query that the number is about. */
  beside?: (lit: TextRange[]) => ComponentChildren;
}

/** A slide or an embed that is made on the first screen is as plain as that screen. */
export function TwoPlansView() {
  const plain = useSession().place.value === "start";
  return (
    <Card title="Two plans" class={classes(plain && "two-plans-plain")}>
      <TwoPlans plain={plain} />
    </Card>
  );
}

export function TwoPlans({ plain = false, beside }: TwoPlansProps) {
  const session = useSession();
  const moved = useMoved();
  const { knob, target, range, sweep } = moved;
  const rivals = useMemo(
    () => sweep && { plans: sweep.plans, stretches: sweep.stretches, log: sweep.x.log },
    [sweep],
  );
  const request = { parameter: knob?.parameter ?? "", target, rivals };
  const { value: report, error } = useRun(knob && moved.isCounted && "twoPlans", request);
  const isBroken = !!session.error.value;
  const lit = (!isBroken && report?.question.ranges) || NO_RANGES;
  const before = useMemo(() => beside?.(lit), [beside, lit]);
  const stale = isBroken && "stale";
  const hasJoins = useHasJoins();
  const hasChoice = report ? report.sides.length > 0 : hasJoins;

  return (
    <div class={classes("two-plans", plain && "plain")}>
      <div class="two-plans-figure">
        {before && <div class="two-plans-beside">{before}</div>}
        <div class={classes("two-plans-pictures", stale)}>
          {report && hasChoice && <Contenders sides={report.sides} />}
          <NotModelled gaps={report?.notModelled} />
          {report && report.later > 0 && (
            <p class="note">Both plans then join {plural(report.later, "more table")} alike.</p>
          )}
          {(!hasChoice || (isBroken && !report)) && (
            <div class="empty no-choice">
              <p>
                {report ? (
                  <Caption parts={report.caption} explains={!plain} />
                ) : (
                  "Write a query that joins tables, and its plans will be here."
                )}
              </p>
              {!beside && <OpenQuery />}
            </div>
          )}
          {!moved.isCounted && <Counting />}
          <Problem error={error} />
        </div>
        {knob && range && hasChoice && (
          <div class={classes("two-plans-lever", stale)}>
            <h3>
              {report?.question.parts.map(({ text, role }) => (role === "code" ? <mark>{text}</mark> : text))}{" "}
              {!plain && <MovedNumber moved={moved} />}
            </h3>
            <FlipSlider
              {...{ moved, knob, range }}
              ends={(isUsual(moved) && report?.question.ends) || [range.from, range.to].map(formatNumber)}
              showsValue={plain}
            />
            <Problem error={moved.experiment.error} />
          </div>
        )}
        {hasChoice && (
          <p class={classes("two-plans-why", stale)} aria-live="polite">
            {sweep && <NoFlip sweep={sweep} plain={plain} />}
            <Caption parts={report?.caption} selects={false} explains={!plain} />
            {target === "truth" && moved.isCounted && <RegretLink />}
          </p>
        )}
      </div>
      {!plain && hasChoice && <MovedControls moved={moved} />}
    </div>
  );
}

/** Words for the ends suit only the range that they were written for. */
const isUsual = ({ knob, range, axis }: Moved) =>
  axis?.from === undefined && axis?.to === undefined && (knob?.log || range?.from === knob?.range[0]);

/** Says why the slider changes nothing, if that is so, and what would. */
export function NoFlip({ sweep: { flips, ignored, x }, plain }: { sweep: Sweep; plain?: boolean }) {
  const session = useSession();
  if (flips.length > 0) return null;
  const estimator = ignored?.estimator;
  const [action, act] = estimator
    ? [`Use the ${estimator} estimator`, () => session.set("estimate.model", estimator)]
    : ["Find a number that flips it", () => session.showView("sensitivity")];
  return (
    <>
      <b>
        {ignored?.reason ?? `The plan never flips between ${formatNumber(x.from)} and ${formatNumber(x.to)}.`}
      </b>{" "}
      {(estimator || !(plain || session.views.value)) && (
        <Button class="link no-export" onClick={act}>
          {action}.
        </Button>
      )}{" "}
    </>
  );
}

function RegretLink() {
  const session = useSession();
  const judged = useRun("regret", []).value;
  if (!judged) return null;
  return (
    <>
      {" "}
      {judged.remark}{" "}
      {judged.regret > 1 && (
        <Button class="link" onClick={() => session.showView("regret")}>
          It costs {formatNumber(judged.regret)}× the best.
        </Button>
      )}
    </>
  );
}
