import { PlanTree } from "../../../draw/PlanTree";
import { useRun, useSession } from "../../../state/hooks";
import { Card } from "../../../ui/Card";

/** The plan that would run now, whatever step Explore was left at. */
export function LivePlan() {
  const stages = useSession().planned.value?.outline.stages;
  const end = stages?.findLast(({ id, count }) => id !== "run" && count > 0);
  const plan = useRun(end && "planAt", end?.last ?? 0).value;
  return (
    <Card title="The plan now" hint="with estimated rows">
      <PlanTree label="The plan now" root={plan?.root} isOther />
    </Card>
  );
}
