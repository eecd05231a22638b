import { type Decorate, PlanTree } from "../../../draw/PlanTree";
import { useRun, useSession } from "../../../state/hooks";
import { Card } from "../../../ui/Card";

/** Beside an experiment only the plan's shape matters, so a table stands for its scan and its filter. */
const inOutline: Decorate = ({ op, alias }, { title, rows, children: [input] }) => {
  const isOverTable = op === "Filter" && input?.children.length === 0;
  if (input && (op === "Project" || isOverTable)) return { ...input, rows };
  return {
    title: op === "Scan" && alias ? alias : title.replace(/^⋈ HashJoin$/, "⋈"),
    details: [],
    side: undefined,
  };
};

/** The plan that would run now, whatever step Explore was left at. */
export function LivePlan() {
  const stages = useSession().planned.value?.outline.stages;
  const end = stages?.findLast(({ id, count }) => id !== "run" && count > 0);
  const plan = useRun(end && "planAt", end?.last ?? 0).value;
  return (
    <Card title="The plan now" hint="with estimated rows">
      <PlanTree label="The plan now" root={plan?.root} decorate={inOutline} isOther />
    </Card>
  );
}
