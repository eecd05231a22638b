// The memo: one row for each set of tables, with the rows that it gives and the cost of its best plan.

import { useRef, useState } from "preact/hooks";
import * as v from "valibot";
import { numberWidth, textWidth } from "../../draw/text";
import type { GraphView, MemoEntry, MemoOrder, MemoTable, SearchView } from "../../generated";
import { field } from "../../state/field";
import { useField, useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { choosesMethods } from "../../state/settings";
import { Card } from "../../ui/Card";
import { Button } from "../../ui/controls";
import { formatNumber, plural, type Role, roleClass } from "../../ui/format";
import { useSize } from "../../ui/hooks";
import { Menu } from "../../ui/Menu";
import { Num } from "../../ui/Num";
import { type Column, type Row, useNumberWidth, VirtualTable } from "../../ui/VirtualTable";
import { aliasesOf, explainSet, halvesOf, isOnButton, selectedIn, selectSet, useBlock } from "./block";
import { SEARCHED, searchedAliases, toggleSearched, wordsOf } from "./memo-search";
import { NoJoin } from "./QueryGraph";
import { layOutSets, SetDots, SetNames } from "./SetColumns";

const ORDERS: Record<MemoOrder, string> = {
  found: "as found",
  size: "by number of tables",
  rows: "by rows",
  cost: "by cost",
};
const ORDER_NAMES = Object.keys(ORDERS) as MemoOrder[];
const AS_FOUND = { order: "found", descending: false } as const;
const SORT = field(
  "memo.sort",
  v.object({ order: v.picklist(ORDER_NAMES), descending: v.boolean() }),
  AS_FOUND,
);

const TYPE = 13;
const ROW_HEIGHT = 24;
/** The step's three rows, the plan that is not in the memo, and one row to scroll through. */
const LEAST_ROWS = 5;
const PADDING = 10;
const VERDICT_WIDTH = 64;
const SCROLL_BAR = 12;

type Tag = readonly [Role | undefined, string];

const MEANINGS: Record<string, string> = {
  "S₁": "One of the two sets that this step joins",
  "S₂": "The other of the two sets that this step joins",
  tried: "The plan that joins S₁ with S₂",
  "to beat": "The best plan so far for the same tables",
  kept: "The new best plan for these tables",
  old: "The plan that it replaces",
  dropped: "The plan that joins S₁ with S₂, which is no cheaper",
  stays: "Still the best plan for these tables",
  chosen: "The plan that the search ends with",
};

/** What the entry at a place is to the step. */
function tagOf(place: number, table: MemoTable, search: SearchView): Tag | undefined {
  const isJoin = search.complement.length > 0;
  if (place === table.subgraph) return ["subgraph", isJoin ? "S₁" : ""];
  if (place === table.complement) return ["complement", "S₂"];
  if (place !== table.result) return undefined;
  if (!isJoin) return ["kept", "chosen"];
  if (search.candidate && !search.verdict) return [undefined, "to beat"];
  return ["kept", isRefused(search) ? "stays" : "kept"];
}

const isRefused = ({ verdict }: SearchView) => verdict === "rejected" || verdict === "lostTie";

/** The width of a column whose longest number is this. */
const widthOf = (value: number) => numberWidth(formatNumber(value), TYPE, true) + PADDING + 2;

/**
 * The width of the longest plan's text, or 0 if it would not fit beside the sets. The numbers are taken to be as
 * long as the largest table's rows, so that the column does not come and go during a search.
 */
function roomForPlans(graph: GraphView, width: number, hasMethods: boolean): number {
  const aliases = aliasesOf(graph);
  const numbers = 2 * widthOf(Math.max(1000, ...graph.relations.map(({ rows }) => Math.round(rows))));
  const room = width - numbers - VERDICT_WIDTH - PADDING - SCROLL_BAR;
  const longestPlan = aliases.map((alias) => (hasMethods ? `merge(sort(scan ${alias}))` : alias)).join(" ⋈ ");
  const planWidth = textWidth(longestPlan + "()".repeat(Math.max(0, aliases.length - 2)), TYPE) + PADDING;
  return layOutSets(aliases, 0).width + planWidth <= room ? planWidth : 0;
}

export function Memo() {
  const session = useSession();
  const { graph, search, none } = useBlock();
  const [[first, count], setWindow] = useState<[number, number]>([0, 16]);
  const listing = {
    ...session.get(SORT),
    with: wordsOf(session.get(SEARCHED), graph ? aliasesOf(graph) : []),
    selected: selectedIn(session, graph),
  };
  const table = useRun("memoTable", session.step.value, listing, first, count).value;
  return (
    <Card class="memo" title="Memo" actions={graph && table && <SearchField table={table} />}>
      {none && <NoJoin />}
      {graph && table?.size === 0 && <p class="note">The search has not begun, so the memo is empty.</p>}
      {table && table.unknown.length > 0 && (
        <p class="note" role="status">
          No table of this join is called {table.unknown.map((word) => `“${word}”`).join(" or ")}.
        </p>
      )}
      {graph && table && <Entries {...{ graph, search, table }} onWindow={(...rows) => setWindow(rows)} />}
    </Card>
  );
}

function SearchField({ table: { matching, size } }: { table: MemoTable }) {
  const [text, setText] = useField(SEARCHED);
  return (
    <label class="memo-search" title="Type tables, or click them in the graph">
      Sets with:
      <input
        type="search"
        aria-label="Sets with these tables"
        placeholder="any"
        autocapitalize="off"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <span>{text.trim() ? `${formatNumber(matching)} of ${formatNumber(size)}` : plural(size, "set")}</span>
    </label>
  );
}

interface EntriesProps {
  graph: GraphView;
  search: SearchView;
  table: MemoTable;
  onWindow: (first: number, count: number) => void;
}

function Entries({ graph, search, table, onWindow }: EntriesProps) {
  const session = useSession();
  const links = useLinks();
  const frame = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);
  const [sort, setSort] = useField(SORT);
  const aliases = aliasesOf(graph);
  // Under the table goes the plan that is not in the memo: the one being tried, or the one that has just lost.
  const outsider = search.verdict ? search.dropped : search.candidate;
  const shown = [...table.entries, ...(outsider ? [outsider] : [])];
  const [rows, costs] = [shown.map(({ rows }) => Math.max(rows, 1)), shown.map(({ cost }) => cost)];
  const [rowsWidth, costWidth] = [useNumberWidth(rows, 52, widthOf), useNumberWidth(costs, 52, widthOf)];
  const othersWidth = Number.parseFloat(rowsWidth) + Number.parseFloat(costWidth) + VERDICT_WIDTH + PADDING;
  const planWidth = roomForPlans(graph, width, choosesMethods(session));
  const showsPlans = planWidth > 0;
  // Names that have had to turn upwards stay so, since the numbers' columns only widen.
  const sets = layOutSets(aliases, width - othersWidth - planWidth - SCROLL_BAR);

  function toRow(entry: MemoEntry, [role, tag]: Tag = [undefined, ""], place?: number): Row {
    const { relations, set, plan, rows, cost } = entry;
    const isPairs = place === undefined ? entry === search.candidate || isRefused(search) : tag === "kept";
    const parts = isPairs ? halvesOf(search) : [{ relations, role }];
    const isInMemo = place !== undefined;
    return {
      props: {
        title: plan,
        onClick: (event) => !isOnButton(event) && selectSet(session, set),
        ...links.props(
          { relations: set },
          "memo-row",
          roleClass(role),
          place === table.selected && "selected",
        ),
      },
      cells: [
        <SetDots key="set" layout={sets} parts={parts} label={set.join(", ")} />,
        showsPlans && (
          <span key="plan" class="memo-value">
            {plan}
          </span>
        ),
        <Num key="rows" rows value={rows} onClick={() => explainSet(session, set, "why")} />,
        <span key="cost" class="memo-value memo-cost">
          <Num value={cost} onClick={isInMemo ? () => explainSet(session, set, "best") : undefined} />
        </span>,
        <b key="verdict" title={MEANINGS[tag]}>
          {tag}
        </b>,
      ].filter(Boolean),
    };
  }

  /** A click sorts by the column, a second the other way, and a third as found. */
  function sortable(order: MemoOrder, width: string): Column {
    const isOwn = sort.order === order;
    const next = isOwn && sort.descending ? AS_FOUND : { order, descending: isOwn };
    const head = (
      <Button class="memo-sort" title={`Sort ${ORDERS[next.order]}`} onClick={() => setSort(next)}>
        {isOwn && <span aria-hidden="true">{sort.descending ? "↓" : "↑"}</span>}
        {order}
      </Button>
    );
    const sorted = isOwn ? (sort.descending ? "descending" : "ascending") : undefined;
    return { title: order, head, sorted, width, right: true, sticky: true };
  }

  const names = (
    <SetNames
      layout={sets}
      parts={halvesOf(search)}
      picked={searchedAliases(session, aliases)}
      onPick={(alias) => toggleSearched(session, alias, aliases)}
    />
  );
  const columns: Column[] = [
    { title: "tables", head: names, width: showsPlans ? `${sets.width + PADDING}px` : undefined },
    ...(showsPlans ? [{ title: "best plan" }] : []),
    sortable("rows", rowsWidth),
    sortable("cost", costWidth),
    { title: "verdict", head: <OrderMenu />, width: `${VERDICT_WIDTH}px`, sticky: true },
  ];
  const plansWidth = showsPlans
    ? Math.max(0, ...shown.map(({ plan }) => textWidth(plan, TYPE))) + PADDING
    : 0;
  const outsiderTag: Tag = search.verdict
    ? ["dropped", isRefused(search) ? "dropped" : "old"]
    : ["changed", "tried"];
  // A memo that the user has searched or sorted is read from its top. Otherwise it follows the step.
  const listing = `${session.get(SEARCHED).trim()}${sort.order === "found" ? "" : JSON.stringify(sort)}`;
  const firstSelected = aliases.indexOf(selectedIn(session, graph)?.[0] ?? "");
  return (
    <div
      ref={frame}
      class="set-table"
      style={{ minHeight: `${sets.height + LEAST_ROWS * ROW_HEIGHT + 4}px` }}
    >
      {width > 0 && (
        <VirtualTable
          label="Memo entries"
          columns={columns}
          count={table.listed}
          rowHeight={ROW_HEIGHT}
          headHeight={sets.height + 2}
          minWidth={sets.width + plansWidth + othersWidth}
          row={(place) => {
            const entry = table.entries.find((each) => each.place === place);
            return entry && toRow(entry, tagOf(place, table, search), place);
          }}
          pinned={[table.selected, table.result, table.subgraph, table.complement].filter(
            (place) => place !== null,
          )}
          footer={[outsider ? toRow(outsider, outsiderTag) : undefined]}
          listing={listing}
          reveal={listing ? undefined : (table.focus ?? undefined)}
          revealAcross={
            sets.columns[
              firstSelected >= 0 ? firstSelected : (search.complement[0] ?? search.subgraph[0] ?? -1)
            ]?.x
          }
          onWindow={onWindow}
        />
      )}
    </div>
  );
}

function OrderMenu() {
  const [sort, setSort] = useField(SORT);
  const items = ORDER_NAMES.map((order) => ({
    label: ORDERS[order],
    checked: order === sort.order,
    onSelect: () => setSort({ order, descending: false }),
  }));
  return (
    <Menu class="memo-sort no-export" items={items}>
      sort
    </Menu>
  );
}
