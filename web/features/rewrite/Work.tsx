import { useExperiment } from "../../state/experiment";
import { useSession } from "../../state/hooks";
import { Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { ExperimentFrame } from "../../ui/ExperimentFrame";
import { classes, formatRows } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Table } from "../../ui/Table";
import { UnfilledNote } from "../execution/Status";
import { useCurrentPass } from "./current";
import { PassName } from "./PassName";

export function WorkView() {
  const session = useSession();
  const current = useCurrentPass();
  const experiment = useExperiment("pass-work", {}, { readsRows: true, showsPartial: true });
  const { report: executions = [], progress } = experiment;
  const passes = session.planned.value?.outline.passes ?? [];
  const shown = executions.findLast(({ position }) => position <= current);
  const isDone = executions.length > 0 && !progress && !experiment.isOld;
  const hasNoWork = executions.every(({ work }) => work === 0);
  // A plan that had to be stopped is off the scale.
  const most = Math.max(1, ...executions.flatMap(({ work, rows }) => (rows === null ? [] : [work])));

  return (
    <ExperimentFrame title="Work" hint="rows scanned, built, probed" experiment={experiment}>
      {isDone && <UnfilledNote />}
      {isDone && hasNoWork && <p class="note">The plan reads no rows, so there is no work to measure.</p>}
      {!hasNoWork && (
        <Scroller label="The work of the plan after each pass" class="grow">
          <Table class="pass-work" columns={["plan after", "work", "result"]} right={[1]}>
            {executions.map((execution) => {
              const { position, pass, work, rows, sameRows, stopped } = execution;
              return (
                <tr key={position} class={classes(execution === shown && "role-changed")}>
                  <td class="pass-work-bar" style={{ "--share": rows === null ? 1 : work / most }}>
                    <Button class="link mono" onClick={() => session.goTo(passes[position]?.last ?? 0)}>
                      <span>
                        <PassName name={pass} />
                      </span>
                    </Button>
                  </td>
                  <td class="right">
                    {rows === null && "over "}
                    <Num value={work} />
                  </td>
                  <td class="note" title={stopped ?? undefined}>
                    {rows === null ? "stopped" : `${sameRows ? "same" : "another"} ${formatRows(rows)}`}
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
