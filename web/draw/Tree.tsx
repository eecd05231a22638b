import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Link, useLinks } from "../state/links";
import { clamp, classes, formatNumber, type Role, roleClass } from "../ui/format";
import { pressable, type Size, useSize } from "../ui/hooks";
import { IconButton } from "../ui/Icon";
import { fitText, textWidth, wrapText } from "./text";
import { type Box, layoutTree } from "./tree-layout";
import { type Moving, useTween } from "./tween";
import { fitScale, Viewport } from "./Viewport";

export interface TreeNode {
  /** A node that keeps its id travels to its new place. */
  id: string | number;
  title: string;
  /** All that the node says when it has one line, and when it has hardly any room. */
  line?: string;
  short?: string;
  /** Lines under the title; long ones wrap. */
  details?: string[];
  /** Sets the width and the label of the edge above. */
  rows?: number | null;
  edgeLabel?: string;
  role?: Role | null;
  link?: Link;
  children: TreeNode[];
}

interface TreeProps {
  label: string;
  root: TreeNode | null | undefined;
  selected?: TreeNode["id"];
  onSelect?: (node: TreeNode) => void;
}

/** From the most to the least that a node can show. The first that fits the room is used. */
const DENSITIES = [
  { room: 230, lines: 2, padding: 9, gap: { x: 18, y: 58 }, minWidth: 112, fitsAt: 0.95 },
  { room: 190, lines: 2, padding: 6, gap: { x: 12, y: 28 }, minWidth: 84, fitsAt: 0.85 },
  { room: 150, lines: 1, padding: 4, gap: { x: 8, y: 20 }, minWidth: 56, fitsAt: 0.74 },
  { room: 210, lines: 0, inline: true, padding: 1, gap: { x: 8, y: 9 }, minWidth: 26, fitsAt: 0.74 },
  { room: 120, lines: 0, padding: 1, gap: { x: 6, y: 9 }, minWidth: 26, fitsAt: 0 },
] as const;
type Density = {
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
const [FOLDABLE_ABOVE, LARGE_ABOVE] = [7, 13];
const [TITLE, DETAIL, TITLE_LINE, DETAIL_LINE] = [13.5, 12, 19, 16];

interface NodeBox extends Box<NodeBox> {
  id: string;
  node: TreeNode;
  title: string;
  lines: string[];
  edgeLabel: string;
  edgeWidth: number;
  padding: number;
  /** How many nodes are folded away below. */
  hidden: number;
}

const countNodes = (node: TreeNode): number =>
  node.children.reduce((sum, child) => sum + countNodes(child), 1);

const depthOf = ({ id, children }: TreeNode, folded: ReadonlySet<string>): number =>
  1 + Math.max(0, ...(folded.has(String(id)) ? [] : children).map((child) => depthOf(child, folded)));

function arrange(root: TreeNode, density: Density, folded: ReadonlySet<string>) {
  const { room, lines: limit, padding } = density;
  const seen = new Set<string>();

  function measure(node: TreeNode): NodeBox {
    // A shared subplan appears once for each of its readers.
    let id = String(node.id);
    while (seen.has(id)) id += "'";
    seen.add(id);
    const hidden = folded.has(id) ? countNodes(node) - 1 : 0;
    const short = node.short ?? node.title;
    const title = fitText(
      limit ? node.title : density.inline ? (node.line ?? node.title) : short,
      room,
      TITLE,
      true,
    );
    const lines = limit
      ? (node.details ?? []).filter(Boolean).flatMap((line) => wrapText(line, room, DETAIL, limit))
      : [];
    const text = Math.max(textWidth(title, TITLE, true), ...lines.map((line) => textWidth(line, DETAIL)));
    const width = Math.max(density.minWidth, text + 10 + 2 * padding);
    const rows = node.rows ?? undefined;
    const count = rows === undefined ? "" : formatNumber(rows);
    const edgeLabel = (limit || density.labelled) && node !== root ? (node.edgeLabel ?? count) : "";
    const edgeWidth = clamp(1.5 + (limit ? 1.8 : 0.6) * Math.log10(1 + (rows ?? 0)), 1.5, limit ? 15 : 6);
    const margin = edgeLabel ? Math.max(0, textWidth(edgeLabel, DETAIL) + edgeWidth / 2 + 5 - width / 2) : 0;
    const height = TITLE_LINE + lines.length * DETAIL_LINE + 2 * padding;
    const children = hidden ? [] : node.children.map(measure);
    return { id, node, title, lines, edgeLabel, edgeWidth, padding, hidden, width, height, margin, children };
  }

  return layoutTree(measure(root), density.gap);
}

function arrangeToFit(root: TreeNode, room: Size, folded: ReadonlySet<string>) {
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

type Place = Moving<{ box: NodeBox; parent: NodeBox | undefined; x: number; y: number }>;

/** What each tree's viewport draws, for an export that is no picture. */
export const drawnTrees = new WeakMap<Element, TreeNode | null | undefined>();

/** An animated tree that fills the spare room of a column. */
export function Tree({ label, root, selected, onSelect }: TreeProps) {
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame);
  const links = useLinks();
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const [detailed, setDetailed] = useState(false);

  const { terse, layout, targets } = useMemo(() => {
    const fitted = root && room.width > 0 ? arrangeToFit(root, room, folded) : undefined;
    const layout = root && fitted?.terse && detailed ? arrange(root, DENSITIES[1], folded) : fitted?.layout;
    return {
      terse: fitted?.terse,
      layout,
      targets: new Map(layout?.places.map((place) => [place.box.id, place])),
    };
  }, [root, room, folded, detailed]);
  const places = useTween(targets);
  useLayoutEffect(() => {
    if (frame.current) drawnTrees.set(frame.current, root);
  }, [root]);

  function toggle(id: string) {
    const next = new Set(folded);
    if (!next.delete(id)) next.add(id);
    setFolded(next);
  }

  // A node that only travels is given the same elements again, so a frame costs little more than its move.
  const faces = useMemo(() => new Map<NodeBox, JSX.Element>(), [targets, onSelect]);
  function faceOf(box: NodeBox): JSX.Element {
    const folds = box.node.children.length > 0 && (targets.size > FOLDABLE_ABOVE || box.hidden > 0);
    const face = faces.get(box) ?? (
      <Face box={box} onSelect={onSelect} onFold={folds ? () => toggle(box.id) : undefined} />
    );
    faces.set(box, face);
    return face;
  }

  const tools = terse && (
    <IconButton
      icon="details"
      label="Show details"
      pressed={detailed}
      onClick={() => setDetailed(!detailed)}
    />
  );
  const focus = layout?.places.find(({ box }) => box.node.role) ?? layout?.places[0];
  return (
    <Viewport {...{ label, frame, room, focus, tools }} content={layout ?? { width: 0, height: 0 }}>
      <g data-large={targets.size > LARGE_ABOVE ? "" : undefined}>
        {[...places].map(([id, place]) => {
          const parent = place.parent && places.get(place.parent.id);
          return parent && <Edge key={id} child={place} parent={parent} />;
        })}
      </g>
      {[...places].map(([id, { box, x, y, opacity }]) => (
        <g
          key={id}
          data-node={id}
          class={classes(
            "tree-node",
            roleClass(box.node.role),
            links.isLit(box.node.link) && "lit",
            box.node.id === selected && "selected",
          )}
          transform={`translate(${x} ${y})`}
          opacity={opacity}
          {...links.hover(box.node.link)}
        >
          {faceOf(box)}
        </g>
      ))}
    </Viewport>
  );
}

interface FaceProps extends Pick<TreeProps, "onSelect"> {
  box: NodeBox;
  onFold: (() => void) | undefined;
}

function Face({ box, onSelect, onFold }: FaceProps) {
  const { node, width, height } = box;
  const description = [
    node.title,
    ...(node.details ?? []),
    node.rows == null ? "" : `${formatNumber(node.rows)} rows`,
  ].filter(Boolean);
  const top = box.padding - height / 2;
  return (
    <>
      <g {...pressable(description.join(", "), onSelect && (() => onSelect(node)))}>
        <title>{description.join("\n")}</title>
        <rect x={-width / 2} y={-height / 2} width={width} height={height} rx={7} />
        <text class="title" y={top + 14.5}>
          {box.title}
        </text>
        {box.lines.map((line, index) => (
          <text key={index} y={top + TITLE_LINE + 12.5 + index * DETAIL_LINE}>
            {line}
          </text>
        ))}
      </g>
      {onFold && (
        <g
          class={classes("tree-fold", box.hidden ? "folded" : "no-export")}
          transform={`translate(0 ${height / 2 + 3})`}
          {...pressable(`${box.hidden ? "Unfold" : "Fold"} ${node.title}`, onFold)}
        >
          <rect x={-14} y={-7} width={28} height={14} rx={7} />
          <text y={4}>{box.hidden ? `+${box.hidden}` : "−"}</text>
        </g>
      )}
    </>
  );
}

function Edge({ child, parent }: { child: Place; parent: Place }) {
  const { edgeLabel, edgeWidth, height, node } = child.box;
  const side = child.x < parent.x - 1 ? -1 : 1;
  const spread = Math.min(parent.box.width / 5, edgeWidth / 2 + 2);
  const start = parent.x + clamp(child.x - parent.x, -spread, spread);
  const [top, bottom] = [parent.y + parent.box.height / 2, child.y - height / 2];
  const middle = (top + bottom) / 2;
  return (
    <g
      class={classes("tree-edge", node.role === "bad" && "role-bad")}
      opacity={Math.min(child.opacity, parent.opacity)}
    >
      <path
        d={`M${start} ${top - 2}C${start} ${middle} ${child.x} ${middle} ${child.x} ${bottom + 2}`}
        stroke-width={edgeWidth}
      />
      {edgeLabel && (
        <text
          x={child.x + side * (edgeWidth / 2 + 5)}
          y={bottom - 6}
          text-anchor={side < 0 ? "end" : "start"}
        >
          {edgeLabel}
        </text>
      )}
    </g>
  );
}
