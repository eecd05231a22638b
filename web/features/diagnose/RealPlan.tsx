// Another engine's plan: pasted, drawn, and compared with ours.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useEngine, useField } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { classes } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { Commands } from "./Commands";
import { Comparison } from "./Comparison";
import { Evidence } from "./Evidence";
// PostgreSQL's own output, for a query whose three filters go together.
import EXAMPLE from "./example-plan.txt?raw";
import { operatorsOf } from "./operators";
import { PASTED_PLAN } from "./pasted";
import { Summary } from "./Summary";

export function RealPlanView() {
  const [text, setText] = useField(PASTED_PLAN);
  const { value: plan, error, pending } = useEngine(text.trim() !== "" && "readRealPlan", text);
  const operators = useMemo(() => (plan ? operatorsOf(plan.root) : []), [plan]);
  const stale = pending && "stale";
  const area = useRef<HTMLTextAreaElement>(null);
  // A paste leaves it scrolled to the plan's end, which in the smaller box is mostly indentation.
  useLayoutEffect(() => area.current?.scrollTo(0, 0), [!plan]);
  // The keys keep the text area, and so its focus, when the layout changes.
  return (
    <div class="experiment">
      <Card title="A real plan">
        <div class={classes("real-plan", plan ? "is-read" : "is-empty")}>
          {plan ? (
            <p class={classes("real-heading real-summary", stale)}>
              <Summary engine={plan.engine} operators={operators} />
            </p>
          ) : (
            <Invitation />
          )}
          {plan ? (
            <div class={classes("stack real-evidence", stale)}>
              <Evidence engine={plan.engine} operators={operators} />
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
                ref={area}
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
