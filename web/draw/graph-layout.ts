// Places a graph by stress majorization: distances on the page follow distances in the graph.
// There is no randomness, so a graph looks the same every time.

import { clamp } from "../ui/format";
import type { Size } from "../ui/hooks";
import { gapBetween, type Rect } from "./shapes";
import type { Placed } from "./tween";

export type Pair = readonly [number, number];

function hopCounts(count: number, edges: Pair[]): number[][] {
  const neighbours = Array.from({ length: count }, (): number[] => []);
  for (const [a, b] of edges) {
    neighbours[a]?.push(b);
    neighbours[b]?.push(a);
  }
  const hops = neighbours.map((_, source) => {
    const reached = new Map([[source, 0]]);
    for (const [node, distance] of reached) {
      for (const next of neighbours[node] ?? []) if (!reached.has(next)) reached.set(next, distance + 1);
    }
    return reached;
  });
  const apart = Math.max(0, ...hops.flatMap((reached) => [...reached.values()])) / 2 + 1.2;
  return hops.map((reached) => neighbours.map((_, node) => reached.get(node) ?? apart));
}

/** Moves the points towards the wanted distances, and returns how far off they remain. */
function relax(points: Placed[], hops: number[][], rounds: number): number {
  let stress = 0;
  for (let round = 0; round < rounds; round++) {
    stress = 0;
    points.forEach((point, i) => {
      let [x, y, total] = [0, 0, 0];
      points.forEach((other, j) => {
        const wanted = hops[i]?.[j];
        if (!wanted) return;
        const dx = point.x - other.x;
        const dy = point.y - other.y;
        const distance = Math.sqrt(dx * dx + dy * dy) || 1e-6;
        const weight = 1 / (wanted * wanted);
        x += weight * (other.x + (wanted * dx) / distance);
        y += weight * (other.y + (wanted * dy) / distance);
        total += weight;
        stress += weight * (distance - wanted) ** 2;
      });
      if (total) [point.x, point.y] = [x / total, y / total];
    });
  }
  return stress;
}

/** Turns the points so that their longest extent is horizontal, with the first node at the left. */
function level(points: Placed[]): Placed[] {
  const mean = (value: (point: Placed) => number) =>
    points.reduce((sum, point) => sum + value(point), 0) / points.length;
  const [cx, cy] = [mean(({ x }) => x), mean(({ y }) => y)];
  const covariance = mean(({ x, y }) => (x - cx) * (y - cy));
  const excessVariance = mean(({ x, y }) => (x - cx) ** 2 - (y - cy) ** 2);
  const angle = Math.atan2(2 * covariance, excessVariance) / 2;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const turned = points.map(({ x, y }) => ({
    x: (x - cx) * cos + (y - cy) * sin,
    y: (y - cy) * cos - (x - cx) * sin,
  }));
  const side = (turned.find(({ x }) => Math.abs(x) > 0.2)?.x ?? 0) > 0 ? -1 : 1;
  return turned.map(({ x, y }) => ({ x: x * side, y }));
}

/** The graph's shape, an edge being about 1 long. */
export function shapeGraph(count: number, edges: Pair[]): Placed[] {
  const hops = hopCounts(count, edges);
  const ring = (stride: number) =>
    hops.map((_, node) => ({ x: Math.cos(node * stride) * 2, y: Math.sin(node * stride) * 2 }));
  const around = ring((2 * Math.PI) / count);
  // Stress would put some of a clique's nodes in the middle, under its edges.
  if (count > 2 && hops.every((row) => row.every((distance) => distance <= 1))) return around;
  const starts = [around, ...[2.4, 1.1, 0.7, 1.9].slice(0, count > 30 ? 1 : 4).map(ring)];
  const tries = starts.map((points) => ({ points, stress: relax(points, hops, count > 30 ? 60 : 120) }));
  return level(tries.reduce((best, next) => (next.stress < best.stress - 1e-3 ? next : best)).points);
}

const MAX_EDGE = 290;
/** The least and the most room (px) that nodes try to keep between them. */
const [LEAST_GAP, MOST_GAP] = [10, 64];

/**
 * Stretches a shape over the room, keeping `margin` from its edges, and spreads the nodes that crowd each other.
 * It gives nothing if some would still touch.
 */
export function fitGraph(shape: Placed[], sizes: Size[], room: Size, margin: number): Rect[] | undefined {
  const { width, height } = room;
  const widest = Math.max(0, ...sizes.map(({ width }) => width));
  const tallest = Math.max(0, ...sizes.map(({ height }) => height));
  if (widest + 2 * margin > width || tallest + 2 * margin > height) return undefined;
  const reachX = (width - widest) / 2 - margin;
  const reachY = (height - tallest) / 2 - margin;

  const turned = height > 1.25 * width ? shape.map(({ x, y }) => ({ x: y, y: x })) : shape;
  const stretch = (axis: "x" | "y", reach: number) => {
    const values = turned.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    // A chain comes out nearly straight, and should be drawn so.
    const isFlat = high - low < 0.12 * shape.length ** 0.7 + 0.1;
    const scale = isFlat ? 0 : Math.min(MAX_EDGE, (2 * reach) / (high - low));
    return values.map((value) => (value - (low + high) / 2) * scale);
  };
  const [xs, ys] = [stretch("x", reachX), stretch("y", reachY)];
  const nodes = sizes.map((size, node) => ({ ...size, x: xs[node] ?? 0, y: ys[node] ?? 0 }));
  const isChain = xs.every((x) => x === 0) || ys.every((y) => y === 0);
  if (isChain) wind(nodes, reachX, reachY, widest);

  const side = nodes.reduce((sum, node) => sum + Math.sqrt(node.width * node.height), 0) / nodes.length;
  const gap = clamp(0.85 * Math.sqrt((width * height) / nodes.length) - side, LEAST_GAP, MOST_GAP);
  const bounds = { width: width - 2 * margin, height: height - 2 * margin };
  if (!isChain) separate(nodes, bounds, gap);
  if (!separate(nodes, bounds, LEAST_GAP)) return undefined;
  return nodes.map((node) => ({ ...node, x: node.x + width / 2, y: node.y + height / 2 }));
}

/** A chain too long for one line winds like a river. */
function wind(nodes: Rect[], reachX: number, reachY: number, widest: number) {
  const perLine = Math.max(2, Math.floor((2 * reachX) / (widest + MOST_GAP)) + 1);
  if (nodes.length <= perLine) return;
  const lines = Math.ceil(nodes.length / perLine);
  const columns = Math.ceil(nodes.length / lines);
  for (const [rank, node] of nodes.toSorted((a, b) => a.x + a.y - b.x - b.y).entries()) {
    const [line, column] = [Math.floor(rank / columns), rank % columns];
    node.x =
      (line % 2 ? -1 : 1) *
      Math.min(reachX, (MAX_EDGE / 2) * (columns - 1)) *
      ((2 * column) / (columns - 1) - 1);
    node.y = Math.min(reachY, 85 * (lines - 1)) * ((2 * line) / (lines - 1) - 1);
  }
}

/** Pushes nodes apart until they are `gap` from each other, and says whether they got at least half as far. */
function separate(nodes: Rect[], bounds: Size, gap: number): boolean {
  const shift = (node: Rect, dx: number, dy: number) => {
    const [reachX, reachY] = [(bounds.width - node.width) / 2, (bounds.height - node.height) / 2];
    node.x = clamp(node.x + dx, -reachX, reachX);
    node.y = clamp(node.y + dy, -reachY, reachY);
  };
  let worst = Number.POSITIVE_INFINITY;
  for (let round = 0; worst > 0.5 && round < 80; round++) {
    worst = 0;
    for (const [index, a] of nodes.entries()) {
      for (const b of nodes.slice(0, index)) {
        const lack = gap - gapBetween(a, b);
        if (lack <= 0) continue;
        worst = Math.max(worst, lack);
        const [dx, dy] = [a.x - b.x || 0.3, a.y - b.y || (index % 2) - 0.5];
        const push = lack / 2 / Math.sqrt(dx * dx + dy * dy);
        shift(a, push * dx, push * dy);
        shift(b, -push * dx, -push * dy);
      }
    }
  }
  return worst <= gap / 2;
}
