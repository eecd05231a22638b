import { useMemo } from "preact/hooks";
import * as v from "valibot";
import { type Decorate, PlanTree } from "../../draw/PlanTree";
import type { LineChange, PassRange, PlanDiff } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { Tabs } from "../../ui/Tabs";
import { useCurrentPass } from "./current";
import { Chain } from "./Dependencies";
import { TextDiff } from "./TextDiff";

const FORM = field("changes.form", v.picklist(["text", "tree", "why", "loss"]), "why");
type Form = typeof FORM.initial;

/** The plan before and after the step's pass. */
export function ChangesView() {
  const { planned, step } = useSession();
  const position = useCurrentPass();
  const pass = planned.value?.outline.passes[position];
  const diff = useRun(pass?.outcome === "changed" && "passDiff", position).value;
  const chain = useRun("chainAt", step.value).value ?? [];
  const loss = useRun("passLoss").value;
  const [chosen, choose] = useField(FORM);

  const forms: { value: Form; label: string }[] = [];
  if (chain.length > 0) forms.push({ value: "why", label: "Reason" });
  forms.push({ value: "text", label: "Text" }, { value: "tree", label: "Tree" });
  if (loss) forms.push({ value: "loss", label: "Lost" });
  const form = forms.some(({ value }) => value === chosen) ? chosen : "text";

  return (
    <Card
      title="Changes"
      actions={<Tabs label="Show the changes as" options={forms} value={form} onChange={choose} />}
    >
      {form === "why" && <Chain links={chain} />}
      {form === "loss" && <p class="note">From the usual final plan to this one:</p>}
      {form === "loss" && loss && <TextDiff lines={loss.diff.lines} />}
      {form === "text" && diff && <TextDiff key={position} lines={diff.lines} />}
      {form === "tree" && pass && diff && <TreeDiff pass={pass} diff={diff} />}
      {(form === "text" || form === "tree") && !diff && <NoChange pass={pass} />}
    </Card>
  );
}

/** Where the step's pass changes nothing, the way to the next that does. */
function NoChange({ pass }: { pass: PassRange | undefined }) {
  const session = useSession();
  const next = session.planned.value?.outline.passes.find(
    ({ first, outcome }) => first > session.step.value && outcome === "changed",
  );
  return (
    <div class="empty stack">
      <p>
        {pass && `${pass.name} ${pass.outcome === "disabled" ? "is off" : "leaves the plan as it is"}. `}
        {next ? `The next pass to change the plan is ${next.name}.` : "No later pass changes the plan."}
      </p>
      {next && (
        <p class="no-export">
          <Button class="small" onClick={() => session.goTo(next.first)}>
            Go to the next change
          </Button>
        </p>
      )}
    </div>
  );
}

function TreeDiff({ pass, diff }: { pass: PassRange; diff: PlanDiff }) {
  // Unlike the diff's own plans, those of the steps have their rows.
  const old = useRun("planAt", pass.first - 1).value?.root;
  const changed = useRun("planAt", pass.last).value?.root;
  const [before, after] = useMemo(() => {
    const mark = (change: LineChange, role: "dropped" | "changed"): Decorate => {
      const nodes = new Set(diff.lines.filter((line) => line.change === change).map(({ node }) => node));
      return ({ id }) => (nodes.has(id) ? { role, isSubject: true } : undefined);
    };
    return [mark("removed", "dropped"), mark("added", "changed")];
  }, [diff]);
  return (
    <div class="plan-diff-trees">
      <section>
        <h3 class="note">Before, with what goes in grey</h3>
        <PlanTree label="The plan before the pass" root={old} decorate={before} isOther />
      </section>
      <section>
        <h3 class="note">After</h3>
        <PlanTree label="The plan after the pass" root={changed} decorate={after} isOther />
      </section>
    </div>
  );
}
