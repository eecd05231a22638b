import type { Measurements } from "../../../generated";
import { formatNames } from "../../../ui/format";

/** Whether any row was read, so that there is something to draw. */
export const hasWork = ({ queries }: Measurements) =>
  queries.some(({ trials }) => trials.some(({ work, stopped }) => work > 0 || stopped));

/** The sentence of a measurement on tables that have statistics but no rows, in place of its findings. */
export function EmptyTables({ report }: { report: Measurements }) {
  return (
    <>
      No rows were loaded into <b>{formatNames(report.unfilled, 50)}</b>, so{" "}
      {hasWork(report) ? "these figures say little" : "there is no work to measure"}. Add INSERT statements to
      the schema, open files that hold the rows, or choose an example that has some.
    </>
  );
}
