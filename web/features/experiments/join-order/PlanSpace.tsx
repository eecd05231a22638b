// What all the join orders of a query cost, and where the chosen one lies among them.

import { Chart } from "../../../draw/Chart";
import { textWidth } from "../../../draw/text";
import type { PlanSpaceView as Space } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import {
  clamp,
  classes,
  formatApart,
  formatNumber,
  formatPercent,
  plural,
  type Role,
  roleClass,
} from "../../../ui/format";
import { BlockPicker, NO_JOIN, useJoinBlock } from "./block";

const MARKS = [
  ["best", "kept"],
  ["chosen", "subgraph"],
  ["worst", "bad"],
] as const satisfies [keyof Space, Role][];

/** Each mark's label has a line of its own above the bars, so that no two meet. */
const [LABEL_SIZE, LABEL_LINE] = [13, 19];
/** While no bar would be higher than this, each order is drawn as a dot. */
const [MOST_DOTS, DOT] = [10, 16];

export function PlanSpaceView() {
  const { block, blocks, joinsNothing } = useJoinBlock();
  const experiment = useExperiment("plan-space", block && { block: block.number });
  const space = experiment.report;
  const question = joinsNothing ? NO_JOIN : "How many other plans are there, and what do they cost?";
  return (
    <ExperimentFrame
      title="Plan space"
      experiment={experiment}
      sentence={space ? <Verdict space={space} /> : question}
      controls={blocks.length > 1 && <BlockPicker />}
    >
      {space && (
        <>
          <Histogram space={space} />
          <MarkedPlans space={space} />
          <p class="note">
            {isFew(space) && "Each dot is an order. "}Orders that differ only in the sides or methods of their
            joins count as one.
            {space.sampled && ` The bars show ${plural(space.costed, "order")}, drawn at random.`}
            {!space.worstOfAll && " The worst is the worst of those."}
          </p>
        </>
      )}
    </ExperimentFrame>
  );
}

function Verdict({ space: { count, exactCount, nearBest, sampled, costed, median } }: { space: Space }) {
  if (count === 1) return "These tables can be joined in only one order, so there is nothing to choose.";
  const orders = exactCount ? BigInt(exactCount).toLocaleString("en-US") : `about ${formatNumber(count)}`;
  const nearCount = Math.round(nearBest * costed);
  const near = costed > 100 && nearCount > 0 ? formatPercent(nearBest) : formatNumber(nearCount);
  return (
    <>
      These tables can be joined in <b>{orders}</b> orders. Of{" "}
      {sampled ? `${formatNumber(costed)} drawn at random` : "those"},{" "}
      <b>{nearCount === 0 ? "none" : near}</b> {near === "1" ? "comes" : "come"} within twice the cost of the
      best, and the median costs <b>{formatNumber(median)}</b>.
    </>
  );
}

const isFew = ({ bins }: Space) => bins.every(({ plans }) => plans <= MOST_DOTS);

function Histogram({ space }: { space: Space }) {
  const { bins } = space;
  const domain = [bins[0]?.from ?? 1, bins.at(-1)?.to ?? 2] as const;
  const tallest = Math.max(...bins.map(({ plans }) => plans));
  const hasDots = isFew(space);
  const top = 20 + MARKS.length * LABEL_LINE;
  const costs = formatApart(...MARKS.map(([name]) => space[name].cost));
  const isBestChosen = costs[0] === costs[1];
  return (
    <div class={classes("stack grow plan-space", hasDots && "few")}>
      <Chart
        label="Plans by cost"
        x={{ domain, log: true, title: "cost (logarithmic)" }}
        y={hasDots ? { domain: [0, 1], ticks: [] } : { domain: [0, tallest], title: "orders" }}
        height={hasDots ? top + 60 + tallest * DOT : undefined}
        margin={hasDots ? { top, left: 20, right: 20 } : { top }}
      >
        {({ x, y, bottom, left, right }) => (
          <>
            {hasDots && <path class="plan-space-axis" d={`M${left} ${bottom}H${right}`} />}
            {bins.map(({ from, to, plans }) => (
              <g key={from} class={hasDots ? "plan-space-order" : "plan-space-bin"}>
                <title>{`${plural(plans, "order")} from ${formatNumber(from)} to ${formatNumber(to)}`}</title>
                {hasDots ? (
                  Array.from({ length: plans }, (_, level) => (
                    <circle
                      key={level}
                      cx={(x(from) + x(to)) / 2}
                      cy={bottom - (level + 0.6) * DOT}
                      r={DOT / 2}
                    />
                  ))
                ) : (
                  <rect
                    x={x(from)}
                    width={Math.max(1, x(to) - x(from) - 1)}
                    y={y(plans)}
                    height={bottom - y(plans)}
                  />
                )}
              </g>
            ))}
            {MARKS.map(([name, role], index) => {
              const at = x(Math.max(domain[0], space[name].cost));
              if (name === "chosen" && isBestChosen) return null;
              const title = name === "best" && isBestChosen ? "best and chosen:" : `${name}:`;
              const [label, above] = [`${title} ${costs[index]}`, 16 + LABEL_LINE * index];
              const width = textWidth(label, LABEL_SIZE, true);
              const start = at < (left + right) / 2 ? at + 6 : at - 6 - width;
              return (
                <g key={name} class={`plan-space-mark ${roleClass(role)}`}>
                  <path d={`M${at} ${above}V${bottom}`} />
                  <text x={clamp(start, 0, right - width)} y={above + 11} font-size={LABEL_SIZE}>
                    {label}
                  </text>
                </g>
              );
            })}
          </>
        )}
      </Chart>
    </div>
  );
}

function MarkedPlans({ space }: { space: Space }) {
  const ratios = formatApart(...MARKS.map(([name]) => space[name].ratio));
  return (
    <table class="marked-plans" aria-label="Marked plans">
      <tbody>
        {MARKS.map(([name, role], index) => (
          <tr key={name}>
            <th scope="row">
              <span class={`chip ${roleClass(role)}`}>{name}</span>
            </th>
            <td>
              {name === "chosen" && space.chosen.plan === space.best.plan
                ? "the same order"
                : space[name].plan}
            </td>
            <td class="right">{ratios[index]}×</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
