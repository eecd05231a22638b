// Each operator's estimate and actual rows, in the order in which they ran.

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Phrases } from "../../draw/Phrases";
import { operatorsOf, selectedIn, toTreeNode } from "../../draw/PlanTree";
import { revealElement } from "../../draw/reveal";
import { describe, type TreeNode } from "../../draw/tree-node";
import type { RunReport } from "../../generated";
import { useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Caption } from "../../ui/Caption";
import { Card, Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { classes, formatExact, formatNumber, formatRowCount } from "../../ui/format";
import { Table } from "../../ui/Table";
import { actualText, causesOf, errorOf } from "./report";
import { useRunner } from "./runner";
import { Status, UnfilledNote } from "./Status";

/** What the caption and the plan say on the page, for an embed or a slide that lacks them. */
function Verdict({ report: { unfilled, caption } }: { report: RunReport }) {
  const { stage, views } = useSession();
  const isShown = (id: string) => views.value?.includes(id) ?? true;
  if (unfilled.length > 0) return isShown("actual") ? null : <UnfilledNote />;
  if (stage.value === "run" && isShown("caption")) return null;
  return (
    <p class="run-verdict">
      <Caption parts={caption} />
    </p>
  );
}

/** An operator in a line. One whose line is only its title also says what it works on. */
function Name({ node: { title, line = { text: title }, brief, details } }: { node: TreeNode }) {
  const { text, more } =
    line.text === title ? (brief ?? { text: details?.join(", ") }) : { text: "", more: line.more };
  return (
    <>
      <Phrases text={line.text} />{" "}
      <span class="muted">{[text, more && `+ ${more}`].filter(Boolean).join(" ")}</span>
    </>
  );
}

function OperatorTable({ report }: { report: RunReport }) {
  const session = useSession();
  const links = useLinks();
  const selected = selectedIn(report.plan, session.selection.value);
  const causes = useMemo(() => causesOf(report), [report]);
  const nodes = useMemo(
    () => new Map(operatorsOf(report.plan).map((node) => [node.id, toTreeNode({ ...node, children: [] })])),
    [report],
  );
  const table = useRef<HTMLTableElement>(null);
  useLayoutEffect(() => {
    const find = (selector: string) => table.current?.querySelector<HTMLElement>(selector);
    const [scroller, row] = [table.current?.parentElement, find(".selected") ?? find(".role-bad")];
    if (scroller && row) revealElement(scroller, row, table.current?.tHead?.offsetHeight);
  }, [selected, causes[0]]);

  return (
    <Table
      tableRef={table}
      class="run-table"
      label="Operators"
      columns={["in the order run", "expected", "actual", "error"]}
      right={[1, 2, 3]}
    >
      {report.operators.map((operator, index) => {
        const { id, estimate, actual, isBad } = operator;
        const node = nodes.get(id);
        if (!node) return null;
        const { scanned = 0, built = 0, probed = 0 } = actual ?? {};
        const explain = () =>
          session.change(() => {
            session.select({ node: id });
            session.showView("why");
          });
        return (
          <tr
            key={index}
            {...links.props(node.link, causes.includes(id) && "role-bad", id === selected && "selected")}
          >
            <td>
              <Button
                class="run-operator"
                title={describe(node).join("\n")}
                aria-pressed={id === selected}
                onClick={() => session.select(id === selected ? undefined : { node: id })}
              >
                <Name node={node} />
              </Button>
            </td>
            <td class="right">
              <Button class="num" title={formatExact(estimate)} onClick={explain}>
                {formatRowCount(estimate)}
              </Button>
            </td>
            <td
              class="right"
              title={`${formatNumber(scanned)} scanned, ${formatNumber(built)} built, ${formatNumber(probed)} probed`}
            >
              {actualText(operator)}
            </td>
            <td class={classes("right run-error", !isBad && "muted")}>
              {report.unfilled.length > 0 ? "–" : errorOf(operator)}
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
        <Scroller label="Operators" class={classes("grow", runner.progress.value && "stale")}>
          <OperatorTable report={report} />
        </Scroller>
      )}
    </Card>
  );
}
