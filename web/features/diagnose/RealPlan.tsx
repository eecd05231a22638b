// Another engine's plan: pasted, drawn, and compared with ours.

import { useMemo } from "preact/hooks";
import { Tree, type TreeNode } from "../../draw/Tree";
import type { RealNode, RealPlan } from "../../generated";
import { useEngine, useField } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { classes, formatMilliseconds, formatNumber, formatRowCount } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { Term } from "../../ui/Term";
import { Commands } from "./Commands";
import { Comparison } from "./Comparison";
// PostgreSQL's own output, for a query whose three filters go together.
import EXAMPLE from "./example-plan.txt?raw";
import { PASTED_PLAN } from "./pasted";

/** An estimate that is off by this factor is marked. */
const NOTABLE_ERROR = 4;

const isMisjudged = ({ error }: RealNode) => error !== null && error >= NOTABLE_ERROR;

function toTreeNode(node: RealNode, id: string): TreeNode {
  const { title, details, estimate, actual, loops, error, milliseconds, caveat, children } = node;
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
        ? `${formatRowCount(actual)} (est. ${formatRowCount(estimate)})`
        : undefined,
    note: isMisjudged(node) ? `${formatNumber(error ?? 1)}× off` : undefined,
    role: isMisjudged(node) ? "bad" : undefined,
    children: children.map((child, index) => toTreeNode(child, `${id}.${index}`)),
  };
}

export function RealPlanView() {
  const [text, setText] = useField(PASTED_PLAN);
  const { value: plan, error, pending } = useEngine(text.trim() !== "" && "readRealPlan", text);
  const root = useMemo(() => plan && toTreeNode(plan.root, "0"), [plan]);
  // The keys keep the text area, and so its focus, when the layout changes.
  return (
    <div class="experiment">
      <Card title="A real plan">
        <div class={classes("real-plan", plan ? "is-read" : "is-empty")}>
          {plan ? <Summary plan={plan} /> : <Invitation />}
          {plan ? (
            <div class={classes("stack real-tree", pending && "stale")}>
              <Tree label={`${plan.engine}'s plan`} root={root} />
            </div>
          ) : (
            <Commands />
          )}
          <div key="side" class="stack real-side">
            {plan && <Comparison text={text} engine={plan.engine} />}
            <section key="text" class="stack real-text no-export">
              <div class="row">
                <h3 class="grow">{plan ? "The pasted text" : "2. Paste all that it prints"}</h3>
                <Button class="small" onClick={() => setText(text ? "" : EXAMPLE)}>
                  {text ? "Clear" : "Try an example"}
                </Button>
              </div>
              <textarea
                aria-label="The output of EXPLAIN"
                placeholder="Paste the plan here"
                wrap="off"
                spellcheck={false}
                value={text}
                onInput={(event) => setText(event.currentTarget.value)}
              />
              <Problem error={error} />
              <p class="note">
                {!plan && "Or drop its file on the page. "}
                Nothing is uploaded, but a link to this page holds the plan.
              </p>
            </section>
          </div>
        </div>
      </Card>
    </div>
  );
}

function Invitation() {
  return (
    <div class="real-heading">
      <h2>Paste a slow plan.</h2>
      <p>
        See where your database spent its time, and where it expected the wrong number of rows. You need no
        schema.
      </p>
    </div>
  );
}

const flatten = (node: RealNode): RealNode[] => [node, ...node.children.flatMap(flatten)];

function Summary({ plan: { engine, root } }: { plan: RealPlan }) {
  const nodes = flatten(root);
  const operators = <Term name="operator">{nodes.length === 1 ? "operator" : "operators"}</Term>;
  const misjudged = nodes.filter(isMisjudged).length;
  if (nodes.every(({ actual }) => actual === null)) {
    return (
      <p class="experiment-sentence real-heading">
        {engine} planned {formatNumber(nodes.length)} {operators}, but did not run them. Add{" "}
        <code>ANALYZE</code> to see the rows and times.
      </p>
    );
  }
  return (
    <p class="experiment-sentence real-heading">
      {engine} ran {formatNumber(nodes.length)} {operators}.{" "}
      {misjudged > 0 ? (
        <>
          At <span class="chip role-bad">{formatNumber(misjudged)} of them</span>, it misjudged the rows by{" "}
          {NOTABLE_ERROR}× or more.
        </>
      ) : (
        `It misjudged the rows of none by as much as ${NOTABLE_ERROR}×.`
      )}
    </p>
  );
}
