import { useEffect, useMemo, useState } from "preact/hooks";
import { numberWidth } from "../../draw/text";
import type { ResultOf, Run } from "../../engine/protocol";
import type { RunReport } from "../../generated";
import { useSession } from "../../state/hooks";
import { Card } from "../../ui/Card";
import { download } from "../../ui/download";
import { classes, formatBytes, formatMilliseconds, plural } from "../../ui/format";
import { IconButton } from "../../ui/Icon";
import { Num } from "../../ui/Num";
import { VirtualTable } from "../../ui/VirtualTable";
import { useRunner } from "./runner";

type Cell = ResultOf<Run, "rows">[number][number];

const ROW_HEIGHT = 24;

function Metrics({ report: { work, peakBytes, milliseconds } }: { report: RunReport }) {
  const metrics = {
    "rows scanned": <Num value={work.scanned} />,
    built: <Num value={work.built} />,
    probed: <Num value={work.probed} />,
    work: <Num value={work.total} />,
    "peak memory": formatBytes(peakBytes),
    time: formatMilliseconds(milliseconds),
  };
  return (
    <dl class="run-metrics">
      {Object.entries(metrics).map(([label, value]) => (
        <div key={label}>
          <dt class="note">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

const columnWidth = (cells: unknown[]) =>
  Math.max(56, ...cells.map((cell) => 22 + numberWidth(cell === null ? "NULL" : String(cell), 14, true)));

/** A table that ends at a whole row looks complete, so this says if it is not. */
const countInSight = (fitting: number, all: number) =>
  fitting < all ? `${fitting} of ${plural(all, "row")}` : plural(all, "row");

export function Result() {
  const session = useSession();
  const runner = useRunner();
  const { report, run } = runner.result.value ?? {};
  const [[first, count], setWindow] = useState<[number, number]>([0, 20]);
  const [fetched, setFetched] = useState<{ report?: RunReport; first: number; rows: Cell[][] }>();
  useEffect(() => {
    run?.rows(first, count).then((rows) => setFetched({ report, first, rows }), session.report);
  }, [run, report, first, count]);

  // A column only ever widens, so that scrolling moves it no more than its values need.
  const widths = useMemo(() => report?.columns.map(({ name }) => columnWidth([name])) ?? [], [report]);
  if (fetched && fetched.report === report) {
    for (const [index, width] of widths.entries())
      widths[index] = Math.max(width, columnWidth(fetched.rows.map((row) => row[index])));
  }
  const save = () => run?.csv().then((text) => download("result.csv", text, "text/csv"), session.report);
  const cell = (value: Cell) => (value === null ? <i class="muted">NULL</i> : String(value));
  const row = (index: number) => {
    const values = fetched?.report === report ? fetched?.rows[index - fetched.first] : undefined;
    return values && { cells: values.map(cell) };
  };
  return (
    <Card
      title="Result"
      class={classes(runner.progress.value && report && "stale")}
      hint={report && countInSight(count, report.rowCount)}
      actions={
        report && (
          <IconButton class="quiet no-export" icon="download" label="Save the result as CSV" onClick={save} />
        )
      }
    >
      {!report && runner.error.value && <p class="empty">The run did not finish, so there is no result.</p>}
      {report && (
        <VirtualTable
          label="Result rows"
          columns={report.columns.map(({ name, isNumeric }, index) => ({
            title: name,
            right: isNumeric,
            width: `${widths[index]}px`,
          }))}
          count={report.rowCount}
          rowHeight={ROW_HEIGHT}
          row={row}
          onWindow={(...rows) => setWindow(rows)}
          minWidth={widths.reduce((sum, width) => sum + width, 0)}
        />
      )}
      {report && <Metrics report={report} />}
    </Card>
  );
}
