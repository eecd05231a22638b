// The plan that ran: as a table of rows and times, or as a diagram.

import { useMemo } from "preact/hooks";
import * as v from "valibot";
import { Tree, type TreeNode } from "../../draw/Tree";
import { field } from "../../state/field";
import { useField } from "../../state/hooks";
import { formatMilliseconds, formatNumber, formatRowCount } from "../../ui/format";
import { Tabs } from "../../ui/Tabs";
import { OperatorTable } from "./OperatorTable";
import { describeError, NOTABLE_ERROR, type Operator } from "./operators";

const FORMS = [
  { value: "table", label: "Table" },
  { value: "diagram", label: "Diagram" },
] as const;
const FORM = field("real-plan.form", v.picklist(FORMS.map(({ value }) => value)), "table", { lasting: true });

export function Evidence({ engine, operators }: { engine: string; operators: Operator[] }) {
  const [form, setForm] = useField(FORM);
  const root = useMemo(() => operators[0] && toTreeNode(operators[0]), [operators]);
  const hasRun = operators.some(({ actual }) => actual !== null);
  const label = `${engine}'s plan`;
  return (
    <>
      <div class="row">
        <h3 class="grow">{hasRun ? "The plan that ran" : "The plan"}</h3>
        <span class="no-export">
          <Tabs label="Show the plan as" options={FORMS} value={form} onChange={setForm} />
        </span>
      </div>
      {form === "table" ? (
        <OperatorTable {...{ label, operators, hasRun }} />
      ) : (
        <div class="stack grow real-diagram">
          <Tree label={label} root={root} />
        </div>
      )}
      {hasRun && (
        <p class="note">
          Red marks where an error of {NOTABLE_ERROR}× or more starts. Rows are totals over all loops. Own
          time leaves out the inputs'.
        </p>
      )}
    </>
  );
}

function toTreeNode(operator: Operator): TreeNode {
  const { id, title, details, estimate, actual, loops, milliseconds, caveat, isCause, children } = operator;
  const time = milliseconds === null ? "" : formatMilliseconds(milliseconds);
  const figures = [time, loops > 1 && `${formatNumber(loops)} loops`, caveat];
  return {
    id,
    title,
    line: { text: [title, time].filter(Boolean).join(" · ") },
    details: [[...figures, ...details].filter(Boolean).join(" · ")],
    rows: actual ?? estimate,
    edgeLabel:
      actual !== null && estimate !== null
        ? `${formatRowCount(estimate)} → ${formatRowCount(actual)}`
        : undefined,
    note: isCause ? describeError(operator) : undefined,
    role: isCause ? "bad" : undefined,
    children: children.map(toTreeNode),
  };
}
