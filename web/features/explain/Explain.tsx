// The chosen plan as PostgreSQL's EXPLAIN shows it, and the cost of any of its operators term by term.

import { useMemo } from "preact/hooks";
import * as v from "valibot";
import { operatorsOf, toTreeNode } from "../../draw/PlanTree";
import { Tree } from "../../draw/Tree";
import { field } from "../../state/field";
import { useField, useRun, useSession } from "../../state/hooks";
import { costsAsPostgres } from "../../state/settings";
import { Card, Scroller } from "../../ui/Card";
import { FormulaTable } from "../../ui/FormulaTable";
import { InputLink } from "../../ui/InputLink";
import { Tabs } from "../../ui/Tabs";
import { NeedsPostgres } from "./NeedsPostgres";
import { NotModelled } from "./NotModelled";

const FORMS = [
  { value: "operators", label: "Operators" },
  { value: "text", label: "Text" },
] as const;
const FORM = field("explain.form", v.picklist(["operators", "text"]), "operators");
/** An operator keeps its id under an edit, so that its formula follows a drag. */
const OPERATOR = field("explain.operator", v.nullable(v.number()), null);

/** The plan, and the operator whose cost is spelt out: the one that was clicked, or else the one that adds most. */
function useExplained() {
  const session = useSession();
  const explained = useRun(costsAsPostgres(session) && "explainTree").value;
  const clicked = session.get(OPERATOR);
  const isStill = explained && operatorsOf(explained.root).some(({ id }) => id === clicked);
  return { explained, operator: (isStill ? clicked : explained?.dearest) ?? undefined };
}

export function ExplainView() {
  const session = useSession();
  const { explained, operator } = useExplained();
  const [form, setForm] = useField(FORM);
  const text = useRun(explained && form === "text" && "exportAs", "explain-text").value;
  const tree = useMemo(() => explained && toTreeNode(explained.root), [explained]);
  const select = (id: number) =>
    session.change(() => {
      session.put(OPERATOR, id);
      session.showView("terms");
    });
  const actions = explained && (
    <span class="no-export">
      <Tabs label="Show the plan as" options={FORMS} value={form} onChange={setForm} />
    </span>
  );
  return (
    <Card title="EXPLAIN" actions={actions}>
      {!explained && <NeedsPostgres />}
      <NotModelled gaps={explained?.notModelled} />
      {explained && form === "text" && (
        <Scroller class="explain-text mono" label="EXPLAIN's text">
          <pre>{text}</pre>
        </Scroller>
      )}
      {explained && form === "operators" && (
        <Tree
          label="PostgreSQL's plan"
          root={tree}
          selected={operator}
          onSelect={({ id }) => select(Number(id))}
        />
      )}
    </Card>
  );
}

export function TermsView() {
  const { explained, operator } = useExplained();
  const formula = useRun(operator !== undefined && "explainFormula", operator ?? 0).value;
  return (
    <Card title="Cost" hint={explained && "click an operator of the plan"}>
      {!explained && <NeedsPostgres />}
      {explained && formula && <FormulaTable formula={formula} />}
      {explained && (
        <p class="note no-export">
          <InputLink to="why-not-index">Why not my index?</InputLink> says what became of each one.
        </p>
      )}
    </Card>
  );
}
