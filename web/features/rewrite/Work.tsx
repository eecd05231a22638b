import { useExperiment } from "../../state/experiment";
import { useSession } from "../../state/hooks";
import { Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { ExperimentFrame } from "../../ui/ExperimentFrame";
import { classes, formatNumber } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Table } from "../../ui/Table";
import { useCurrentPass } from "./current";

export function WorkView() {
  const session = useSession();
  const current = useCurrentPass();
  const experiment = useExperiment("pass-work", {}, { readsRows: true, showsPartial: true });
  const { report: executions = [], progress } = experiment;
  const passes = session.planned.value?.outline.passes ?? [];
  const shown = executions.findLast(({ position }) => position <= current);
  const hasNoRows = executions.length > 0 && !progress && executions.every(({ work }) => work === 0);
  const scale = (work: number) => Math.log1p(work);
  const most = Math.max(1, ...executions.map(({ work }) => scale(work)));

  return (
    <ExperimentFrame title="Work" hint="rows scanned, built, probed" experiment={experiment}>
      {hasNoRows && <p class="empty">The tables hold no rows, so there is no work to measure.</p>}
      {executions.length > 0 && !hasNoRows && (
        <Scroller label="The work of the plan after each pass" class="grow">
          <Table class="pass-work" columns={["plan after", "work", "rows"]} right={[1]}>
            {executions.map((execution) => {
              const { position, pass, work, rows, sameRows, stopped } = execution;
              return (
                <tr key={position} class={classes(execution === shown && "role-changed")}>
                  <td class="pass-work-bar clip" style={{ "--share": scale(work) / most }}>
                    <Button
                      class="link mono"
                      title={pass}
                      onClick={() => session.goTo(passes[position]?.last ?? 0)}
                    >
                      {pass}
                    </Button>
                  </td>
                  <td class="right">
                    {rows === null && "over "}
                    <Num value={work} />
                  </td>
                  <td class="note" title={stopped ?? undefined}>
                    {rows === null ? "stopped" : `${sameRows ? "same" : "another"} ${formatNumber(rows)}`}
                  </td>
                </tr>
              );
            })}
          </Table>
        </Scroller>
      )}
    </ExperimentFrame>
  );
}
