import { useRef } from "preact/hooks";
import { textWidth } from "../../draw/text";
import type { JoinNode, LatticeEntry, Lattice as LatticeView, SearchView } from "../../generated";
import { useRun, useSession } from "../../state/hooks";
import { useLinks } from "../../state/links";
import { Card } from "../../ui/Card";
import { clamp, classes, formatNumber, plural, type Role, roleClass } from "../../ui/format";
import { pressable, useSize } from "../../ui/hooks";
import { isSelected, selectedIn, selectSet, useBlock } from "./block";
import { MANY_TABLES, NoJoin } from "./QueryGraph";

const GUTTER = 116;
const TYPE = 12.5;
/** With less height than this for each size, entries are drawn as dots. */
const LABELLED_PITCH = 30;
const DOT_PITCH = 14;
/** The least height of a size that is named in the gutter. */
const NAMED_PITCH = 15;

function roleOf({ row, winner }: LatticeEntry, search: SearchView): Role | undefined {
  if (row === search.subgraphRow) return "subgraph";
  if (row === search.complementRow) return "complement";
  if (winner) return "kept";
  if (row === search.unionRow) return "changed";
}

/** The memo by set size, with the best plan running through it. */
export function Lattice() {
  const session = useSession();
  const { graph, search, none } = useBlock();
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame);
  const focus = selectedIn(session, graph) ?? [];
  const across = Math.max(4, Math.floor((room.width - GUTTER) / DOT_PITCH));
  const lattice = useRun(search && "latticeAt", session.step.value, focus, across).value;
  const trace = lattice?.trace
    .map((set, index, sets) => set.filter((alias) => !sets[index - 1]?.includes(alias)))
    .map((added) => `{${added.join(", ")}}`)
    .join(" + ");
  const use = trace
    ? `The final plan builds on it: ${trace}`
    : `The final plan does not use {${focus.join(", ")}}.`;
  const isPartial = lattice?.levels.some(({ total, entries }) => entries.length < total);
  const key = `The memo’s sets by size${isPartial ? ", as many as fit" : ""}. The best plan so far is green.`;
  return (
    <Card title="Lattice" class={lattice && lattice.levels.length > MANY_TABLES ? "many-tables" : undefined}>
      {none && <NoJoin />}
      <div ref={frame} class="lattice">
        {search && lattice && room.width > 0 && <Drawing {...{ lattice, search }} {...room} />}
      </div>
      {lattice && <p class="graph-key">{focus.length > 0 ? use : key}</p>}
    </Card>
  );
}

const leavesOf = ({ relations, children }: JoinNode): number[] =>
  children.length > 0 ? children.flatMap(leavesOf) : relations;

/**
 * Gives each entry of a level one of `count` places, so that the best plan's wires do not cross: relations stand as
 * in its tree, and each set as near the middle of its members as it can. The best plan's sets choose first.
 */
function placesAboveMembers(entries: LatticeEntry[], count: number, order: number[]): number[] {
  const free = new Set(Array(count).keys());
  const places = new Map<LatticeEntry, number>();
  for (const entry of entries.toSorted((a, b) => Number(b.winner) - Number(a.winner))) {
    const middle =
      entry.relations.reduce((sum, each) => sum + order.indexOf(each) + 0.5, 0) / entry.relations.length;
    const distance = (place: number) => Math.abs(place + 0.5 - (count * middle) / order.length);
    const nearest = [...free].reduce((best, place) => (distance(place) < distance(best) ? place : best));
    places.set(entry, nearest);
    free.delete(nearest);
  }
  return entries.map((entry) => places.get(entry) ?? 0);
}

interface DrawingProps {
  lattice: LatticeView;
  search: SearchView;
  width: number;
  height: number;
}

function Drawing({ lattice: { levels }, search, width, height: sheet }: DrawingProps) {
  const session = useSession();
  const links = useLinks();
  // Tables whose names do not fit in their boxes have them underneath, reading upwards.
  const singles = levels[0]?.entries ?? [];
  const longest = Math.max(0, ...singles.map(({ set }) => textWidth(set.join(), TYPE)));
  const apart = (width - GUTTER) / singles.length;
  const areBoxed = sheet / levels.length >= LABELLED_PITCH && longest < apart - 16;
  const hasFoot = !areBoxed && apart >= NAMED_PITCH && longest < sheet / 4;
  const height = hasFoot ? sheet - longest - 4 : sheet;
  const pitch = height / levels.length;
  const isSparse = levels.flatMap(({ entries }) => entries).length <= 40;
  const order = [...new Set([...(search.best ? leavesOf(search.best) : []), ...levels.keys()])];
  const nodes = levels.flatMap(({ entries }, level) => {
    const count = isSparse ? entries.length : Math.max(entries.length, levels.length);
    const places = isSparse ? [...entries.keys()] : placesAboveMembers(entries, count, order);
    const share = (width - GUTTER) / count;
    const labels = entries.map(({ set }) => set.join(set.every((alias) => alias.length === 1) ? "" : ", "));
    const fits = pitch >= LABELLED_PITCH && labels.every((label) => textWidth(label, TYPE) < share - 16);
    return entries.map((entry, index) => {
      const label = fits ? (labels[index] ?? "") : "";
      const isMarked = roleOf(entry, search) || isSelected(session, entry.set);
      const side = clamp(Math.min(pitch, share) - 3, 4, isMarked || isSparse ? 11 : 6);
      const size = label ? { width: textWidth(label, TYPE) + 12, height: 22 } : { width: side, height: side };
      // Tab passes over the hundreds of plain dots, which the memo lists.
      const isStop = isSparse || isMarked;
      return {
        entry,
        label,
        isStop,
        ...size,
        x: GUTTER + share * ((places[index] ?? 0) + 0.5),
        y: height - pitch * (level + 0.5),
      };
    });
  });
  const byRow = new Map(nodes.map((node) => [node.entry.row, node]));
  const below = (row: number): number[] => [row, ...(byRow.get(row)?.entry.inputs.flatMap(below) ?? [])];
  const focused = nodes
    .filter(({ entry }) => isSelected(session, entry.set))
    .flatMap(({ entry }) => below(entry.row));
  const wire = (from: number | null, to: number | null, style: string | false) => {
    const [a, b] = [byRow.get(from ?? -1), byRow.get(to ?? -1)];
    if (!a || !b) return null;
    return <path key={`${from} ${to}`} class={classes("wire", style)} d={`M${a.x} ${a.y}L${b.x} ${b.y}`} />;
  };
  return (
    // biome-ignore lint/a11y/useSemanticElements: a drawing is no fieldset
    <svg role="group" aria-label="Memo entries by size" width={width} height={sheet}>
      {levels.map(
        ({ total, entries }, level) =>
          level % Math.ceil(NAMED_PITCH / pitch) === 0 && (
            <text key={level} class="size" y={clamp(height - pitch * (level + 0.5) + 4, 11, height - 3)}>
              <title>{`${formatNumber(total)} sets of ${level + 1}; ${entries.length} are drawn`}</title>
              {plural(total, "set")} of {level + 1}
            </text>
          ),
      )}
      {nodes.map(({ entry: { row, inputs, winner } }) => {
        const style = focused.includes(row) ? "focused" : winner && "winner";
        return (style || isSparse) && inputs.map((input) => wire(row, input, style));
      })}
      <g>{[search.subgraphRow, search.complementRow].map((row) => wire(search.unionRow, row, "tried"))}</g>
      {nodes.map(({ entry, label, isStop, x, y, width, height }) => (
        <g
          key={entry.row}
          class={classes(
            "entry",
            roleClass(roleOf(entry, search)),
            focused.includes(entry.row) && "focused",
            entry.set.length > 1 && links.isLit({ relations: entry.set }) && "lit",
          )}
          {...links.hover({ relations: entry.set })}
          {...pressable(entry.set.join(", "), () => selectSet(session, entry.set))}
          tabindex={isStop ? 0 : -1}
        >
          <title>{`${entry.set.join(", ")}\ncost ${formatNumber(entry.cost)}`}</title>
          <rect x={x - width / 2} y={y - height / 2} width={width} height={height} rx={6} />
          {hasFoot && entry.set.length === 1 && (
            <text
              class="foot"
              transform={`translate(${x + 4} ${y + height / 2 + 4}) rotate(-90)`}
              font-size={TYPE}
            >
              {entry.set}
            </text>
          )}
          {label && (
            <text x={x} y={y + 4.5} font-size={TYPE}>
              {label}
            </text>
          )}
        </g>
      ))}
    </svg>
  );
}
