import { useMemo } from "preact/hooks";
import { conditionWording, type Decorate, PlanTree } from "../../draw/PlanTree";
import type { PlanDetail, StepView } from "../../generated";
import { useRun, useSession, useStep } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card, Scroller } from "../../ui/Card";
import { plural } from "../../ui/format";

/** A pass that changes more operators than this has no one subject, so they may be folded away. */
const FEW = 6;

const predicatesIn = (step: StepView | undefined) => (step?.kind === "rule" ? step.predicates : []);

/** The operators that are new or different after the pass that the step sums up. */
function useChangedNodes(step: StepView | undefined): number[] {
  const passes = useSession().planned.value?.outline.passes ?? [];
  const position = passes.findIndex(({ last, outcome }) => last === step?.index && outcome === "changed");
  const { value: diff, pending } = useRun(position >= 0 && "passDiff", position);
  const lines = pending ? undefined : diff?.lines;
  return useMemo(
    () => lines?.filter(({ change }) => change === "added").map(({ node }) => node) ?? [],
    [lines],
  );
}

/** The plan as of the step, with the operators that the step touched. */
export function PlanView() {
  const step = useStep();
  const plan = useRun("planAt", useSession().step.value).value;
  const changed = useChangedNodes(step);
  const decorate = useMemo((): Decorate => {
    const carried = plan?.bag.map(({ predicate }) => predicate) ?? [];
    return (node, { brief }) => {
      const { id, op, details } = node;
      const isTouched = step?.kind === "rule" && step.nodes.includes(id);
      const role = isTouched ? (step.applied ? "changed" : "complement") : undefined;
      // A filter whose conditions are all in the bag stays in the plan only to keep it runnable.
      if (op === "Filter" && details.every(({ predicate }) => carried.includes(predicate)))
        return { role: role ?? "dropped", details: ["on its way down"], line: "σ on its way down" };
      if (changed.includes(id)) return { role: "changed", isSubject: changed.length <= FEW };
      const hasConditions = op === "Filter" || node.join !== null;
      return { ...(isTouched && brief && hasConditions && conditionWording(node, predicatesIn(step))), role };
    };
  }, [step, plan, changed]);

  return (
    <Card
      title="Plan"
      hint={step?.kind === "bind" ? "as written, with estimated rows" : "with estimated rows"}
    >
      <PlanTree label="Plan tree" root={plan?.root} decorate={decorate} />
      {plan && plan.bag.length > 0 && <Bag filters={plan.bag} moving={predicatesIn(step)} />}
      <p class="plan-foot note">
        {step?.kind === "rule" && (
          <span role="math" aria-label={step.algebra}>
            {step.algebra}
          </span>
        )}
        {changed.length > 0 && (
          <>
            <span class="chip role-changed">{plural(changed.length, "operator")}</span> changed or moved in
            this pass
          </>
        )}
      </p>
    </Card>
  );
}

/** The filters that are on their way down the plan, with those that the step is about first. */
function Bag({ filters, moving }: { filters: PlanDetail[]; moving: number[] }) {
  const links = useLinks();
  const isMoving = ({ predicate }: PlanDetail) => predicate !== null && moving.includes(predicate);
  const inOrder = [...filters.filter(isMoving), ...filters.filter((filter) => !isMoving(filter))];
  return (
    <Scroller label="Filters on their way down" class="plan-bag well row">
      <h3>Pushing down {plural(filters.length, "filter")}</h3>
      {inOrder.map((filter, index) => {
        const link = { predicates: filter.predicate === null ? [] : [filter.predicate] };
        return (
          <code key={index} {...links.props(link, "chip", isMoving(filter) && "role-changed")}>
            {filter.text}
          </code>
        );
      })}
    </Scroller>
  );
}
