// Where a graph's nodes lie in the room that it has, and the course of each edge between them.

import { useMemo } from "preact/hooks";
import { formatRowCount } from "../ui/format";
import type { Size } from "../ui/hooks";
import type { GraphEdge, GraphNode } from "./Graph";
import { fitGraph, type Pair, shapeGraph } from "./graph-layout";
import { breakName } from "./names";
import { centreOf, gapBetween } from "./shapes";
import { textWidth } from "./text";
import type { Placed } from "./tween";

/** Node sizes, from roomy to tight: the diameter, the hull's padding, and the type sizes of the name and the detail. */
const SCALES = [
  { diameter: 92, hull: 16, type: 17, detailType: 13 },
  { diameter: 64, hull: 12, type: 16, detailType: 12 },
  { diameter: 50, hull: 10, type: 15, detailType: 12 },
  { diameter: 40, hull: 7, type: 13, detailType: 12 },
  { diameter: 26, hull: 5, type: 12.5, detailType: 0 },
] as const;
type Scale = (typeof SCALES)[number];

/** The share of the room that nodes and their hulls may cover. The last size that shows details may cover more. */
const coverOf = (scale: Scale) => (scale.diameter > 40 ? 0.34 : 0.56);

/** A longer name takes several lines. */
const LONGEST_LINE = 13;
export const LINE_HEIGHT = 1.2;
/** With more edges than this, none is bent round a node. */
const MOST_BENT = 300;

function measure(label: string, count: string, { diameter, type, detailType }: Scale) {
  const lines = breakName(label, LONGEST_LINE * type, type, true);
  const height = diameter + (lines.length - 1) * type * LINE_HEIGHT;
  const widest = Math.max(...lines.map((line) => textWidth(line, type, true)), textWidth(count, detailType));
  return {
    lines,
    height,
    width: Math.max(height, widest + 10 + Math.min(height, 64) / 5 + 6 * lines.length),
  };
}

/** The largest nodes that the room holds. If it holds none, the drawing is larger than the room. */
function arrange(shape: Placed[], labels: string[], counts: string[], room: Size) {
  function attempt(scale: Scale, content: Size) {
    const faces = labels.map((label, node) => measure(label, counts[node] ?? "", scale));
    const padding = 2 * scale.hull;
    const covered = faces.reduce((sum, { width, height }) => sum + (width + padding) * (height + padding), 0);
    if (covered > coverOf(scale) * content.width * content.height) return undefined;
    const rects = fitGraph(shape, faces, content, scale.hull + 2);
    const places = rects?.map((rect, index) => ({ ...rect, index, lines: faces[index]?.lines ?? [] }));
    return places && { scale, content, places };
  }
  for (const scale of SCALES) {
    const fitted = attempt(scale, room);
    if (fitted) return fitted;
  }
  for (let growth = 1.15; ; growth *= 1.15) {
    const fitted = attempt(SCALES[4], { width: room.width * growth, height: room.height * growth });
    if (fitted) return fitted;
  }
}

export function useLayout(nodes: GraphNode[], edges: GraphEdge[], room: Size) {
  // Only the graph's structure may move its nodes, so the layout stays still during a search.
  const structure = JSON.stringify([
    nodes.map(({ label }) => label),
    edges.map(({ left, right }) => [left, right]),
  ]);
  const { shape, joined } = useMemo(() => {
    const pairs = edges.flatMap(({ left, right }) => left.flatMap((a) => right.map((b): Pair => [a, b])));
    const joined = new Set(pairs.flatMap(([a, b]) => [`${a} ${b}`, `${b} ${a}`]));
    return { shape: shapeGraph(nodes.length, pairs), joined };
  }, [structure]);
  // Only its length matters, so a count can be dragged without moving the nodes.
  const counts = nodes.map(({ rows }) => formatRowCount(rows ?? 0).replace(/\d/g, "4"));
  return useMemo(() => {
    const inner = { width: Math.max(60, room.width - 12), height: Math.max(60, room.height - 12) };
    const labels = nodes.map(({ label }) => label);
    return { ...arrange(shape, labels, counts, inner), joined, bends: edges.length <= MOST_BENT };
  }, [shape, room, counts.join()]);
}

export type Layout = ReturnType<typeof useLayout>;

export const placesOf = (layout: Layout, nodes: number[]) =>
  nodes.flatMap((node) => layout.places[node] ?? []);

/** A hyperedge gathers each side at a knot and joins the knots. An edge bends round a node in its way. */
export function route({ left, right }: GraphEdge, layout: Layout) {
  const sides = [placesOf(layout, left), placesOf(layout, right)] as const;
  const [from, to] = [centreOf(sides[0]), centreOf(sides[1])];
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const normal =
    to.x === from.x && to.y === from.y
      ? { x: 0, y: 1 }
      : { x: (from.y - to.y) / length, y: (to.x - from.x) / length };
  const along = (share: number, aside: number) => ({
    x: from.x + (to.x - from.x) * share + normal.x * aside,
    y: from.y + (to.y - from.y) * share + normal.y * aside,
  });
  const simple = left.length === 1 && right.length === 1;
  const others = layout.places.filter(({ index }) => !simple || (index !== left[0] && index !== right[0]));
  const clearance = layout.scale.diameter / 2 + 5;
  const samples = Math.ceil(length / (clearance / 2));
  const shares = simple
    ? Array.from({ length: samples }, (_, index) => (index + 0.5) / samples)
    : [0.25, 0.37, 0.5, 0.63, 0.75];
  const pointAt = (share: number, bend: number) =>
    along(share, simple ? 4 * share * (1 - share) * bend : bend);
  const isClear = (bend: number) =>
    shares.every((share) => {
      const point = { ...pointAt(share, bend), width: 0, height: 0 };
      return others.every((node) => gapBetween(node, point) > 4);
    });
  const bends = layout.bends ? [0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2, 1.7, -1.7, 2.4, -2.4] : [];
  const bend = bends.map((factor) => factor * clearance).find(isClear) ?? 0;
  const at = ({ x, y }: Placed) => `${x} ${y}`;
  const [across, down] = [to.x - from.x, to.y - from.y];
  const course = {
    normal,
    /** A reader meets its right end first. Only a nearly upright edge is read from the top. */
    isBackwards: Math.abs(across) > Math.abs(down) / 3 ? across < 0 : down < 0,
    /** Where a label may stand, from the best place to the worst. */
    anchors: (simple ? [0.5, 0.42, 0.58, 0.34, 0.66] : [0.5]).map((share) => pointAt(share, bend)),
    points: shares.map((share) => pointAt(share, bend)),
  };
  if (simple) return { ...course, knots: [], path: `M${at(from)}Q${at(along(0.5, 2 * bend))} ${at(to)}` };

  const ends = [along(0.35, bend), along(0.65, bend)] as const;
  const spokes = ([0, 1] as const).flatMap((side) =>
    sides[side].map((node) => `M${at(node)}L${at(ends[side])}`),
  );
  return {
    ...course,
    knots: ends.filter((_, side) => sides[side]?.length !== 1),
    path: `M${at(ends[0])}L${at(ends[1])}${spokes.join("")}`,
  };
}

export type Course = ReturnType<typeof route>;
