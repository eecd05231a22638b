import { useComputed } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import * as v from "valibot";
import type { TableBeliefs } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession } from "../../state/hooks";
import { Card, Scroller } from "../../ui/Card";
import { classes, plural } from "../../ui/format";
import { Problem } from "../../ui/Problem";
import { editedNumbers, useChanges } from "./changes";
import { Edits } from "./Edits";
import { TableStatistics } from "./TableStatistics";

const SEARCH = field("statistics.search", v.string(), "");
/** With more tables than this, they can be searched. */
const FEW_TABLES = 5;

function matches({ name, aliases, columns }: TableBeliefs, search: string): boolean {
  const wanted = search.trim().toLowerCase();
  const names = [name, ...aliases, ...columns.map((column) => column.name)];
  return names.some((each) => each.toLowerCase().includes(wanted));
}

export function Statistics() {
  const session = useSession();
  const [search, setSearch] = useField(SEARCH);
  const isBroken = useComputed(() => !!session.error.value).value;
  const isPlanned = useComputed(() => !!session.planned.value).value;
  const { value: tables = [], error, pending } = useRun("beliefs");
  const changes = useChanges();
  const shown = tables.filter((table) => matches(table, search));
  const unknown = tables.filter(({ rows }) => !rows.stated).length;
  const edited = editedNumbers(changes);

  const list = useRef<HTMLDivElement>(null);
  const selected = session.selection.value?.relations ?? [];
  const isSelected = ({ aliases }: TableBeliefs) => aliases.some((alias) => selected.includes(alias));
  const first = shown.findIndex(isSelected);
  useEffect(() => {
    const [table, scroller] = [list.current?.children[first], list.current?.parentElement];
    if (!(table instanceof HTMLElement) || !scroller) return;
    const top = table.offsetTop - scroller.scrollTop;
    if (top < 0 || top + table.offsetHeight > scroller.clientHeight) scroller.scrollTop = table.offsetTop;
  }, [first]);

  return (
    <Card title="Statistics" class="inputs">
      <Problem error={error} />
      {(tables.length > FEW_TABLES || search) && (
        <input
          type="search"
          class="small no-export"
          placeholder="Find a table or a column"
          aria-label="Find a table or a column"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      )}
      <Scroller class={classes("inputs-list", isBroken && "stale")} label="The query's tables">
        {tables.length > 0 && (
          <p class="note no-export">
            What the optimizer believes about the data. Drag a number, or click it and type. Grey ones are its
            own guesses
            {unknown > 0 && `: ${plural(unknown, "table has", "tables have")} no statistics`}.
          </p>
        )}
        {tables.length === 0 && !pending && (
          <p class="note">
            {isPlanned ? "This query reads no tables." : "The statistics of a query's tables appear here."}
          </p>
        )}
        {tables.length > 0 && shown.length === 0 && <p class="note">Nothing here is called “{search}”.</p>}
        <div ref={list} class="beliefs-grid">
          {shown.map((table) => (
            <TableStatistics key={table.name} table={table} edited={edited} isSelected={isSelected(table)} />
          ))}
        </div>
      </Scroller>
      <Edits {...changes} />
    </Card>
  );
}
