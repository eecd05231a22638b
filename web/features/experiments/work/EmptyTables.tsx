import type { Measurements } from "../../../generated";
import { plural } from "../../../ui/format";

/** So many tables are named. */
const NAMED = 4;

/** Whether any row was read, so that there is something to draw. */
export const hasWork = ({ queries }: Measurements) =>
  queries.some(({ trials }) => trials.some(({ work, stopped }) => work > 0 || stopped));

/** The sentence of a measurement on tables that have statistics but no rows, in place of its findings. */
export function EmptyTables({ report }: { report: Measurements }) {
  const more = report.unfilled.length - NAMED;
  return (
    <>
      No rows were loaded into <b>{report.unfilled.slice(0, NAMED).join(", ")}</b>
      {more > 0 && ` and ${plural(more, "other table")}`}, so{" "}
      {hasWork(report) ? "these figures say little" : "there is no work to measure"}. Add INSERT statements to
      the schema, open files that hold the rows, or choose an example that has some.
    </>
  );
}
