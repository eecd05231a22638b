import { useComputed } from "@preact/signals";
import type { TextRange } from "../../generated";
import { useSession } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { TwoPlans } from "../experiments/what-if/TwoPlans";
import { SqlEditor } from "../query/SqlEditor";
import { OwnQueryMenu } from "./OwnQueryMenu";
import { goToStop } from "./stops";

const beside = (lit: TextRange[]) => <Query lit={lit} />;

/** The first screen: one query, two plans, one slider and four ways on. */
export function Start() {
  const session = useSession();
  return (
    <div class="start">
      <h2>One guess about your data decides the plan.</h2>
      <p class="start-lead">
        This is a real SQL optimizer, running in your browser. It wants the first join to be small. Change
        what it believes.
      </p>
      <TwoPlans plain beside={beside} />
      <div class="start-ways no-export">
        <Button class="primary" onClick={() => goToStop(0, session).catch(session.report)}>
          Watch it decide, step by step
        </Button>
        <Button onClick={() => session.showView("lessons")}>Take the lessons</Button>
        <OwnQueryMenu />
        <Button onClick={() => session.showPlace("diagnose")}>Paste a slow plan</Button>
      </div>
    </div>
  );
}

function Query({ lit }: { lit: TextRange[] }) {
  const session = useSession();
  const text = useComputed(() => session.scenario.value.query ?? "").value;
  return (
    <div class="start-query">
      <SqlEditor source="query" label="SQL query" text={text} placeholder="SELECT …" lit={lit} />
    </div>
  );
}
