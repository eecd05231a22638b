// What a tree is made of, whether it is drawn as a picture or as a list.

import type { Link } from "../state/links";
import { formatRows, type Role } from "../ui/format";

/** Fewer words in place of many. If it leaves some out, `more` offers them, as in "12 more". */
export interface Abridged {
  text: string;
  more?: string;
}

export interface TreeNode {
  /** A node that keeps its id travels to its new place. */
  id: string | number;
  /** It may begin with an operator's symbol, such as ⋈ or σ. */
  title: string;
  /** Lines under the title; long ones wrap. */
  details?: string[];
  /** Stands for long details. */
  brief?: Abridged;
  /** Stands for the title and the details where room is short. */
  line?: Abridged;
  /** Names a leaf that is folded away. */
  short?: string;
  /** A remark in the colour of the role. It is always shown. */
  note?: string;
  /** How the parent uses this input, such as "build". */
  side?: string;
  /** What it is to its parent, where that must be said even of a folded branch, such as "main query". */
  part?: string;
  /** Is written in the node, and sets the width of the edge above or the length of the bar. */
  rows?: number | null;
  /** Is written in place of the rows. */
  edgeLabel?: string;
  role?: Role | null;
  /** It is only passing through this place, and is drawn dashed. */
  isProvisional?: boolean;
  /** A subject is never folded away, and is brought into sight. By default, any role but `dropped` makes one. */
  isSubject?: boolean;
  link?: Link;
  children: TreeNode[];
}

/** A node, with what folding needs to know of its subtree. */
export interface Item {
  /** Unique, though a shared subplan appears once for each of its readers. */
  id: string;
  node: TreeNode;
  children: Item[];
  /** The nodes of the subtree. */
  size: number;
  holdsSubject: boolean;
}

/** By an item's id, what the user has opened or closed. */
export type Choices = Readonly<Record<string, boolean>>;

/** What a form of the tree is given to draw. */
export interface Drawing {
  label: string;
  selected: Item | undefined;
  /** The items to keep in sight, the most important first. */
  focus: Item[];
  onSelect: ((node: TreeNode) => void) | undefined;
  onExplain: ((node: TreeNode) => void) | undefined;
  onOpen: (item: Item, isOpen: boolean) => void;
  onDetail: (item: Item, isWhole: boolean) => void;
}

export const isSubject = ({ role, isSubject }: TreeNode) => isSubject ?? (!!role && role !== "dropped");

export function toItems(root: TreeNode): Item {
  const seen = new Set<string>();
  function visit(node: TreeNode): Item {
    let id = String(node.id);
    while (seen.has(id)) id += "'";
    seen.add(id);
    const children = node.children.map(visit);
    const size = children.reduce((sum, child) => sum + child.size, 1);
    const holdsSubject = isSubject(node) || children.some((child) => child.holdsSubject);
    return { id, node, children, size, holdsSubject };
  }
  return visit(root);
}

/** The item and all below it, parents first. */
export function subtree(item: Item, found: Item[] = []): Item[] {
  found.push(item);
  for (const child of item.children) subtree(child, found);
  return found;
}

/** Whether folding `item` away would hide the step's subject or the selection. */
export const mustShow = (item: Item, selected: Item | undefined) =>
  item.holdsSubject || (!!selected && subtree(item).includes(selected));

/** "orders", "orders, items", "5 tables". */
export function nameTables(item: Item): string {
  const leaves = subtree(item).filter(({ children }) => children.length === 0);
  return leaves.length > 3
    ? `${leaves.length} tables`
    : leaves.map(({ node }) => node.short ?? node.title).join(", ");
}

/** A title's symbol, if it has one, and the rest. */
export function splitTitle(title: string): [symbol: string, words: string] {
  const [, symbol = "", words = title] = /^([⋈⟕⟖⟗⋉⋊▷×σ])(?: |$)(.*)/su.exec(title) ?? [];
  return [symbol, words];
}

export const rowsLabel = ({ edgeLabel, rows }: TreeNode, format = formatRows) =>
  edgeLabel ?? (rows == null ? "" : format(rows));

/** All that a node has to say. */
export const describe = (node: TreeNode) =>
  [node.title, ...(node.details ?? []), node.note, rowsLabel(node)].filter(Boolean);
