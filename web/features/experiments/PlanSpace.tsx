import { Chart } from "../../draw/Chart";
import type { PlanSpaceView as Space } from "../../generated";
import { useExperiment } from "../../state/experiment";
import { ExperimentFrame } from "../../ui/ExperimentFrame";
import { formatNumber, plural, type Role, roleClass } from "../../ui/format";
import { Num } from "../../ui/Num";
import { useBlock } from "../search/block";
import { NoJoin } from "../search/QueryGraph";

const MARKS = [
  ["best", "kept"],
  ["chosen", "subgraph"],
  ["worst", "bad"],
] as const satisfies [keyof Space, Role][];

function Histogram({ space }: { space: Space }) {
  const { bins } = space;
  const domain = [bins[0]?.from ?? 1, bins.at(-1)?.to ?? 2] as const;
  const tallest = Math.max(...bins.map(({ plans }) => plans));
  const ticks = tallest < 8 ? Array.from({ length: tallest + 1 }, (_, tick) => tick) : undefined;
  return (
    <Chart
      label="Plans by cost"
      x={{ domain, log: true, title: "cost (logarithmic)" }}
      y={{ domain: [0, tallest * 1.25], ticks, title: space.sampled ? "sampled plans" : "plans" }}
    >
      {({ x, y, top, bottom, left, right }) => (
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
              <title>{`${plural(plans, "plan")} from ${formatNumber(from)} to ${formatNumber(to)}`}</title>
            </rect>
          ))}
          {MARKS.map(([name, role], index) => {
            const at = x(Math.max(domain[0], space[name].cost));
            const side = at < (left + right) / 2 ? 1 : -1;
            return (
              <g key={name} class={`plan-space-mark ${roleClass(role)}`}>
                <path d={`M${at} ${top + 16 * index}V${bottom}`} />
                <text x={at + 6 * side} y={top + 16 * index + 11} text-anchor={side > 0 ? "start" : "end"}>
                  {name} {formatNumber(space[name].cost)}
                </text>
              </g>
            );
          })}
        </>
      )}
    </Chart>
  );
}

export function PlanSpaceView() {
  const { graph, none } = useBlock();
  const experiment = useExperiment("plan-space", graph ? { block: graph.block } : undefined);
  return (
    <ExperimentFrame title="Plan space" experiment={experiment}>
      {none && <NoJoin />}
      {experiment.report && <Findings space={experiment.report} />}
      {!experiment.report && experiment.progress && <p class="empty">Counting the plans…</p>}
    </ExperimentFrame>
  );
}

function Findings({ space }: { space: Space }) {
  const count = space.exactCount
    ? BigInt(space.exactCount).toLocaleString("en-US")
    : `about ${formatNumber(space.count)}`;
  return (
    <div class="stack grow plan-space">
      <p class="finding">
        The query graph allows <b>{count}</b> {space.count === 1 ? "plan" : "plans"}.{" "}
        {space.sampled ? `Of ${formatNumber(space.costed)} drawn uniformly,` : "Of these,"}{" "}
        {formatNumber(100 * space.nearBest)}% cost at most twice the best, and the median costs{" "}
        <Num value={space.median} />.
      </p>
      <Histogram space={space} />
      <table aria-label="Marked plans">
        <tbody>
          {MARKS.map(([name, role]) => (
            <tr key={name}>
              <th>
                <span class={`chip ${roleClass(role)}`}>{name}</span>
              </th>
              <td>{space[name].plan}</td>
              <td class="right">
                <Num value={space[name].ratio} />×
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <p class="note">
        Trees that differ only in the sides or methods of their joins count as one.
        {!space.worstOfAll && " The worst plan is the worst of the sample."}
      </p>
    </div>
  );
}
