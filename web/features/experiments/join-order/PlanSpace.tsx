// What all the join orders of a query cost, and where the chosen one lies among them.

import { Chart } from "../../../draw/Chart";
import { textWidth } from "../../../draw/text";
import type { PlanSpaceView as Space } from "../../../generated";
import { useExperiment } from "../../../state/experiment";
import { ExperimentFrame } from "../../../ui/ExperimentFrame";
import {
  clamp,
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
            Orders that differ only in the sides or methods of their joins count as one.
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
  const near = nearBest === 0 ? "none" : formatPercent(nearBest);
  return (
    <>
      These tables can be joined in <b>{orders}</b> orders. Of{" "}
      {sampled ? `${formatNumber(costed)} drawn at random` : "those"}, <b>{near}</b> come within twice the
      cost of the best, and the median costs <b>{formatNumber(median)}</b>.
    </>
  );
}

function Histogram({ space }: { space: Space }) {
  const { bins } = space;
  const domain = [bins[0]?.from ?? 1, bins.at(-1)?.to ?? 2] as const;
  const tallest = Math.max(...bins.map(({ plans }) => plans));
  const ticks = tallest < 8 ? Array.from({ length: tallest + 1 }, (_, tick) => tick) : undefined;
  const costs = formatApart(...MARKS.map(([name]) => space[name].cost));
  const isBestChosen = costs[0] === costs[1];
  return (
    <div class="stack grow plan-space">
      <Chart
        label="Plans by cost"
        x={{ domain, log: true, title: "cost (logarithmic)" }}
        y={{ domain: [0, tallest], ticks, title: "orders" }}
        margin={{ top: 20 + MARKS.length * LABEL_LINE }}
      >
        {({ x, y, bottom, left, right }) => (
          <>
            {bins.map(({ from, to, plans }) => (
              <rect
                key={from}
                class="plan-space-bin"
                x={x(from)}
                width={Math.max(1, x(to) - x(from) - 1)}
                y={y(plans)}
                height={bottom - y(plans)}
              >
                <title>{`${plural(plans, "order")} from ${formatNumber(from)} to ${formatNumber(to)}`}</title>
              </rect>
            ))}
            {MARKS.map(([name, role], index) => {
              const at = x(Math.max(domain[0], space[name].cost));
              if (name === "chosen" && isBestChosen) return null;
              const title = name === "best" && isBestChosen ? "best and chosen:" : `${name}:`;
              const [label, top] = [`${title} ${costs[index]}`, 16 + LABEL_LINE * index];
              const width = textWidth(label, LABEL_SIZE, true);
              const start = at < (left + right) / 2 ? at + 6 : at - 6 - width;
              return (
                <g key={name} class={`plan-space-mark ${roleClass(role)}`}>
                  <path d={`M${at} ${top}V${bottom}`} />
                  <text x={clamp(start, 0, right - width)} y={top + 11} font-size={LABEL_SIZE}>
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
