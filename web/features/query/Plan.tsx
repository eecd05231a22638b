import { useMemo } from "preact/hooks";
import { type Decorate, PlanTree } from "../../draw/PlanTree";
import { useRun, useSession, useStep } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card } from "../../ui/Card";
import type { Role } from "../../ui/format";

/** The plan as of the step, with the operators that the step touched. */
export function PlanView() {
  const session = useSession();
  const links = useLinks();
  const step = useStep();
  const plan = useRun("planAt", session.step.value).value;
  const decorate = useMemo((): Decorate => {
    const carried = plan?.bag.map(({ predicate }) => predicate) ?? [];
    return ({ id, op, details }) => {
      let role: Role | undefined;
      if (step?.kind === "rule" && step.nodes.includes(id)) role = step.applied ? "changed" : "complement";
      // A filter whose conditions are all in the bag stays in the plan only to keep it runnable.
      const emptied = op === "Filter" && details.every(({ predicate }) => carried.includes(predicate));
      return emptied ? { role: role ?? "dropped", details: ["in the bag"], line: "σ in the bag" } : { role };
    };
  }, [step, plan]);

  let hint = "estimated rows on each edge";
  if (step?.kind === "rule") hint = step.algebra;
  if (step?.kind === "bind") hint = "as it was written";
  return (
    <Card title="Plan" hint={hint}>
      <PlanTree label="Plan tree" root={plan?.root} decorate={decorate} />
      {plan && plan.bag.length > 0 && (
        <div class="bag well row">
          <h3>Filters in the bag</h3>
          {plan.bag.map(({ text, predicate }, index) => {
            const link = { predicates: predicate === null ? [] : [predicate] };
            return (
              <code key={index} title={text} {...links.props(link, "chip clip role-changed")}>
                {text}
              </code>
            );
          })}
        </div>
      )}
    </Card>
  );
}
