import { useEffect, useState } from "preact/hooks";
import { dataWorker, inSlices } from "../../engine/data-worker";
import { CANCELLED, type Failure, toFailure } from "../../engine/protocol";
import type { PassExecution, Progress } from "../../generated";
import { library } from "../../state/files/library";
import { countRequest, useSession } from "../../state/hooks";
import { Card, Scroller } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { classes, formatNumber } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Problem } from "../../ui/Problem";
import { Table } from "../../ui/Table";
import { useCurrentPass } from "./current";

interface Measured {
  executions: PassExecution[];
  progress?: Progress;
  error?: Failure;
}

/** Runs the plan as it stood after each pass, in the data worker, for as long as the view is shown. */
function usePassExecutions(): Measured {
  const session = useSession();
  const planned = session.planned.value;
  const [measured, setMeasured] = useState<Measured>({ executions: [] });
  useEffect(() => {
    if (!planned) return;
    const job = new AbortController();
    const run = dataWorker.run(planned);
    const done = countRequest(session.root);
    let executions: PassExecution[] = [];
    async function slice(milliseconds: number) {
      const progress = await run.advancePassExecutions(milliseconds);
      executions = await run.passExecutions();
      return progress;
    }
    library
      .readyFor(planned.scenario)
      .then(() => inSlices(slice, job.signal, (progress) => setMeasured({ executions, progress })))
      .then(() => setMeasured({ executions }))
      .catch((error) => {
        if (error !== CANCELLED && !job.signal.aborted)
          setMeasured({ executions: [], error: toFailure(error) });
      })
      .finally(done);
    return () => job.abort();
  }, [planned]);
  return measured;
}

export function WorkView() {
  const session = useSession();
  const current = useCurrentPass();
  const { executions, progress, error } = usePassExecutions();
  const passes = session.planned.value?.outline.passes ?? [];
  const shown = executions.findLast(({ position }) => position <= current);
  const hasNoRows = executions.length > 0 && !progress && executions.every(({ work }) => work === 0);
  const scale = (work: number) => Math.log1p(work);
  const most = Math.max(1, ...executions.map(({ work }) => scale(work)));

  return (
    <Card
      title="Work"
      hint="rows scanned, built, probed"
      actions={progress && <progress aria-label="Running the plans" value={progress.fraction} />}
    >
      <Problem error={error} />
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
    </Card>
  );
}
