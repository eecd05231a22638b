// Where a graph's nodes lie in the room that it has, and the course of each edge between them.

import { useMemo } from "preact/hooks";
import { formatNumber } from "../ui/format";
import type { Size } from "../ui/hooks";
import type { GraphEdge, GraphNode } from "./Graph";
import { fitGraph, type Pair, shapeGraph } from "./graph-layout";
import { centreOf } from "./shapes";
import { fitText, textWidth } from "./text";
import type { Placed } from "./tween";

/** Node sizes, from roomy to tight: the diameter, the hull's padding, and the type size. */
const SCALES = [
  { diameter: 84, hull: 20, type: 14, area: 30_000 },
  { diameter: 62, hull: 12, type: 13, area: 15_000 },
  { diameter: 44, hull: 8, type: 12.5, area: 9_000 },
  { diameter: 26, hull: 6, type: 12, area: 0 },
] as const;

/** A node with a larger diameter has a line of detail under its label. */
export const ROOM_FOR_DETAIL = 40;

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
  const counts = nodes.map(({ rows }) => formatNumber(rows ?? 0).replace(/\d/g, "4"));
  return useMemo(() => {
    const inner = { width: Math.max(60, room.width - 12), height: Math.max(60, room.height - 12) };
    const scale =
      SCALES.find(
        ({ area, diameter, hull }) =>
          (inner.width * inner.height) / nodes.length >= area &&
          inner.height >= (diameter + 2 * hull) * (nodes.length > 3 ? 2 : 1.2),
      ) ?? SCALES[3];
    const labels = nodes.map(({ label }) => fitText(label, 130, scale.type, true));
    const sizes = labels.map((label, node) => {
      const count = scale.diameter > ROOM_FOR_DETAIL ? textWidth(counts[node] ?? "", scale.type - 2) + 13 : 0;
      return {
        width: Math.max(scale.diameter, textWidth(label, scale.type, true) + 16, count),
        height: scale.diameter,
      };
    });
    const { points, ...content } = fitGraph(shape, sizes, inner, scale.hull + 2);
    const places = points.map((point, index) => ({ width: 0, height: 0, ...sizes[index], ...point, index }));
    return { scale, labels, content, places, joined };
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
  const isClear = (bend: number) =>
    shares.every((share) => {
      const { x, y } = along(share, simple ? 4 * share * (1 - share) * bend : bend);
      return others.every((node) => Math.hypot(node.x - x, node.y - y) > clearance);
    });
  const bend =
    [0, 0.7, -0.7, 1.2, -1.2, 1.7, -1.7, 2.4, -2.4].map((factor) => factor * clearance).find(isClear) ?? 0;
  const at = ({ x, y }: Placed) => `${x} ${y}`;
  const middle = along(0.5, bend);
  if (simple) return { middle, knots: [], path: `M${at(from)}Q${at(along(0.5, 2 * bend))} ${at(to)}` };

  const ends = [along(0.35, bend), along(0.65, bend)] as const;
  const spokes = ([0, 1] as const).flatMap((side) =>
    sides[side].map((node) => `M${at(node)}L${at(ends[side])}`),
  );
  return {
    middle,
    knots: ends.filter((_, side) => sides[side]?.length !== 1),
    path: `M${at(ends[0])}L${at(ends[1])}${spokes.join("")}`,
  };
}
