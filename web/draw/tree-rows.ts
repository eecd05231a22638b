// A tree as a list. An operator's largest input follows it at the same indent, and only its other inputs,
// its branches, are indented. So a chain of twenty joins is no wider than one join.

import type { Size } from "../ui/hooks";
import { type Choices, type Item, mustShow, splitTitle } from "./tree-node";

export interface Row {
  item: Item;
  depth: number;
  /** How the row is tied to its parent's: not at all, straight on, or from the side. */
  tie: "root" | "trunk" | "branch";
  /** For a branch, which input of its parent it is, where that matters. */
  side: string;
  /** The branches that are named in this row, in place of rows of their own. */
  folded: Item[];
  canFold: boolean;
}

/** About the height of a row of one line, and the width of a letter. */
const [ROW_HEIGHT, LINE_HEIGHT, LETTER] = [27, 18, 7];
/** About the width that the rails, the bar and the number take. */
const BESIDE_TEXT = 150;

const trunkOf = ({ children }: Item) =>
  children.reduce<Item | undefined>(
    (trunk, child) => (trunk && trunk.size >= child.size ? trunk : child),
    undefined,
  );

/** A branch reads as the second input, so a first one says so, unless the order makes no difference. */
export function orderOf(branch: Item, parent: Item): string {
  if (branch.node.part) return branch.node.part;
  const isFirst = parent.children.indexOf(branch) < parent.children.indexOf(trunkOf(parent) ?? branch);
  const commutes = ["⋈", "×"].includes(splitTitle(parent.node.title)[0]);
  return isFirst && !commutes ? "first input" : "";
}

const sideOf = (branch: Item, parent: Item) =>
  [orderOf(branch, parent), branch.node.side].filter(Boolean).join(", ");

/** `folds` says whether to fold a branch that could be folded. */
export function toRows(root: Item, folds: (branch: Item, parent: Item) => boolean, selected?: Item): Row[] {
  const rows: Row[] = [];
  function visit(item: Item, depth: number, tie: Row["tie"], side = "") {
    const trunk = trunkOf(item);
    const branches = item.children.filter((child) => child !== trunk);
    const foldable = branches.filter((branch) => !mustShow(branch, selected));
    const folded = foldable.filter((branch) => folds(branch, item));
    rows.push({ item, depth, tie, side, folded, canFold: foldable.length > folded.length });
    if (!trunk) return;
    for (const branch of branches)
      if (!folded.includes(branch)) visit(branch, depth + 1, "branch", sideOf(branch, item));
    visit(trunk, depth, "trunk");
  }
  visit(root, 0, "root");
  return rows;
}

function heightOf(rows: Row[], { width }: Size): number {
  const letters = Math.max(10, (width - BESIDE_TEXT) / LETTER);
  return rows.reduce((sum, { item: { node } }) => {
    const { length } = [node.title, node.brief?.text ?? node.details].join(" ");
    return sum + ROW_HEIGHT + LINE_HEIGHT * Math.floor(length / letters);
  }, 0);
}

/** Folds nothing if all fits. Failing that it folds the smallest branches first, and at last all without a subject. */
export function rowsToFit(root: Item, room: Size, open: Choices, selected: Item | undefined): Row[] {
  const fits = (largest: number) =>
    heightOf(
      toRows(root, ({ size }) => size <= largest),
      room,
    ) <= room.height;
  const largest = [0, 1, 2, 4, 8, 16].find(fits) ?? Number.POSITIVE_INFINITY;
  return toRows(root, ({ size }, { id }) => !(open[id] ?? size > largest), selected);
}
