import { describeFailure, type Failure, lacksQuery } from "../engine/protocol";
import { useSession } from "../state/hooks";
import { Button } from "../ui/controls";

const EDITORS = ["query", "schema"];

/** The input that is most likely at fault. */
function inputOf({ source, message }: Failure): string {
  if (source && EDITORS.includes(source)) return source;
  if (/setting|profile/.test(message)) return "settings";
  return /statistic|cardinalit|truth/.test(message) ? "statistics" : "query";
}

/** Why there is no new plan, and the ways on. An editor that is in sight shows the error itself. */
export function PlanningProblem({ inSight }: { inSight: string[] }) {
  const session = useSession();
  const error = session.error.value;
  if (!error) return null;
  const input = inputOf(error);
  if (error.source === input && inSight.includes(input)) return null;
  const isFixed = session.views.value && (session.bare.value || !session.standalone);
  if (lacksQuery(error))
    return isFixed ? null : (
      <div class="well planning-problem">
        <span class="grow">There is no query yet.</span>
        <Button class="small" onClick={() => session.showView("query")}>
          Write one
        </Button>
      </div>
    );
  const isInput = error.kind === "input";
  return (
    <div class="problem planning-problem" role="alert">
      <span class="grow">{describeFailure(error)}</span>
      {!isFixed && !inSight.includes(input) && (
        <Button class="small" onClick={() => session.showView(input)}>
          Open the {input}
        </Button>
      )}
      {!isInput && (
        <Button class="small" onClick={() => session.planAgain()}>
          Plan again
        </Button>
      )}
      {session.history.past.value.length > 0 && (
        <Button class="small" onClick={session.undo}>
          Undo the last change
        </Button>
      )}
    </div>
  );
}
