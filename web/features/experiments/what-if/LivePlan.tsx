import { type Decorate, PlanTree } from "../../../draw/PlanTree";
import { useRun, useSession } from "../../../state/hooks";
import { costsAsPostgres } from "../../../state/settings";
import { Card } from "../../../ui/Card";
import { formatNumber } from "../../../ui/format";
import { NotModelled } from "../../explain/NotModelled";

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

const withoutDetails: Decorate = () => ({ details: [] });

/** The plan that would run now, whatever step Explore was left at. */
export function LivePlan() {
  const session = useSession();
  const end = session.planned.value?.outline.stages.findLast(({ id, count }) => id !== "run" && count > 0);
  const explained = useRun(costsAsPostgres(session) && "explainTree").value;
  const plan = useRun(end && !explained && "planAt", end?.last ?? 0).value;
  const cost = explained?.root.cost?.[1];
  return (
    <Card
      title="The plan now"
      hint={cost === undefined ? "with estimated rows" : `costs ${formatNumber(cost)}`}
    >
      <NotModelled gaps={explained?.notModelled} />
      <PlanTree
        label="The plan now"
        root={(explained ?? plan)?.root}
        decorate={explained ? withoutDetails : inOutline}
        isOther
      />
    </Card>
  );
}
