import { useLayoutEffect, useRef } from "preact/hooks";
import * as v from "valibot";
import { operatorsOf, tablesOf } from "../../draw/PlanTree";
import { revealElement } from "../../draw/reveal";
import type { CountedSubset } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card, Scroller } from "../../ui/Card";
import { Button, Checkbox } from "../../ui/controls";
import { formatExact, formatNumber, formatRowCount, plural } from "../../ui/format";
import { Num } from "../../ui/Num";
import { Table } from "../../ui/Table";
import { CountingStatus, useCounter } from "./counts";
import { errorText } from "./report";

const PAGE_LENGTH = 50;
const PAGE = field("counts.page", v.pipe(v.number(), v.integer(), v.minValue(0)), 0);

/** Every connected set of tables, with its estimate beside its counted rows. */
export function TrueCounts() {
  const session = useSession();
  const counter = useCounter();
  const subsets = useRun("countedSubsets").value;
  return (
    <Card title="True counts" hint={subsets && plural(subsets.length, "set")} class="run-card">
      <CountingStatus counter={counter} />
      <Checkbox
        checked={!!session.planned.value?.outline.wantsCounts}
        onChange={(on) => session.set("estimate.model", on ? "true" : undefined)}
      >
        Plan on the true counts
      </Checkbox>
      {subsets?.length === 0 && <p class="muted">This query has no join to count.</p>}
      {!!subsets?.length && <Subsets subsets={subsets} />}
    </Card>
  );
}

/** The set that is selected, or whose operator is. */
function useSelected(subsets: CountedSubset[]): CountedSubset | undefined {
  const { selection, step } = useSession();
  const { node, relations } = selection.value ?? {};
  const root = useRun(node !== undefined && "planAt", step.value).value?.root;
  const operator = root && operatorsOf(root).find(({ id }) => id === node);
  const wanted = (operator ? tablesOf(operator) : relations?.toSorted())?.join();
  return wanted ? subsets.find((subset) => subset.relations.toSorted().join() === wanted) : undefined;
}

function Subsets({ subsets }: { subsets: CountedSubset[] }) {
  const session = useSession();
  const links = useLinks();
  const [wanted, setPage] = useField(PAGE);
  const lastPage = Math.ceil(subsets.length / PAGE_LENGTH) - 1;
  const page = Math.min(wanted, lastPage);
  const onPage = subsets.slice(page * PAGE_LENGTH, (page + 1) * PAGE_LENGTH);
  const selected = useSelected(subsets);
  const shown = selected && !onPage.includes(selected) ? [selected, ...onPage] : onPage;
  const table = useRef<HTMLTableElement>(null);
  useLayoutEffect(() => {
    const [box, row] = [table.current?.parentElement, table.current?.querySelector<HTMLElement>(".selected")];
    if (box && row) revealElement(box, row, table.current?.tHead?.offsetHeight);
  }, [selected]);
  const explain = (relations: string[]) =>
    session.change(() => {
      session.select({ relations });
      session.showView("why");
    });
  return (
    <>
      <Scroller key={page} label="Sets of tables" class="grow">
        <Table
          tableRef={table}
          class="run-table"
          label="Subsets, the worst estimate first"
          columns={["tables, worst first", "expected", "true", "error"]}
          right={[1, 2, 3]}
        >
          {shown.map(({ relations, estimate, actual, qError }, index) => (
            <tr key={index} {...links.props({ relations }, relations === selected?.relations && "selected")}>
              <td>{relations.join(", ")}</td>
              <td class="right">
                <Button class="num" title={formatExact(estimate)} onClick={() => explain(relations)}>
                  {formatRowCount(estimate)}
                </Button>
              </td>
              <td class="right">
                <Num value={actual} />
              </td>
              <td class="right run-error">{errorText(qError, estimate, actual)}</td>
            </tr>
          ))}
        </Table>
      </Scroller>
      {lastPage > 0 && (
        <div class="row note no-export">
          <Button class="small" disabled={page === 0} onClick={() => setPage(page - 1)}>
            Worse
          </Button>
          <Button class="small" disabled={page === lastPage} onClick={() => setPage(page + 1)}>
            Better
          </Button>
          Sets {formatNumber(page * PAGE_LENGTH + 1)} to {formatNumber(page * PAGE_LENGTH + onPage.length)}
        </div>
      )}
    </>
  );
}
