// Places a graph by stress majorization: distances on the page follow distances in the graph.
// There is no randomness, so a graph looks the same every time.

import { clamp } from "../ui/format";
import type { Size } from "../ui/hooks";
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

const MAX_EDGE = 230;

/** Stretches a shape over the room and parts nodes that touch. The result is larger than the room only if it must be. */
export function fitGraph(
  shape: Placed[],
  sizes: Size[],
  room: Size,
  margin: number,
): Size & { points: Placed[] } {
  const widest = Math.max(0, ...sizes.map(({ width }) => width));
  const tallest = Math.max(0, ...sizes.map(({ height }) => height));
  const needed = sizes.reduce((sum, { width, height }) => sum + (width + 22) * (height + 22), 0);
  const growth = Math.max(1, Math.sqrt((1.5 * needed) / (room.width * room.height)));
  const [width, height] = [room.width * growth, room.height * growth];
  const reachX = Math.max(0, (width - widest) / 2 - margin);
  const reachY = Math.max(0, (height - tallest) / 2 - margin - 10);

  const turned = height > 1.25 * width ? shape.map(({ x, y }) => ({ x: y, y: x })) : shape;
  const stretch = (axis: "x" | "y", reach: number) => {
    const values = turned.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    // A chain comes out nearly straight, and should be drawn so.
    const isFlat = high - low < 0.12 * shape.length ** 0.7 + 0.1;
    const scale = isFlat ? 0 : Math.min(MAX_EDGE, (2 * reach) / (high - low));
    return values.map((value) => (value - (low + high) / 2) * scale);
  };
  const ys = stretch("y", reachY);
  const points = stretch("x", reachX).map((x, node) => ({ x, y: ys[node] ?? 0 }));

  // A chain too long for one line winds like a river.
  const perLine = Math.max(2, Math.floor((2 * reachX) / (widest + 26)) + 1);
  if (ys.every((y) => y === 0) && points.length > perLine) {
    const lines = Math.ceil(points.length / perLine);
    const columns = Math.ceil(points.length / lines);
    for (const [rank, point] of points.toSorted((a, b) => a.x - b.x).entries()) {
      const [line, column] = [Math.floor(rank / columns), rank % columns];
      point.x = (line % 2 ? -reachX : reachX) * ((2 * column) / (columns - 1) - 1);
      point.y = Math.min(reachY, 55 * (lines - 1)) * ((2 * line) / (lines - 1) - 1);
    }
  }

  separate(points, sizes, reachX, reachY);
  return { width, height, points: points.map(({ x, y }) => ({ x: x + width / 2, y: y + height / 2 + 4 })) };
}

function separate(points: Placed[], sizes: Size[], reachX: number, reachY: number) {
  const nodes = points.map((point, index) => ({ point, width: 0, height: 0, ...sizes[index] }));
  const shift = (point: Placed, dx: number, dy: number) => {
    point.x = clamp(point.x + dx, -reachX, reachX);
    point.y = clamp(point.y + dy, -reachY, reachY);
  };
  for (let round = 0, moved = true; moved && round < 80; round++) {
    moved = false;
    for (const [index, a] of nodes.entries()) {
      for (const b of nodes.slice(0, index)) {
        const [dx, dy] = [a.point.x - b.point.x || 0.3, a.point.y - b.point.y || (index % 2) - 0.5];
        const closeness = Math.hypot(
          dx / ((a.width + b.width) / 2 + 20),
          dy / ((a.height + b.height) / 2 + 20),
        );
        if (closeness > 0.99) continue;
        moved = true;
        const push = (1 / closeness - 1) / 2;
        shift(a.point, push * dx, push * dy);
        shift(b.point, -push * dx, -push * dy);
      }
    }
  }
}
