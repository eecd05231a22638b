// The pasted plan's join order beside ours, and its actual rows as true counts.

import { describeFailure } from "../../engine/protocol";
import type { RealComparison } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { Button } from "../../ui/controls";
import { classes, formatApart } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Table } from "../../ui/Table";
import { Term } from "../../ui/Term";

export function Comparison({ text, engine }: { text: string; engine: string }) {
  const session = useSession();
  const { value, error, pending } = useRun("compareWithRealPlan", text);
  const isOld = pending || !!session.error.value;
  return (
    <section class="stack real-comparison">
      <h3>Beside Planscope's plan</h3>
      {value ? (
        <fieldset class={classes("stack", isOld && "stale")} aria-label="Comparison" disabled={isOld}>
          <Findings comparison={value} engine={engine} />
        </fieldset>
      ) : (
        !pending && (
          <>
            <p>
              Open this plan's schema and query, and its join order is set beside the one that Planscope would
              choose.
            </p>
            {error && <p class="note">The open query does not match. {describeFailure(error)}</p>}
            {!session.views.value && (
              <div class="row no-export">
                <Button onClick={() => session.showDialog("open")}>Open their files</Button>
                <Button onClick={() => session.showView("query")}>Type them in</Button>
              </div>
            )}
          </>
        )
      )}
    </section>
  );
}

function Findings({ comparison, engine }: { comparison: RealComparison; engine: string }) {
  const session = useSession();
  const { verdict, theirTree, ourTree, counts, regret } = comparison;
  const believe = () => session.edit((draft) => Object.assign(draft, { cardinalities: counts }));
  return (
    <>
      <p>{verdict}</p>
      <dl class="real-orders">
        <dt>{engine}</dt>
        <dd>{theirTree}</dd>
        <dt>Planscope</dt>
        <dd>{ourTree}</dd>
      </dl>
      {regret && (
        <p>
          With the rows that were counted, Planscope's plan has a <Term name="regret" /> of{" "}
          <b>{formatApart(regret.regret, 1)[0]}×</b>.{" "}
          {regret.unmeasured.length > 0 &&
            `Not counted, and so estimated: ${regret.unmeasured.map((set) => set.join(" ⋈ ")).join("; ")}.`}
        </p>
      )}
      <div class="row no-export">
        <Button disabled={counts.length === 0} onClick={believe}>
          Tell the optimizer these counts
        </Button>
        <Button onClick={() => session.set("search.tree", theirTree)}>Force their order</Button>
      </div>
      {counts.length > 0 && (
        <Table label="Rows that were counted" columns={["counted", "rows"]} right={[1]}>
          {counts.map(({ relations, rows }) => (
            <tr key={relations.join()}>
              <td>{relations.join(" ⋈ ")}</td>
              <td class="right">
                <Num value={rows} />
              </td>
            </tr>
          ))}
        </Table>
      )}
    </>
  );
}
