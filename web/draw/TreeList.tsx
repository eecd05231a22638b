import { useLayoutEffect, useRef } from "preact/hooks";
import { useSession } from "../state/hooks";
import { useLinks } from "../state/links";
import { Button } from "../ui/controls";
import { classes, formatExact, formatRowCount, formatRows, roleClass } from "../ui/format";
import { pressable } from "../ui/hooks";
import { Icon } from "../ui/Icon";
import { Phrases } from "./Phrases";
import { areaOf, revealMost } from "./reveal";
import { numberWidth } from "./text";
import {
  type Choices,
  type Drawing,
  describe,
  type Item,
  nameTables,
  rowsLabel,
  splitTitle,
  subtree,
} from "./tree-node";
import { orderOf, type Row } from "./tree-rows";
import { useSlide } from "./tween";

interface TreeListProps extends Drawing {
  rows: Row[];
  detailed: Choices;
  width: number;
  isNarrow: boolean;
  /** The inputs come before what is made of them. */
  firstJoinFirst: boolean;
}

/** Folded branches get a column of their own where that leaves this much for the rails, the words and the bar. */
const ROOM_FOR_WORDS = 270;

/** No one row widens a column past this. What is longer wraps. */
const WIDEST = { count: 128, branch: 208 };
/** In a narrow list, the bars give way to counts that are wider than this. */
const WIDEST_BESIDE_BAR = 80;

/** A width that seldom changes under a slider. */
const inSteps = (width: number) => `${16 * Math.ceil(width / 16)}px`;
/** A filtered table is written as algebra writes it: "σ orders". */
const nameBranch = (branch: Item) =>
  splitTitle(branch.node.title)[0] === "σ" ? `σ ${nameTables(branch)}` : nameTables(branch);
const magnitude = ({ node }: Item) => Math.log1p(node.rows ?? 0);

/** An operator to a row, with its rows as a bar and a number. Lines at the left tie each to its inputs. */
export function TreeList(props: TreeListProps) {
  const { label, rows, focus, width, isNarrow, firstJoinFirst } = props;
  const list = useRef<HTMLUListElement>(null);
  const order = rows.map(({ item }) => item.id).join();
  const opened = useSession().baseline.value;
  useLayoutEffect(() => list.current?.scrollTo(0, 0), [opened]);
  useLayoutEffect(() => {
    const areas = focus.flatMap(({ id }) => {
      const row = list.current?.querySelector<HTMLElement>(`[data-node="${CSS.escape(id)}"]`);
      return row ? areaOf(row) : [];
    });
    if (list.current) revealMost(list.current, areas);
  }, [focus.map(({ id }) => id).join(), order, width, opened]);
  useSlide(list, order);

  const format = isNarrow ? formatRowCount : formatRows;
  const countWidths = rows.map(({ item }) => numberWidth(rowsLabel(item.node, format), 13, true));
  const widest = Math.max(0, ...countWidths.filter((width) => width <= WIDEST.count));
  const branchWidth = (branch: Item) =>
    30 + numberWidth(nameBranch(branch), 13, true) + numberWidth(rowsLabel(branch.node, formatRowCount), 12);
  const branchWidths = rows.flatMap(({ folded }) => folded.map(branchWidth));
  const widestBranch = Math.max(0, ...branchWidths.map((width) => Math.min(width, WIDEST.branch)));
  const alignsBranches = width - widest - widestBranch > ROOM_FOR_WORDS;
  const largest = Math.max(1, ...rows.map(({ item }) => magnitude(item)));
  return (
    <ul
      ref={list}
      class={classes(
        "tree-list",
        isNarrow && "narrow",
        isNarrow && widest > WIDEST_BESIDE_BAR && "barless",
        firstJoinFirst && "upward",
      )}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: only a focused box scrolls by keyboard
      tabIndex={0}
      style={{ "--count": inSteps(widest), "--branches": inSteps(widestBranch) }}
    >
      {(firstJoinFirst ? rows.toReversed() : rows).map((row) => (
        <ListRow
          key={row.item.id}
          {...props}
          row={row}
          alignsBranches={alignsBranches}
          count={rowsLabel(row.item.node, format)}
          share={magnitude(row.item) / largest}
        />
      ))}
    </ul>
  );
}

function ListRow(props: TreeListProps & { row: Row; count: string; share: number; alignsBranches: boolean }) {
  const { row, count, share, selected, detailed, alignsBranches, onSelect, onExplain, onOpen, onDetail } =
    props;
  const { item, side, folded, canFold } = row;
  const { node } = item;
  const links = useLinks();
  const [symbol, words] = splitTitle(node.title);
  // What its one line does without, a row that names a branch can do without too.
  const isImplied = words === "" || (symbol !== "" && node.line?.text.includes(words) === false);
  const isWhole = detailed[item.id];
  const details = node.brief && !isWhole ? node.brief.text : node.details?.filter(Boolean).join(" · ");
  const select = pressable(describe(node).join(", "), onSelect && (() => onSelect(node)));
  const exact = node.rows == null || node.edgeLabel ? undefined : formatExact(node.rows);
  const branches = folded.map((branch) => (
    <Folded key={branch.id} branch={branch} side={orderOf(branch, item)} onOpen={() => onOpen(item, true)} />
  ));
  return (
    <li
      data-node={item.id}
      {...links.props(
        node.link,
        "tree-node",
        roleClass(node.role),
        node.isProvisional && "provisional",
        item === selected && "selected",
      )}
    >
      <Rails row={row} symbol={symbol} />
      {alignsBranches && folded.length > 0 && <span class="tree-branches">{branches}</span>}
      <span class="tree-words">
        {!alignsBranches && branches}
        <span class="tree-operator" {...select}>
          <b class={classes("title", folded.length > 0 && symbol && "quiet")}>
            {folded.length > 0 && isImplied ? "" : words || "Join"}
          </b>{" "}
          {details && (
            <span class="detail">
              <Phrases text={details} />
            </span>
          )}
        </span>{" "}
        {node.brief?.more && (
          <Button class="link more" aria-expanded={!!isWhole} onClick={() => onDetail(item, !isWhole)}>
            {isWhole ? "show less" : `+ ${node.brief.more}`}
          </Button>
        )}{" "}
        {side && <i class="side">{side}</i>} {node.note && <b class="note phrase">{node.note}</b>}
        {canFold && (
          <Button
            class="quiet tree-fold no-export"
            title="Fold"
            aria-label={`Fold ${node.title}`}
            onClick={() => onOpen(item, false)}
          >
            <Icon name="minus" size={12} />
          </Button>
        )}
      </span>
      <span class="tree-bar">
        {node.rows != null && <i style={{ width: `${Math.round(100 * share)}%` }} />}
      </span>
      {onExplain && count ? (
        <Button class="rows" title={exact} aria-label={`Explain ${count}`} onClick={() => onExplain(node)}>
          {count}
        </Button>
      ) : (
        <span class="rows" title={exact}>
          {count}
        </span>
      )}
    </li>
  );
}

/** A branch in the row of its parent: its tables, and the rows that it brings. */
function Folded({ branch, side, onOpen }: { branch: Item; side: string; onOpen: () => void }) {
  const links = useLinks();
  const nodes = subtree(branch).map(({ node }) => node);
  const relations = nodes.flatMap(({ children, link }) =>
    children.length > 0 ? [] : (link?.relations ?? []),
  );
  return (
    <Button
      class={classes(
        "tree-folded",
        roleClass(branch.node.role),
        nodes.some(({ link }) => links.isLit(link)) && "lit",
      )}
      {...links.hover({ relations })}
      title={nodes.map((node) => describe(node).join(", ")).join("\n")}
      aria-label={`Unfold ${nameTables(branch)}`}
      onClick={onOpen}
    >
      <b>
        <Icon name="right" size={10} />
        {nameBranch(branch)}
      </b>
      {side && <i>{side}</i>}
      <span>{rowsLabel(branch.node, formatRowCount)}</span>
    </Button>
  );
}

/** The lines that pass a row, and its own mark. They are elements, so that an exported picture has them. */
function Rails({ row: { item, depth, tie }, symbol }: { row: Row; symbol: string }) {
  return (
    <span class="tree-rails" aria-hidden="true">
      {Array.from({ length: depth }, (_, level) => (
        <span key={level}>
          <i class="passing" />
          {tie === "branch" && level === depth - 1 && <i class="elbow" />}
        </span>
      ))}
      <span>
        {tie === "trunk" && <i class="to-parent" />}
        {item.children.length > 0 && <i class="to-input" />}
        {symbol || <i class={classes("dot", item.children.length === 0 && "leaf")} />}
      </span>
    </span>
  );
}
