// Lays out the trees of two plans at one scale, so that they can be compared at a glance.

import { numberWidth, textWidth } from "../../../draw/text";
import { layoutTree, type TreeLayout } from "../../../draw/tree-layout";
import type { Choice } from "../../../generated";
import { clamp, formatNames, formatRows } from "../../../ui/format";
import type { Size } from "../../../ui/hooks";

/** Type sizes (px) at a scale of 1, which is the least. */
export const [TITLE_TYPE, NOTE_TYPE] = [14, 12];
export const LINE = 15;
const MOST_SCALE = 2.2;
/** Between boxes, across and down. They grow where there is room. */
const [LEAST_GAP, MOST_GAP] = [
  { x: 8, y: 10 },
  { x: 30, y: 56 },
];
/** Boxes have room for this, so that a drag seldom moves them. */
const USUAL_ROWS = "4,444 rows";

export interface ChoiceBox {
  choice: Choice;
  shape: "table" | "pill" | "circle";
  title: string;
  notes: string[];
  width: number;
  height: number;
  margin: number;
  children: ChoiceBox[];
}

export const nameOf = ({ relations }: Choice) => formatNames(relations, 10);

export const symbolOf = ({ kind, symbol }: Choice) => (kind === "grouping" ? "group:" : symbol);

/** What follows is worth its room only where the plans differ. */
export const stepsOf = ({ then, differs }: Choice) => (differs ? then.map((step) => `then ${step}`) : []);

function toBox(choice: Choice, isRoot: boolean): ChoiceBox {
  const { inputs, method, differs } = choice;
  const rows = formatRows(choice.rows);
  const box = { choice, margin: 0, children: inputs.map((input) => toBox(input, false)) };
  // Both plans end in the same rows, which would only distract.
  if (isRoot && choice.kind === "join" && !differs && !method)
    return { ...box, shape: "circle", title: choice.symbol, notes: [], width: 30, height: 30 };

  const isTable = inputs.length === 0;
  const title = isTable ? nameOf(choice) : `${symbolOf(choice)} ${rows}`;
  const notes = [...(isTable ? [rows] : []), ...(method ? [method] : []), ...stepsOf(choice)];
  const widths = [
    isTable ? textWidth(title, TITLE_TYPE, true) : numberWidth(title, TITLE_TYPE, true),
    isTable ? numberWidth(`4${USUAL_ROWS}`, NOTE_TYPE) : numberWidth(`⋈ ${USUAL_ROWS}`, TITLE_TYPE, true),
    ...notes.map((note) => numberWidth(note, NOTE_TYPE)),
  ];
  const size = { width: Math.max(...widths) + 16, height: (isTable ? 24 : 32) + LINE * notes.length };
  return { ...box, ...size, shape: isTable ? "table" : "pill", title, notes };
}

export const levelsOf = ({ inputs }: Choice): number => 1 + Math.max(0, ...inputs.map(levelsOf));

export interface ChoiceLayouts {
  scale: number;
  trees: TreeLayout<ChoiceBox>[];
}

/** Each tree is given `room`. There is no layout if one of them could not be read there. */
export function layoutChoices(roots: Choice[], room: Size): ChoiceLayouts | undefined {
  const boxes = roots.map((root) => toBox(root, true));
  const laidOut = (gap: typeof LEAST_GAP) => {
    const trees = boxes.map((box) => layoutTree(box, gap));
    const most = (side: keyof Size) => Math.max(...trees.map((tree) => tree[side]));
    return { trees, width: most("width"), height: most("height") };
  };
  const [tight, airy] = [laidOut(LEAST_GAP), laidOut(MOST_GAP)];
  if (tight.width > room.width || tight.height > room.height) return undefined;
  const scale = clamp(
    Math.min(room.width / airy.width, (2 * room.height) / (tight.height + airy.height)),
    1,
    MOST_SCALE,
  );
  const gap = (axis: "x" | "y", side: keyof Size) => {
    const share = clamp((room[side] / scale - tight[side]) / (airy[side] - tight[side] || 1), 0, 1);
    return LEAST_GAP[axis] + share * (MOST_GAP[axis] - LEAST_GAP[axis]);
  };
  return { scale, trees: laidOut({ x: gap("x", "width"), y: gap("y", "height") }).trees };
}
