import { useMemo } from "preact/hooks";
import * as v from "valibot";
import { type Decorate, PlanTree, predicatesOf } from "../../draw/PlanTree";
import { wordingOf } from "../../draw/plan-wording";
import type { PlanDetail, StepView } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession, useStep } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card, Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { plural } from "../../ui/format";

/** A pass that changes more operators than this has no one subject, so they may be folded away. */
const FEW = 6;

const LISTS_BAG = field("plan.bag", v.boolean(), false);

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
  const [listsBag, setListsBag] = useField(LISTS_BAG);
  const decorate = useMemo((): Decorate => {
    const [carried, moving] = [predicatesOf(plan?.bag ?? []), predicatesIn(step)];
    return (node) => {
      const { id, op, details } = node;
      if (changed.includes(id)) return { role: "changed", isSubject: changed.length <= FEW };
      const own = predicatesOf(details);
      // The plan shows each filter of the bag as far down as it has been carried.
      const isProvisional = op === "Filter" && own.length > 0 && own.every((each) => carried.includes(each));
      const isMoving = isProvisional && own.some((each) => moving.includes(each));
      if (step?.kind !== "rule" || !(isMoving || step.nodes.includes(id))) return { isProvisional };
      return { ...wordingOf(node, moving), isProvisional, role: step.applied ? "changed" : "complement" };
    };
  }, [step, plan, changed]);

  const bag = plan?.bag ?? [];
  return (
    <Card
      title="Plan"
      hint={step?.kind === "bind" ? "as written, with estimated rows" : "with estimated rows"}
    >
      <PlanTree label="Plan tree" root={plan?.root} decorate={decorate} />
      {listsBag && bag.length > 0 && <Bag filters={bag} moving={predicatesIn(step)} />}
      <p class="plan-foot note">
        {bag.length > 0 && (
          <Button
            class="plan-bag-key"
            title="Dashed filters are still being carried down the plan. Click to list them."
            aria-expanded={listsBag}
            onClick={() => setListsBag(!listsBag)}
          >
            Pushing down {plural(bag.length, "filter")}
          </Button>
        )}
        {step?.kind === "rule" && (
          <span role="math" aria-label={step.algebra}>
            {step.algebra}
          </span>
        )}
        {changed.length > 0 && (
          <span>
            <span class="chip role-changed">{plural(changed.length, "operator")}</span> changed or moved in
            this pass
          </span>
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
