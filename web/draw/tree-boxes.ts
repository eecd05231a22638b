// A tree as a picture: what each box says, and how it all fits the room without shrinking the text.

import { clamp, formatRowCount, formatRows } from "../ui/format";
import type { Size } from "../ui/hooks";
import { numberWidth, wrapText } from "./text";
import { type Box, layoutTree, type TreeLayout } from "./tree-layout";
import { type Choices, type Item, isSubject, mustShow, nameTables, rowsLabel, splitTitle } from "./tree-node";
import { fitScale } from "./Viewport";

export interface Density {
  /** The width at which text wraps. */
  wrap: number;
  /** A node says its `line`, in place of its title and details. */
  isTerse: boolean;
  /** Rows may stand beside a short line, and all is in smaller type. */
  isTight?: boolean;
  /** Rows are a bare number. */
  omitsNoun?: boolean;
  /** A tree of more nodes reads better as a list than this cramped. */
  mostNodes?: number;
  padding: number;
  gap: { x: number; y: number };
}

const FOLDING: Density = { wrap: 190, isTerse: true, isTight: true, padding: 3, gap: { x: 8, y: 12 } };

/** From the roomiest to the tightest. */
const DENSITIES: Density[] = [
  { wrap: 250, isTerse: false, padding: 7, gap: { x: 22, y: 30 } },
  { wrap: 210, isTerse: false, padding: 4, gap: { x: 12, y: 16 } },
  { wrap: 130, isTerse: false, padding: 4, gap: { x: 8, y: 16 } },
  { wrap: 260, isTerse: true, padding: 4, gap: { x: 12, y: 16 } },
  { wrap: 170, isTerse: true, padding: 4, gap: { x: 12, y: 16 } },
  { ...FOLDING, wrap: 300 },
  FOLDING,
  { ...FOLDING, omitsNoun: true },
  { ...FOLDING, omitsNoun: true, wrap: 110, mostNodes: 12 },
];

/** Spare height goes to the edges, up to this length. */
const LONGEST_EDGE = 48;
/** No room is large enough for a tree of more nodes, so it is not worth trying. */
const MOST_NODES = 80;

/** Font sizes and heights of lines. `tree.css` has the same sizes. */
const TYPE = {
  title: { size: 14, height: 18 },
  line: { size: 12.5, height: 16 },
  detail: { size: 12, height: 15 },
  note: { size: 12, height: 15 },
  more: { size: 12, height: 15 },
  folded: { size: 12, height: 15 },
  rows: { size: 12.5, height: 16 },
};
const BOLD = ["title", "line", "note"];
const BETWEEN_WORDS = 7;

/** A line of text. It is centred on `x`, and `y` is its baseline, both from the centre of its box. */
export interface Label {
  kind: keyof typeof TYPE;
  text: string;
  x: number;
  y: number;
}

export interface NodeBox extends Box<NodeBox> {
  item: Item;
  labels: Label[];
  /** A symbol with no more than its rows. */
  isPill: boolean;
  isFolded: boolean;
  edgeWidth: number;
}

export interface Folding {
  isOpen: (item: Item) => boolean;
  /** The nodes whose details are shown whole. */
  detailed: Choices;
}

const UNFOLDED: Folding = { isOpen: () => true, detailed: {} };

type Word = Pick<Label, "kind" | "text"> & { width: number };

/** The lines of a box, each of one word or of two side by side. */
function linesOf(
  item: Item,
  { wrap, isTerse, isTight, omitsNoun }: Density,
  { isOpen, detailed }: Folding,
): Word[][] {
  const { node } = item;
  const paragraph = (kind: Label["kind"], text = "") => {
    const [{ size }, isBold] = [TYPE[kind], BOLD.includes(kind)];
    return wrapText(text, wrap, size, isBold).map((text) => [
      { kind, text, width: numberWidth(text, size, isBold) },
    ]);
  };
  const heading = isTight ? "line" : "title";
  const isWhole = detailed[item.id];
  // The line of a projection, say, is only its title, which would hide what the step did to it.
  const needsDetails = !isTight && isSubject(node) && node.line?.text === node.title;
  const line = isTerse && !isWhole && !needsDetails ? node.line : undefined;
  const details = node.brief && !isWhole ? [node.brief.text] : (node.details ?? []);
  const more = (line ?? node.brief)?.more;
  // Several lines in the type of a title would shout.
  const isLong = line && numberWidth(line.text, TYPE.title.size, true) > wrap;
  const lines = [
    ...paragraph(isLong ? "line" : heading, line?.text ?? node.title),
    ...(line ? [] : details).flatMap((text) => paragraph("detail", text)),
    ...paragraph("more", more && (isWhole ? "show less" : `+ ${more}`)),
  ];

  const text = rowsLabel(node, omitsNoun ? formatRowCount : formatRows);
  const [first] = lines[0] ?? [];
  const isSymbol = lines.length === 1 && splitTitle(node.title)[1] === "";
  const size = isSymbol && first ? TYPE[first.kind].size : TYPE.rows.size;
  const rows: Word = { kind: "rows", text, width: numberWidth(text, size, isSymbol) };
  const fitsBeside = isTight && lines.length === 1 && (first?.width ?? 0) + rows.width <= wrap;
  // A usual count gets a usual width, so that boxes stay still under a slider.
  const usual = isTight ? 0 : numberWidth("00,000 rows", size);
  if (text && (isSymbol || fitsBeside)) lines[0]?.push(rows);
  else if (text) lines.push([{ ...rows, width: Math.max(usual, rows.width) }]);

  lines.push(...paragraph("note", node.note));
  if (item.children.length > 0 && !isOpen(item)) lines.push(...paragraph("folded", `+ ${nameTables(item)}`));
  return lines;
}

const widthOf = (line: Word[]) =>
  line.reduce((sum, { width }) => sum + width + BETWEEN_WORDS, -BETWEEN_WORDS);
const heightOf = ([word]: Word[]) => TYPE[word?.kind ?? "rows"].height;

function measure(item: Item, density: Density, folding: Folding): NodeBox {
  const { padding, isTight } = density;
  const lines = linesOf(item, density, folding);
  const isPill = lines.length === 1 && splitTitle(item.node.title)[1] === "";
  const height = lines.reduce((sum, line) => sum + heightOf(line), 2 * padding + (isPill ? padding / 2 : 0));
  const isRound = isPill && lines[0]?.length === 1;
  const width = isRound ? height : Math.max(0, ...lines.map(widthOf)) + 2 * padding + (isPill ? 14 : 8);

  let top = -lines.reduce((sum, line) => sum + heightOf(line), 0) / 2;
  const labels = lines.flatMap((line) => {
    const y = top + 0.78 * heightOf(line);
    top += heightOf(line);
    let left = -widthOf(line) / 2;
    return line.map(({ kind, text, width }) => {
      left += width + BETWEEN_WORDS;
      return { kind, text, x: left - BETWEEN_WORDS - width / 2, y };
    });
  });

  const isFolded = item.children.length > 0 && !folding.isOpen(item);
  const digits = Math.log10(1 + (item.node.rows ?? 0));
  const edgeWidth = isTight ? clamp(1.5 + 0.8 * digits, 1.5, 7) : clamp(1.5 + 1.5 * digits, 1.5, 13);
  const children = isFolded ? [] : item.children.map((child) => measure(child, density, folding));
  return { item, labels, isPill, isFolded, edgeWidth, width, height, margin: 0, children };
}

const fits = (root: Item, room: Size, density: Density, folding: Folding) =>
  fitScale(layoutTree(measure(root, density, folding), density.gap), room) >= 1;

const depthOf = (item: Item): number => 1 + Math.max(0, ...item.children.map(depthOf));

/** The roomiest density at which the whole tree fits, if there is one. */
export function densityFor(root: Item, room: Size): Density | undefined {
  const depth = depthOf(root);
  const mayFit = ({ padding, gap, mostNodes = MOST_NODES }: Density) =>
    root.size <= mostNodes && depth * (TYPE.line.height + 2 * padding + gap.y) - gap.y <= room.height;
  return DENSITIES.find((density) => mayFit(density) && fits(root, room, density, UNFOLDED));
}

/** The nodes to open in a tree that is too large: those above a subject, then as many from the top as fit. */
function openToFit(root: Item, room: Size): (item: Item) => boolean {
  const opened = new Set<Item>();
  const isOpen = (item: Item) => opened.has(item) || item.children.some((child) => child.holdsSubject);
  const queue = [root];
  for (const item of queue) {
    if (item.children.length > 0 && !isOpen(item)) {
      opened.add(item);
      if (item !== root && !fits(root, room, FOLDING, { isOpen, detailed: {} })) opened.delete(item);
    }
    if (isOpen(item)) queue.push(...item.children);
  }
  return isOpen;
}

export interface Picture extends TreeLayout<NodeBox> {
  scale: number;
}

interface Wishes {
  /** From `densityFor`. */
  density: Density | undefined;
  open: Choices;
  detailed: Choices;
  selected: Item | undefined;
  maxScale: number;
}

/** What the user unfolds may make the picture larger than the room, but never makes its text smaller. */
export function arrange(root: Item, room: Size, wishes: Wishes): Picture {
  const { density = FOLDING, open, detailed, selected, maxScale } = wishes;
  const opensByItself = wishes.density ? UNFOLDED.isOpen : openToFit(root, room);
  const isOpen = (item: Item) =>
    (open[item.id] ?? opensByItself(item)) || item.children.some((child) => mustShow(child, selected));
  const box = measure(root, density, { isOpen, detailed });
  const tight = layoutTree(box, density.gap);
  // In steps, so that a small change of a number does not set every letter again.
  const scale = clamp(Math.floor(20 * fitScale(tight, room)) / 20, 1, maxScale);
  const levels = new Set(tight.places.map(({ y, box }) => Math.round(y - box.height / 2))).size;
  const spare = (room.height - 16) / scale - tight.height;
  const y = clamp(density.gap.y + Math.floor(spare / Math.max(1, levels - 1)), density.gap.y, LONGEST_EDGE);
  return { ...layoutTree(box, { ...density.gap, y }), scale };
}
