// The pasted plan's join order beside ours, and its actual rows as true counts.

import { describeFailure } from "../../engine/protocol";
import type { CardinalityEdit, RealComparison, Regret } from "../../generated";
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
          <div class="stack real-step">
            <b>Add the schema and the query</b>
            <p>
              With them, this join order is set beside the one that Planscope would choose, and the rows that
              were counted become the truth.
            </p>
            {error && <p class="note">The open query does not match. {describeFailure(error)}</p>}
            {!session.views.value && (
              <div class="row no-export">
                <Button class="small" onClick={() => session.showDialog("open")}>
                  Open their files
                </Button>
                <Button class="small" onClick={() => session.showView("query")}>
                  Type them in
                </Button>
              </div>
            )}
          </div>
        )
      )}
    </section>
  );
}

const isOfSameSet = (a: CardinalityEdit, b: CardinalityEdit) =>
  a.relations.toSorted().join() === b.relations.toSorted().join();

function Findings({ comparison, engine }: { comparison: RealComparison; engine: string }) {
  const session = useSession();
  const { verdict, theirTree, ourTree, counts, regret } = comparison;
  const { cardinalities = [], settings } = session.scenario.value;
  const isBelieved = counts.every((count) =>
    cardinalities.some((stated) => isOfSameSet(stated, count) && stated.rows === count.rows),
  );
  const isForced = settings?.["search.tree"] === theirTree;
  const believe = () =>
    session.edit((draft) => {
      const others = cardinalities.filter((stated) => !counts.some((count) => isOfSameSet(stated, count)));
      draft.cardinalities = [...others, ...counts];
    });
  return (
    <>
      <div class="stack real-step">
        <b>{verdict}</b>
        <dl class="real-orders">
          <dt>{engine}</dt>
          <dd>{theirTree}</dd>
          <dt>Planscope</dt>
          <dd>{ourTree}</dd>
        </dl>
        <div class="row no-export">
          <Button class="small" onClick={() => session.set("search.tree", isForced ? undefined : theirTree)}>
            {isForced ? "Stop forcing it" : "Force their order"}
          </Button>
          {!session.views.value && (
            <>
              <Button class="small" onClick={() => session.showPlace("explore")}>
                Explore ours
              </Button>
              <Button class="small" onClick={() => session.showDialog("findings")}>
                Export SQL or hints
              </Button>
            </>
          )}
        </div>
      </div>
      {counts.length > 0 && (
        <div class="stack real-step">
          <Table label="Rows that were counted" columns={[`what ${engine} counted`, "rows"]} right={[1]}>
            {counts.map(({ relations, rows }) => (
              <tr key={relations.join()}>
                <td>{relations.join(" ⋈ ")}</td>
                <td class="right">
                  <Num value={rows} />
                </td>
              </tr>
            ))}
          </Table>
          {regret && <Price regret={regret} />}
          <div class="row no-export">
            <Button class="small" disabled={isBelieved} onClick={believe}>
              {isBelieved ? "The optimizer knows these counts" : "Tell the optimizer these counts"}
            </Button>
          </div>
        </div>
      )}
    </>
  );
}

function Price({ regret: { regret, unmeasured } }: { regret: Regret }) {
  return (
    <>
      <p>
        With these rows, Planscope's plan has a <Term name="regret" /> of <b>{formatApart(regret, 1)[0]}×</b>.
      </p>
      {unmeasured.length > 0 && (
        <p class="note">
          Not counted, and so estimated: {unmeasured.map((set) => set.join(" ⋈ ")).join("; ")}.
        </p>
      )}
    </>
  );
}
