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
const GAP = { x: 12, least: 10, most: 48 };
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

function toBox(choice: Choice, isRoot: boolean): ChoiceBox {
  const { inputs, method, differs } = choice;
  const rows = formatRows(choice.rows);
  const box = { choice, margin: 0, children: inputs.map((input) => toBox(input, false)) };
  // Both plans end in the same rows, which would only distract.
  if (isRoot && choice.kind === "join" && !differs && !method)
    return { ...box, shape: "circle", title: choice.symbol, notes: [], width: 30, height: 30 };

  const isTable = inputs.length === 0;
  const title = isTable ? nameOf(choice) : `${symbolOf(choice)} ${rows}`;
  const notes = [...(isTable ? [rows] : []), ...(method ? [method] : [])];
  const widths = [
    isTable ? textWidth(title, TITLE_TYPE, true) : numberWidth(title, TITLE_TYPE, true),
    isTable ? numberWidth(`4${USUAL_ROWS}`, NOTE_TYPE) : numberWidth(`⋈ ${USUAL_ROWS}`, TITLE_TYPE, true),
    ...notes.map((note) => numberWidth(note, NOTE_TYPE)),
  ];
  const size = { width: Math.max(...widths) + 18, height: (isTable ? 24 : 32) + LINE * notes.length };
  return { ...box, ...size, shape: isTable ? "table" : "pill", title, notes };
}

const depthOf = ({ children }: ChoiceBox): number =>
  Math.max(0, ...children.map((child) => 1 + depthOf(child)));

export interface ChoiceLayouts {
  scale: number;
  trees: TreeLayout<ChoiceBox>[];
}

/** Each tree is given `room`. There is no layout if one of them could not be read there. */
export function layoutChoices(roots: Choice[], room: Size): ChoiceLayouts | undefined {
  const boxes = roots.map((root) => toBox(root, true));
  const tight = boxes.map((box) => layoutTree(box, { x: GAP.x, y: GAP.least }));
  const depth = Math.max(1, ...boxes.map(depthOf));
  const [width, height] = [
    Math.max(...tight.map((it) => it.width)),
    Math.max(...tight.map((it) => it.height)),
  ];
  if (width > room.width || height > room.height) return undefined;
  // Edges show the rows too, so some of the spare height is theirs.
  const scale = clamp(Math.min(room.width / width, room.height / (height + 20 * depth)), 1, MOST_SCALE);
  const y = Math.min(GAP.most, GAP.least + (room.height / scale - height) / depth);
  return { scale, trees: boxes.map((box) => layoutTree(box, { x: GAP.x, y })) };
}
