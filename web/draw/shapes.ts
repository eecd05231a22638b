// The geometry of hulls and labels.

import type { Size } from "../ui/hooks";
import type { Placed } from "./tween";

/** A rectangle, by its centre. */
export type Rect = Placed & Size;

export function centreOf(points: Placed[]): Placed {
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
  return { x: mean(points.map(({ x }) => x)), y: mean(points.map(({ y }) => y)) };
}

/** The outline of a thick line with round ends. */
function capsule(from: Placed, to: Placed, radius: number): string {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const [dx, dy] = [Math.sin(angle) * radius, -Math.cos(angle) * radius];
  const arc = `A${radius} ${radius} 0 0 1`;
  return `M${from.x + dx} ${from.y + dy}L${to.x + dx} ${to.y + dy}${arc} ${to.x - dx} ${to.y - dy}L${from.x - dx} ${from.y - dy}${arc} ${from.x + dx} ${from.y + dy}Z`;
}

/** The outline of a node, grown by `padding`. */
export function pill({ x, y, width, height }: Rect, padding = 0): string {
  const reach = Math.max(0, width - height) / 2;
  return capsule({ x: x - reach, y }, { x: x + reach, y }, height / 2 + padding);
}

/** The distance between the outlines of two nodes, which is negative if they overlap. */
export function gapBetween(a: Rect, b: Rect): number {
  const straight = (Math.max(0, a.width - a.height) + Math.max(0, b.width - b.height)) / 2;
  const [dx, dy] = [Math.max(0, Math.abs(a.x - b.x) - straight), a.y - b.y];
  return Math.sqrt(dx * dx + dy * dy) - (a.height + b.height) / 2;
}

/** The cheapest links that connect the points (Prim's algorithm). */
export function spanningLinks<T extends Placed>(points: T[], adjacent: (a: T, b: T) => boolean): [T, T][] {
  const cost = (a: T, b: T) => Math.hypot(a.x - b.x, a.y - b.y) + (adjacent(a, b) ? 0 : 1e6);
  const [first, ...rest] = points;
  let outside = first ? rest.map((to) => ({ from: first, to, cost: cost(first, to) })) : [];
  const links: [T, T][] = [];
  while (outside.length > 0) {
    const { from, to: joined } = outside.reduce((best, next) => (next.cost < best.cost ? next : best));
    links.push([from, joined]);
    outside = outside
      .filter(({ to }) => to !== joined)
      .map((link) => {
        const direct = cost(joined, link.to);
        return direct < link.cost ? { from: joined, to: link.to, cost: direct } : link;
      });
  }
  return links;
}

export const overlap = (a: Rect, b: Rect) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < (a.height + b.height) / 2;
