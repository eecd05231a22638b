import type { Measurements } from "../../../generated";
import { useSession } from "../../../state/hooks";
import { Button } from "../../../ui/controls";
import { formatNames } from "../../../ui/format";

/** Whether any row was read, so that there is something to draw. */
export const hasWork = ({ queries }: Measurements) =>
  queries.some(({ trials }) => trials.some(({ work, stopped }) => work > 0 || stopped));

/** The sentence of a measurement on tables that have statistics but no rows, in place of its findings. */
export function EmptyTables({ report }: { report: Measurements }) {
  return (
    <>
      No rows were loaded into <b>{formatNames(report.unfilled, 50)}</b>, so{" "}
      {hasWork(report) ? "these figures say little" : "there is no work to measure"}.
    </>
  );
}

export function WaysToFill({ report }: { report: Measurements | undefined }) {
  const session = useSession();
  if (!report?.unfilled.length) return null;
  return (
    <div class="stack no-export">
      <p class="muted">
        This experiment runs the query, and statistics alone cannot be run. Open files that hold the rows, add
        INSERT statements to the schema, or choose an example that has rows.
      </p>
      {!session.views.value && (
        <div class="row">
          <Button onClick={() => session.showDialog("open")}>Open files</Button>
          <Button onClick={() => session.showView("schema")}>Edit the schema</Button>
        </div>
      )}
    </div>
  );
}
