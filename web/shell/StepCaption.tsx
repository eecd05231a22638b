import { type Failure, lacksQuery } from "../engine/protocol";
import { features } from "../registry";
import { useSession, useStep } from "../state/hooks";
import { Caption } from "../ui/Caption";
import { Scroller } from "../ui/Card";
import { classes } from "../ui/format";

/** A long sentence is set smaller. */
function lengthOf({ length }: string) {
  if (length > 260) return "longer";
  if (length > 140) return "long";
}

function excuse(error: Failure | undefined) {
  if (lacksQuery(error)) return "Write a query, and watch here how the optimizer plans it.";
  return error ? "There is no plan yet." : "Planning…";
}

/** The step's sentence. Its height is fixed, so that the pictures under it stay still. */
export function StepCaption() {
  const session = useSession();
  const step = useStep();
  const error = session.error.value;
  const parts = features.map(({ caption }) => caption?.(session)).find(Boolean) ?? step?.parts;
  return (
    <div
      class={classes("step-caption", error && step && "stale")}
      data-view="caption"
      data-length={lengthOf(parts?.map(({ text }) => text).join("") ?? "")}
    >
      <Scroller label="This step">
        <p aria-live="polite" aria-atomic="true" data-step={step?.index}>
          {step ? <Caption parts={parts} /> : <span class="muted">{excuse(error)}</span>}
        </p>
      </Scroller>
    </div>
  );
}
