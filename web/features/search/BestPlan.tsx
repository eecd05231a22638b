// The plan for the selected set or for the step's, or else the best so far.

import * as v from "valibot";
import type { PlanStanding, SetPlan } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession } from "../../state/hooks";
import { Caption } from "../../ui/Caption";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { plural, type Role } from "../../ui/format";
import { Tabs } from "../../ui/Tabs";
import { aliasesOf, halvesOf, isSameSet, selectedIn, selectSet, useBlock } from "./block";
import { JoinTree } from "./JoinTree";
import { NoJoin } from "./QueryGraph";

const SUBJECTS = [
  { value: "step", label: "This step" },
  { value: "best", label: "Best so far" },
] as const;
const SUBJECT = field("best.subject", v.picklist(["step", "best"]), "step");

/** A set that was clicked in this view is marked where it stands, in the plan that was selected before, if any. */
const names = v.array(v.string());
const CLICKED = field(
  "best.clicked",
  v.nullable(v.object({ step: v.number(), set: names, within: names })),
  null,
);

const STANDINGS: Record<PlanStanding, readonly [string, Role?]> = {
  tried: ["Being tried for", "changed"],
  kept: ["Just kept for", "kept"],
  dropped: ["Just dropped for", "dropped"],
  held: ["In the memo for"],
  bestSoFar: ["Best so far for", "kept"],
  chosen: ["Chosen for", "kept"],
};

/** A set whose names are longer than this is only counted. */
const LONGEST_NAMES = 28;

export function BestPlan() {
  const session = useSession();
  const step = session.step.value;
  const { graph, search, none } = useBlock();
  const [subject, setSubject] = useField(SUBJECT);
  const [clicked, setClicked] = useField(CLICKED);
  const selected = selectedIn(session, graph) ?? [];
  const picked = clicked?.step === step && isSameSet(clicked.set, selected) ? clicked.within : selected;
  const all = graph ? aliasesOf(graph) : [];
  const wanted = picked.length === 0 && subject === "best" ? all : picked;
  const asked = useRun(wanted.length > 0 && "setPlanAt", step, wanted).value;
  const own = useRun("setPlanAt", step, []).value;
  const plan = asked ?? own;

  function onSelect(set: string[]) {
    session.change(() => {
      setClicked({ step, set, within: picked });
      selectSet(session, set);
    });
  }

  const actions =
    picked.length > 0 ? (
      <Button class="small no-export" onClick={() => session.select(undefined)}>
        Clear the selection
      </Button>
    ) : (
      search &&
      search.subgraph.length > 0 && (
        <span class="no-export">
          <Tabs label="Plan to show" options={SUBJECTS} value={subject} onChange={setSubject} />
        </span>
      )
    );
  const isOwn = search && plan === own;
  return (
    <Card class="best" title="Best plan" actions={actions}>
      {none && <NoJoin />}
      {graph && plan === null && <p class="empty">The memo holds no plan yet.</p>}
      {graph && plan && (
        <>
          <p class="plan-subject">
            {asked === null &&
              `The memo has no plan for ${nameSet(wanted, all)}${own?.standing === "chosen" ? "" : " so far"}. `}
            <Subject plan={plan} all={all} />
          </p>
          <JoinTree
            label="Best join tree"
            root={plan.tree}
            role={STANDINGS[plan.standing][1]}
            parts={isOwn ? halvesOf(search) : undefined}
            onSelect={onSelect}
          />
        </>
      )}
    </Card>
  );
}

function nameSet(set: string[], all: string[]): string {
  if (set.length > 1 && set.length === all.length) return "all tables";
  return set.length > 1 && set.join(", ").length > LONGEST_NAMES
    ? plural(set.length, "table")
    : set.join(", ");
}

function Subject({ plan: { standing, tree, arithmetic }, all }: { plan: SetPlan; all: string[] }) {
  return (
    <>
      {STANDINGS[standing][0]} <b>{nameSet(tree.set, all)}</b>
      {arithmetic && ": cost "}
      <Caption parts={arithmetic} />.
    </>
  );
}
