// How much each node of a tree can say in the room that there is.

import { clamp, formatNumber } from "../ui/format";
import type { Size } from "../ui/hooks";
import type { TreeNode } from "./Tree";
import { fitText, textWidth, wrapText } from "./text";
import { type Box, layoutTree } from "./tree-layout";
import { fitScale } from "./Viewport";

/** From the most to the least that a node can show. The first that fits the room is used. */
export const DENSITIES = [
  { room: 230, lines: 2, padding: 9, gap: { x: 18, y: 58 }, minWidth: 112, fitsAt: 0.95 },
  { room: 190, lines: 2, padding: 6, gap: { x: 12, y: 28 }, minWidth: 84, fitsAt: 0.85 },
  { room: 150, lines: 1, padding: 4, gap: { x: 8, y: 20 }, minWidth: 56, fitsAt: 0.74 },
  { room: 210, lines: 0, inline: true, padding: 1, gap: { x: 8, y: 9 }, minWidth: 26, fitsAt: 0.74 },
  { room: 120, lines: 0, padding: 1, gap: { x: 6, y: 9 }, minWidth: 26, fitsAt: 0 },
] as const;
type Density = {
  /** The widest that a line of text may be. */
  room: number;
  lines: number;
  inline?: boolean;
  /** Edges are labelled, though nodes have no lines of detail. */
  labelled?: boolean;
  padding: number;
  gap: { x: number; y: number };
  minWidth: number;
};

/** The least height between levels, and the least scale, at which a terse tree labels its edges. */
const [LABEL_GAP, LABELLED_SCALE] = [16, 0.66];

const [TITLE, DETAIL] = [13.5, 12];
export const TITLE_LINE = 19;
export const DETAIL_LINE = 16;

export interface NodeBox extends Box<NodeBox> {
  id: string;
  node: TreeNode;
  title: string;
  lines: string[];
  edgeLabel: string;
  isLabelCentred: boolean;
  edgeWidth: number;
  padding: number;
  /** How many nodes are folded away below. */
  hidden: number;
}

const countNodes = (node: TreeNode): number =>
  node.children.reduce((sum, child) => sum + countNodes(child), 1);

const depthOf = ({ id, children }: TreeNode, folded: ReadonlySet<string>): number =>
  1 + Math.max(0, ...(folded.has(String(id)) ? [] : children).map((child) => depthOf(child, folded)));

function titleOf({ title, line = title, short = title }: TreeNode, { lines, inline }: Density): string {
  if (lines > 0) return title;
  return inline ? line : short;
}

export function arrange(root: TreeNode, density: Density, folded: ReadonlySet<string>) {
  const { room, lines: limit, padding } = density;
  const seen = new Set<string>();

  function measure(node: TreeNode): NodeBox {
    // A shared subplan appears once for each of its readers.
    let id = String(node.id);
    while (seen.has(id)) id += "'";
    seen.add(id);
    const hidden = folded.has(id) ? countNodes(node) - 1 : 0;
    const title = fitText(titleOf(node, density), room, TITLE, true);
    const lines = limit
      ? (node.details ?? []).filter(Boolean).flatMap((line) => wrapText(line, room, DETAIL, limit))
      : [];
    const text = Math.max(textWidth(title, TITLE, true), ...lines.map((line) => textWidth(line, DETAIL)));
    const width = Math.max(density.minWidth, text + 10 + 2 * padding);
    const rows = node.rows ?? undefined;
    const count = rows === undefined ? "" : formatNumber(rows);
    const edgeLabel = (limit || density.labelled) && node !== root ? (node.edgeLabel ?? count) : "";
    const edgeWidth = clamp(1.5 + (limit ? 1.8 : 0.6) * Math.log10(1 + (rows ?? 0)), 1.5, limit ? 15 : 6);
    // A terse tree has thin edges and no width to spare, so its labels lie across them.
    const isLabelCentred = limit === 0;
    const labelWidth = textWidth(edgeLabel, DETAIL);
    const reach = isLabelCentred ? labelWidth / 2 : labelWidth + edgeWidth / 2 + 5;
    const margin = edgeLabel ? Math.max(0, reach - width / 2) : 0;
    const height = TITLE_LINE + lines.length * DETAIL_LINE + 2 * padding;
    const children = hidden ? [] : node.children.map(measure);
    return {
      id,
      node,
      title,
      lines,
      edgeLabel,
      isLabelCentred,
      edgeWidth,
      padding,
      hidden,
      width,
      height,
      margin,
      children,
    };
  }

  return layoutTree(measure(root), density.gap);
}

export function arrangeToFit(root: TreeNode, room: Size, folded: ReadonlySet<string>) {
  // A density at which even the bare titles would be too tall is not worth arranging.
  const depth = depthOf(root, folded);
  const mayFit = ({ padding, gap, fitsAt }: (typeof DENSITIES)[number]) =>
    fitsAt * (depth * (TITLE_LINE + 2 * padding + gap.y) - gap.y) <= room.height;
  const [first = DENSITIES[4], ...others] = DENSITIES.filter(mayFit);
  let density = first;
  let tight = arrange(root, density, folded);
  for (const next of others) {
    if (fitScale(tight, room) >= density.fitsAt) break;
    [density, tight] = [next, arrange(root, next, folded)];
  }
  // Height that is left over goes to the edges, up to what the roomiest density gives them.
  const levels = new Set(tight.places.map(({ y, box }) => y - box.height / 2)).size;
  const spare = (room.height - 20) / Math.min(1.15, fitScale(tight, room)) - tight.height;
  const y = clamp(density.gap.y + spare / Math.max(1, levels - 1), density.gap.y, DENSITIES[0].gap.y);
  const gap = { ...density.gap, y };
  const terse = density.lines === 0;
  const labelled = terse && y >= LABEL_GAP && arrange(root, { ...density, gap, labelled: true }, folded);
  if (labelled && fitScale(labelled, room) >= LABELLED_SCALE) return { terse, layout: labelled };
  return { terse, layout: y === density.gap.y ? tight : arrange(root, { ...density, gap }, folded) };
}
