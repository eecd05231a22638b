import { CANCELLED } from "../../engine/protocol";
import { Button } from "../../ui/controls";
import { Problem } from "../../ui/Problem";
import { PhaseBar } from "../../ui/Progress";
import { type Runner, useRunner } from "./runner";

/** Progress while the plan runs, and why it stopped if it did not finish. */
export function Status({ runner }: { runner: Runner }) {
  const [progress, error] = [runner.progress.value, runner.error.value];
  if (progress) return <PhaseBar progress={progress} onCancel={runner.cancel} />;
  if (!error) return null;
  return (
    <div class="row">
      {error === CANCELLED ? <p>The run was cancelled.</p> : <Problem error={error} />}
      <Button class="small no-export" onClick={runner.start}>
        Run again
      </Button>
    </div>
  );
}

/** Past this many, the tables are counted rather than named. */
const NAMED = 4;

/** Says so if the plan reads tables into which no rows were loaded, since its figures then mean little. */
export function UnfilledNote() {
  const unfilled = useRunner().result.value?.report.unfilled ?? [];
  if (unfilled.length === 0) return null;
  const names = unfilled.join(", ");
  return (
    <p class="well">
      No rows were loaded into{" "}
      <b title={names}>{unfilled.length > NAMED ? `${unfilled.length} tables` : names}</b>, so the plan ran on
      empty tables. Add INSERT statements to the schema, or open files that hold the rows.
    </p>
  );
}
