// The Run stage: actual rows beside every estimate, and the result.

import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Decorate, PlanTree, toTreeNode } from "../../draw/PlanTree";
import type { ResultOf, Run } from "../../engine/protocol";
import { CANCELLED } from "../../engine/protocol";
import type { OperatorReport, PlanNode, RunReport } from "../../generated";
import { useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Caption } from "../../ui/Caption";
import { Card, Scroller } from "../../ui/Card";
import { download } from "../../ui/download";
import { clamp, classes, formatBytes, formatMilliseconds, formatNumber, plural } from "../../ui/format";
import { pressable } from "../../ui/hooks";
import { IconButton } from "../../ui/Icon";
import { Num } from "../../ui/Num";
import { Problem } from "../../ui/Problem";
import { PhaseBar } from "../../ui/Progress";
import { VirtualTable } from "../../ui/VirtualTable";
import { type Runner, useRunner } from "./runner";

type Cell = ResultOf<Run, "rows">[number][number];

/** Progress while the plan runs, and why it stopped if it did not finish. */
export function Status({ runner }: { runner: Runner }) {
  const [progress, error] = [runner.progress.value, runner.error.value];
  if (progress) return <PhaseBar progress={progress} onCancel={runner.cancel} />;
  if (error !== CANCELLED) return <Problem error={error} />;
  return (
    <p class="row">
      The run was cancelled.
      <button type="button" class="small" onClick={runner.start}>
        Run again
      </button>
    </p>
  );
}

const byId = (report: RunReport | undefined) => new Map(report?.operators.map((each) => [each.id, each]));

function actualText({ actual }: OperatorReport): string {
  if (!actual) return "not run";
  return actual.finished ? formatNumber(actual.rows) : `≥ ${formatNumber(actual.rows)}`;
}

function QError({ operator: { qError, estimate, actual, isBad } }: { operator: OperatorReport }) {
  if (qError === null || !actual) return <span class="muted">–</span>;
  if (qError < 1.05) return <span class="muted">1×</span>;
  return (
    <span class={classes(isBad && "run-misestimate")}>
      {formatNumber(qError)}× {estimate < actual.rows ? "low" : "high"}
    </span>
  );
}

export function ActualTree() {
  const runner = useRunner();
  const report = runner.result.value?.report;
  const decorate = useMemo((): Decorate => {
    const operators = byId(report);
    return ({ id }, { details = [], short, title }) => {
      const operator = operators.get(id);
      if (!operator) return undefined;
      const { estimate, actual, isBad, qError } = operator;
      const edgeLabel = `${formatNumber(estimate)} → ${actualText(operator)}`;
      const isFirst = id === report?.firstMisestimate;
      return {
        rows: actual?.rows ?? 0,
        edgeLabel,
        short: isFirst ? `${short ?? title} ${formatNumber(qError ?? 1)}× off` : short,
        role: isBad ? "bad" : undefined,
        details: isFirst ? [`first bad estimate: ${formatNumber(qError ?? 1)}×`, ...details] : details,
      };
    };
  }, [report]);
  return (
    <Card title="Actual rows" hint="estimate → actual on each edge" class="run-card">
      <Status runner={runner} />
      <PlanTree label="Plan tree with actual rows" root={report?.plan} decorate={decorate} />
    </Card>
  );
}

const flatten = (node: PlanNode, depth = 0): { node: PlanNode; depth: number }[] => [
  { node, depth },
  ...node.children.flatMap((child) => flatten(child, depth + 1)),
];

const Figure = ({ label, children }: { label: string; children: ComponentChildren }) => (
  <div>
    <dt class="note">{label}</dt>
    <dd>{children}</dd>
  </div>
);

function Verdict({ report: { unfilled, caption } }: { report: RunReport }) {
  const { stage, views } = useSession();
  const isInCaption = stage.value === "run" && (views.value?.includes("caption") ?? true);
  if (isInCaption && unfilled.length === 0) return null;
  return (
    <p class="run-verdict">
      {unfilled.length > 0 ? (
        <>
          No rows were loaded into <b>{unfilled.join(", ")}</b>, so the plan ran on empty tables. Add INSERT
          statements to the schema, or open files that hold the rows.
        </>
      ) : (
        <Caption parts={caption} />
      )}
    </p>
  );
}

function Figures({ report: { work, peakBytes, milliseconds } }: { report: RunReport }) {
  return (
    <dl class="run-metrics">
      {(["scanned", "built", "probed"] as const).map((counter) => (
        <Figure key={counter} label={counter === "scanned" ? "rows scanned" : counter}>
          <Num value={work[counter]} />
        </Figure>
      ))}
      <Figure label="work">
        <Num value={work.total} />
      </Figure>
      <Figure label="peak memory">{formatBytes(peakBytes)}</Figure>
      <Figure label="time">{formatMilliseconds(milliseconds)}</Figure>
    </dl>
  );
}

function OperatorTable({ report }: { report: RunReport }) {
  const { selection } = useSession();
  const links = useLinks();
  const operators = byId(report);
  const rows = flatten(report.plan);
  const deepest = Math.max(1, ...rows.map(({ depth }) => depth));
  const table = useRef<HTMLTableElement>(null);
  useLayoutEffect(() => {
    const [scroller, bad] = [
      table.current?.parentElement,
      table.current?.querySelector<HTMLElement>(".role-bad"),
    ];
    if (scroller && bad) scroller.scrollTop = bad.offsetTop - scroller.clientHeight / 2;
  }, [report.firstMisestimate]);
  return (
    <table ref={table} class="run-operators" aria-label="Operators">
      <thead>
        <tr>
          <th>operator</th>
          <th class="right">estimate</th>
          <th class="right">actual</th>
          <th class="right">q-error</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ node, depth }) => {
          const operator = operators.get(node.id);
          if (!operator) return null;
          const { title, details, link } = toTreeNode({ ...node, children: [] });
          const { scanned = 0, built = 0, probed = 0 } = operator.actual ?? {};
          const explain = () => {
            selection.value = { node: node.id };
          };
          return (
            <tr
              key={node.id}
              class={classes(node.id === report.firstMisestimate && "role-bad", links.isLit(link) && "lit")}
              {...links.hover(link)}
            >
              <td
                class="clip"
                style={{ paddingLeft: `calc(8px + ${(depth / deepest) * Math.min(25, deepest * 4)}cqw / 2)` }}
                title={details?.[0]}
              >
                <b {...pressable(title, explain)}>{title}</b> <span class="note">{details}</span>
              </td>
              <td class="right">
                <Num value={operator.estimate} onClick={explain} />
              </td>
              <td
                class="right"
                title={`${formatNumber(scanned)} scanned, ${formatNumber(built)} built, ${formatNumber(probed)} probed`}
              >
                {actualText(operator)}
              </td>
              <td class="right">
                <QError operator={operator} />
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

export function Operators() {
  const runner = useRunner();
  const report = runner.result.value?.report;
  return (
    <Card title="Estimate against actual" class="run-card">
      <Status runner={runner} />
      {report && <Verdict report={report} />}
      {report && (
        <Scroller label="Operators" class="grow run-scroller">
          <OperatorTable report={report} />
        </Scroller>
      )}
    </Card>
  );
}

const columnWidth = (cells: unknown[]) =>
  clamp(24 + 8.6 * Math.max(...cells.map((cell) => String(cell).length)), 56, 300);

export function Result() {
  const session = useSession();
  const { report, run } = useRunner().result.value ?? {};
  const [[first, count], setSight] = useState<[number, number]>([0, 20]);
  const [fetched, setFetched] = useState<{ report?: RunReport; first: number; rows: Cell[][] }>();
  useEffect(() => {
    run?.rows(first, count).then((rows) => setFetched({ report, first, rows }), session.report);
  }, [run, report, first, count]);

  // Measured on the first rows that arrive, so that scrolling does not move the columns.
  const widths = useMemo(
    () =>
      report?.columns.map(({ name }, index) =>
        columnWidth([name, ...(fetched?.rows.map((row) => row[index]) ?? [])]),
      ) ?? [],
    [report, fetched?.report],
  );
  const save = () => run?.csv().then((text) => download("result.csv", text, "text/csv"), session.report);
  const cell = (value: Cell) =>
    value === null ? <i class="muted">NULL</i> : <span title={String(value)}>{String(value)}</span>;
  const row = (index: number) => {
    const values = fetched?.report === report ? fetched?.rows[index - fetched.first] : undefined;
    return values && { cells: values.map(cell) };
  };
  return (
    <Card
      title="Result"
      hint={report && plural(report.rowCount, "row")}
      actions={report && <IconButton icon="download" label="Save the result as CSV" onClick={save} />}
    >
      {report && <Figures report={report} />}
      {report && (
        <VirtualTable
          label="Result rows"
          columns={report.columns.map(({ name, isNumeric }, index) => ({
            title: name,
            right: isNumeric,
            width: `${widths[index]}px`,
          }))}
          count={report.rowCount}
          row={row}
          onWindow={(...sight) => setSight(sight)}
          minWidth={widths.reduce((sum, width) => sum + width, 0)}
        />
      )}
    </Card>
  );
}
