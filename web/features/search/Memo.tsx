import { useState } from "preact/hooks";
import type { MemoEntry, SearchView } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card } from "../../ui/Card";
import { plural, type Role, roleClass } from "../../ui/format";
import { Num } from "../../ui/Num";
import { type Column, type Row, useNumberWidth, VirtualTable } from "../../ui/VirtualTable";
import { isSelected, selectSet, useBlock } from "./block";
import { NoJoin } from "./QueryGraph";

type Tag = readonly [Role | undefined, string];

/** With more relations than this, S₁ and S₂ are mostly out of sight, so they are repeated under the table. */
const PIN_ABOVE = 4;

function tagOf(row: number, search: SearchView): Tag | undefined {
  if (row === search.unionRow) return search.verdict ? ["kept", "kept"] : [undefined, "to beat"];
  if (row === search.complementRow) return ["complement", "S₂"];
  if (row === search.subgraphRow) return search.complement.length > 0 ? ["subgraph", "S₁"] : ["subgraph", ""];
  return undefined;
}

const pitchOf = (size: number) => Math.min(13, 124 / size);

/** A set as the search holds it: one bit for each relation. */
function Bitset({ relations, size, label }: { relations: number[]; size: number; label: string }) {
  const pitch = pitchOf(size);
  const side = pitch * 0.74;
  const boxes = (bits: number[]) =>
    bits.map((bit) => `M${bit * pitch + 0.5} .5h${side}v10h${-side}z`).join("");
  return (
    <svg class="bitset" width={pitch * size} height={11} role="img" aria-label={label}>
      <title>{label}</title>
      <path d={boxes([...Array(size).keys()])} />
      <path class="set" d={boxes(relations)} />
    </svg>
  );
}

export function Memo() {
  const session = useSession();
  const links = useLinks();
  const step = session.step.value;
  const { graph, search, none } = useBlock();
  const [[first, count], setWindow] = useState<[number, number]>([0, 0]);
  const fetched = useRun("memoWindow", step, first, count).value;
  const brought = (row: number | null) => fetched?.entries.find((entry) => entry.row === row);
  const size = graph?.relations.length ?? 0;
  const pinned = size > PIN_ABOVE;
  const shown = [...(fetched?.entries ?? []), search?.candidate, search?.dropped];
  const [rows, costs] = [shown.map((entry) => entry?.rows), shown.map((entry) => entry?.cost)];
  const [rowsWidth, costWidth] = [useNumberWidth(rows, 48), useNumberWidth(costs, 48)];
  if (!graph) return <Card title="Memo">{none && <NoJoin />}</Card>;

  // A large set's plan goes last, so that in a narrow card it is the plan that scrolls away, not the cost.
  const arranged = <T,>([set, plan, rows, cost]: [T, T, T, T]) =>
    pinned ? [set, rows, cost, plan] : [set, plan, rows, cost];

  function toRow(entry: MemoEntry | null | undefined, [role, tag]: Tag = [undefined, ""]): Row | undefined {
    if (!entry) return undefined;
    const { relations, set, plan, rows, cost } = entry;
    return {
      props: {
        onClick: () => selectSet(session, set),
        ...links.props(
          { relations: set },
          "memo-row",
          roleClass(role),
          isSelected(session, set) && "selected",
        ),
      },
      cells: arranged([
        <span key="set" class="memo-set">
          <Bitset relations={relations} size={size} label={set.join(", ")} />
          <b>{tag}</b>
        </span>,
        <span key="plan" class="memo-value" title={plan}>
          {plan}
        </span>,
        // The click rises to the row; the button is for the keyboard.
        <Num key="rows" value={rows} onClick={() => {}} />,
        <span key="cost" class="memo-value memo-cost">
          <Num value={cost} />
        </span>,
      ]),
    };
  }

  const last = search.verdict
    ? toRow(search.dropped, ["dropped", "dropped"])
    : toRow(search.candidate, ["changed", "tried"]);
  const halves = pinned ? [search.subgraphRow, search.complementRow].map(brought) : [];
  const footer = [...halves.map((entry) => toRow(entry, entry && tagOf(entry.row, search))), last];
  return (
    <Card
      class="memo"
      title="Memo"
      hint={`${plural(search.memoSize, "entry", "entries")} · one plan for each set`}
    >
      <VirtualTable
        label="Memo entries"
        columns={arranged<Column>([
          { title: "set", width: `${pitchOf(size) * size + 70}px` },
          { title: "best plan" },
          { title: "rows", right: true, width: rowsWidth },
          { title: "cost", right: true, width: costWidth },
        ])}
        count={search.memoSize}
        rowHeight={pinned ? 25 : 29}
        minWidth={pinned ? 430 : 330}
        row={(index) =>
          toRow(brought(index) ?? fetched?.entries[index - fetched.first], tagOf(index, search))
        }
        footer={footer}
        reveal={search.unionRow ?? search.subgraphRow ?? undefined}
        onWindow={(...rows) => setWindow(rows)}
      />
    </Card>
  );
}
