// Actual rows beside every estimate, as a tree and as a table.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { type Decorate, PlanTree, toTreeNode } from "../../draw/PlanTree";
import { CANCELLED } from "../../engine/protocol";
import type { OperatorReport, PlanNode, RunReport } from "../../generated";
import { useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Caption } from "../../ui/Caption";
import { Card, Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { classes, formatNumber } from "../../ui/format";
import { pressable } from "../../ui/hooks";
import { Num } from "../../ui/Num";
import { Problem } from "../../ui/Problem";
import { PhaseBar } from "../../ui/Progress";
import { Table } from "../../ui/Table";
import { type Runner, useRunner } from "./runner";

/** Progress while the plan runs, and why it stopped if it did not finish. */
export function Status({ runner }: { runner: Runner }) {
  const [progress, error] = [runner.progress.value, runner.error.value];
  if (progress) return <PhaseBar progress={progress} onCancel={runner.cancel} />;
  if (error !== CANCELLED) return <Problem error={error} />;
  return (
    <p class="row">
      The run was cancelled.
      <Button class="small" onClick={runner.start}>
        Run again
      </Button>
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

function OperatorTable({ report }: { report: RunReport }) {
  const session = useSession();
  const links = useLinks();
  const operators = byId(report);
  const rows = flatten(report.plan);
  const deepest = Math.max(1, ...rows.map(({ depth }) => depth));
  const table = useRef<HTMLTableElement>(null);
  useLayoutEffect(() => {
    const scroller = table.current?.parentElement;
    const bad = table.current?.querySelector<HTMLElement>(".role-bad");
    if (scroller && bad) scroller.scrollTop = bad.offsetTop - scroller.clientHeight / 2;
  }, [report.firstMisestimate]);
  return (
    <Table
      tableRef={table}
      class="run-operators"
      label="Operators"
      columns={["operator", "estimate", "actual", "q-error"]}
      right={[1, 2, 3]}
    >
      {rows.map(({ node, depth }) => {
        const operator = operators.get(node.id);
        if (!operator) return null;
        const { title, details, link } = toTreeNode({ ...node, children: [] });
        const { scanned = 0, built = 0, probed = 0 } = operator.actual ?? {};
        const explain = () => session.select({ node: node.id });
        return (
          <tr key={node.id} {...links.props(link, node.id === report.firstMisestimate && "role-bad")}>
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
    </Table>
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
