import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Button } from "../ui/controls";
import { useSize } from "../ui/hooks";
import { Tabs } from "../ui/Tabs";
import { TreeList } from "./TreeList";
import { TreePicture } from "./TreePicture";
import { arrange, densityFor } from "./tree-boxes";
import {
  type Choices,
  type Drawing,
  type Item,
  isSubject,
  subtree,
  type TreeNode,
  toItems,
} from "./tree-node";
import { type Row, rowsToFit } from "./tree-rows";
import { DETAILED, FORM, OPEN, useOwn } from "./tree-state";

export type { TreeNode };

export interface TreeProps {
  /** What the user folds and chooses is kept under it, so it should not change with the tree. */
  label: string;
  root: TreeNode | null | undefined;
  selected?: TreeNode["id"];
  onSelect?: (node: TreeNode) => void;
  /** Makes each count of rows a button, which should show its arithmetic. */
  onExplain?: (node: TreeNode) => void;
  /** As a list, it begins with the tables and ends with the result. */
  firstJoinFirst?: boolean;
  /** How much a small tree may grow in a large room. At 1, titles are 14 px. */
  maxScale?: number;
}

/** A tree of up to so many nodes has no controls, as long as it fits. */
const SMALL = 7;
const CONTROLS_HEIGHT = 26;
const NARROW = 440;
const NO_CHOICES: Choices = {};
const FORMS = [
  { value: "tree", label: "Tree" },
  { value: "list", label: "List" },
] as const;

/** What each `.tree` element draws, for an export that is no picture. It has `rows` if it is a list. */
export const drawnTrees = new WeakMap<Element, { root: TreeNode; rows: Row[] | undefined } | undefined>();

/** The selection and the step's subjects, with the one that changed last first. */
function useFocus(items: Item[], selected: Item | undefined): Item[] {
  const subjects = items.filter(({ node }) => isSubject(node));
  const subject = subjects.find(({ node }) => node.role === "bad") ?? subjects[0];
  const last = useRef({ subject: subject?.id, selected: selected?.id, followsSubject: false });
  const followsSubject =
    last.current.selected === selected?.id &&
    (last.current.followsSubject || last.current.subject !== subject?.id);
  last.current = { subject: subject?.id, selected: selected?.id, followsSubject };
  const inOrder = followsSubject ? [subject, ...subjects, selected] : [selected, subject, ...subjects];
  return inOrder.filter((item) => item !== undefined);
}

/** A tree that fills the spare room of a column: a picture if all of it can be read there, and otherwise a list. */
export function Tree({
  label,
  root,
  onSelect,
  onExplain,
  firstJoinFirst = false,
  maxScale = 1.4,
  ...props
}: TreeProps) {
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const [chosen, choose] = useOwn(FORM, label);
  const [open = NO_CHOICES, setOpen] = useOwn(OPEN, label);
  const [detailed = NO_CHOICES, setDetailed] = useOwn(DETAILED, label);

  const items = useMemo(() => (root ? subtree(toItems(root)) : []), [root]);
  const [top] = items;
  const selected = items.find(({ node }) => node.id === props.selected);
  const focus = useFocus(items, selected);

  // What the user unfolds or selects has no say in this, so that a click never changes the form.
  const { room, density, hasControls } = useMemo(() => {
    const bare = top && top.size <= SMALL && !chosen ? densityFor(top, size) : undefined;
    if (bare) return { room: size, density: bare, hasControls: false };
    const room = { ...size, height: size.height - CONTROLS_HEIGHT };
    return { room, density: top && densityFor(top, room), hasControls: true };
  }, [top, size, chosen]);
  const form = chosen ?? (density ? "tree" : "list");

  const { picture, rows } = useMemo(() => {
    if (!top || size.width === 0) return {};
    if (form === "list") return { rows: rowsToFit(top, room, open, selected) };
    return { picture: arrange(top, room, { density, open, detailed, selected, maxScale }) };
  }, [top, room, form, open, detailed, selected, maxScale]);
  useLayoutEffect(() => {
    if (frame.current) drawnTrees.set(frame.current, root ? { root, rows } : undefined);
  }, [root, rows]);

  const drawing: Drawing = {
    label,
    selected,
    focus,
    onSelect,
    onExplain,
    onOpen: ({ id }, isOpen) => setOpen({ ...open, [id]: isOpen }),
    onDetail: ({ id }, isWhole) => setDetailed({ ...detailed, [id]: isWhole }),
  };
  const hasFolds =
    rows?.some(({ folded }) => folded.length > 0) || picture?.places.some(({ box }) => box.isFolded);
  const unfoldAll = () =>
    setOpen(Object.fromEntries(items.filter(({ size }) => size > 1).map(({ id }) => [id, true])));
  const isNarrow = size.width < NARROW;

  return (
    <div ref={frame} class="tree">
      {hasControls && (picture || rows) && (
        <div class="tree-controls" style={{ height: `${CONTROLS_HEIGHT}px` }}>
          <span class="no-export">
            <Tabs label={`Show as: ${label}`} options={FORMS} value={form} onChange={choose} />
            {hasFolds && (
              <Button class="link" onClick={unfoldAll}>
                Unfold all
              </Button>
            )}
            {open !== NO_CHOICES && (
              <Button class="link" onClick={() => setOpen(undefined)}>
                Reset folds
              </Button>
            )}
          </span>
          {rows && isNarrow && top?.node.rows != null && <span>rows</span>}
        </div>
      )}
      {picture && <TreePicture {...drawing} {...{ picture, room, hasControls }} />}
      {rows && <TreeList {...drawing} {...{ rows, detailed, isNarrow, firstJoinFirst }} width={size.width} />}
    </div>
  );
}
