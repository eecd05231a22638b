// The labels of a graph's edges and hulls. None covers a node or another label.

import { useMemo } from "preact/hooks";
import { clamp, classes, roleClass } from "../ui/format";
import type { Size } from "../ui/hooks";
import type { GraphEdge, GraphGroup } from "./Graph";
import { type Course, type Layout, placesOf } from "./graph-geometry";
import { breakName } from "./names";
import { gapBetween, overlap, type Rect } from "./shapes";
import { textWidth } from "./text";
import type { Placed } from "./tween";

const TYPE = 13;
const LINE = 16;
const WIDEST = 190;
/** With more edges than this, only those that the step is about or that are pointed at have a label. */
const MOST_STANDING = 10;
const MOST_OF_STEP = 3;
/** How far (px) a label may stand from its edge, at the end of a leader. */
const LEADERS = [18, 40, 70, 105, 145];
const DIRECTIONS = Array.from({ length: 12 }, (_, hour) => ({
  x: Math.sin((hour * Math.PI) / 6),
  y: -Math.cos((hour * Math.PI) / 6),
}));

interface Label extends Rect {
  lines: string[];
  /** The point of the edge that a leader goes to. */
  leader?: Placed;
}

/** The middle of a box that stands `gap` away from a point, in some direction. */
function beside(point: Placed, direction: Placed, { width, height }: Size, gap: number): Placed {
  const distance = (Math.abs(direction.x) * width + Math.abs(direction.y) * height) / 2 + gap;
  return { x: point.x + direction.x * distance, y: point.y + direction.y * distance };
}

/** Finds free places for labels, and remembers those that it has given out. */
function labelPlacer({ content, places }: Layout, courses: Course[], standing: Rect[] = []) {
  const taken: Rect[] = [...places, ...standing];
  const onEdges = courses.length > 100 ? [] : courses.flatMap(({ points }) => points);

  const crossesNode = (from: Placed, to: Placed) =>
    [0.15, 0.3, 0.45, 0.6, 0.75, 0.9].some((share) => {
      const point = {
        x: from.x + share * (to.x - from.x),
        y: from.y + share * (to.y - from.y),
        width: 0,
        height: 0,
      };
      return places.some((node) => gapBetween(node, point) < 2);
    });

  /** Of the free candidates, an early one that few edges cross. */
  function take(lines: string[], candidates: (size: Size) => (Placed & { leader?: Placed })[]) {
    const width = Math.max(...lines.map((line) => textWidth(line, TYPE, true))) + 6;
    const size = { width, height: LINE * lines.length + 2 };
    let [best, least]: [Label | undefined, number] = [undefined, Number.POSITIVE_INFINITY];
    for (const [rank, spot] of candidates(size).entries()) {
      if (rank >= least) break;
      const label = { ...size, ...spot, lines, x: clamp(spot.x, width / 2, content.width - width / 2) };
      const isInside =
        width <= content.width && Math.abs(spot.y - content.height / 2) <= (content.height - size.height) / 2;
      if (!isInside || taken.some((other) => overlap(label, other))) continue;
      if (label.leader && crossesNode(label.leader, label)) continue;
      const crossings = onEdges.filter((point) => overlap(label, { ...point, width: 4, height: 4 })).length;
      if (rank + 4 * crossings < least) [best, least] = [label, rank + 4 * crossings];
    }
    if (best) taken.push(best);
    return best;
  }

  function ofEdge(text: string, { anchors, normal }: Course, mayLead: boolean): Label | undefined {
    const sides = [normal, { x: -normal.x, y: -normal.y }].toSorted((a, b) => a.y - b.y);
    const near = (size: Size) =>
      anchors.flatMap((anchor) => sides.map((side) => beside(anchor, side, size, 3)));
    const far = (size: Size) =>
      LEADERS.flatMap((gap) =>
        anchors
          .slice(0, 1)
          .flatMap((leader) => DIRECTIONS.map((to) => ({ ...beside(leader, to, size, gap), leader }))),
      );
    const [wide = [], narrow = []] = [WIDEST, WIDEST / 2].map((room) => breakName(text, room, TYPE, true));
    const splitsWords = narrow.join(" ") !== text;
    return (
      take(wide, near) ??
      (splitsWords ? undefined : take(narrow, near)) ??
      (mayLead ? take(wide, far) : undefined)
    );
  }

  function ofHull(text: string, members: Rect[], padding: number): Label | undefined {
    const around = (size: Size) =>
      DIRECTIONS.filter((_, hour) => hour % 3 === 0).flatMap((to) =>
        members.map((member) => {
          const rim = { x: member.x + (to.x * member.width) / 2, y: member.y + (to.y * member.height) / 2 };
          return beside(rim, to, size, padding);
        }),
      );
    return take([text], around);
  }

  return { ofEdge, ofHull };
}

interface LabelsProps {
  layout: Layout;
  groups: GraphGroup[];
  courses: Course[];
  routes: ({ edge: GraphEdge; lit: boolean } & Course)[];
}

/** A label that finds no free place is left to its edge's tooltip. */
export function GraphLabels({ layout, groups, courses, routes }: LabelsProps) {
  const texts = routes.length <= MOST_STANDING ? routes.map(({ edge }) => edge.label) : [];
  // A small graph's labels are placed once, so that they hold still during a search.
  const standing = useMemo(() => {
    const placer = labelPlacer(layout, courses);
    return courses.map((course, index) =>
      texts[index] ? placer.ofEdge(texts[index], course, false) : undefined,
    );
  }, [courses, texts.join("\n")]);

  const placer = labelPlacer(
    layout,
    courses,
    standing.filter((label) => label !== undefined),
  );
  const said = new Set<string>();
  const urgent = [
    ...routes.filter(({ lit }) => lit),
    ...routes.filter(({ edge, lit }) => edge.active && !lit),
  ];
  const passing = urgent.map((each) => {
    const text = each.edge.label;
    if (!text || standing[routes.indexOf(each)] || said.has(text) || said.size >= MOST_OF_STEP)
      return undefined;
    said.add(text);
    return placer.ofEdge(text, each, true);
  });
  const names = groups.map(({ label, nodes }) =>
    label ? placer.ofHull(label, placesOf(layout, nodes), layout.scale.hull) : undefined,
  );

  return (
    <g class="graph-labels">
      <g>
        {routes.map(({ edge, lit }, index) =>
          edge.faint ? null : draw(standing[index], index, (lit || edge.active) && "strong"),
        )}
      </g>
      <g>{passing.map((label, index) => draw(label, index, "strong"))}</g>
      <g>{names.map((label, index) => draw(label, index, "strong", roleClass(groups[index]?.role)))}</g>
    </g>
  );
}

function draw(label: Label | undefined, key: number, ...styles: Parameters<typeof classes>) {
  if (!label) return null;
  const { x, y, width, height, lines, leader } = label;
  const nearest = (from: number, middle: number, size: number) =>
    clamp(from, middle - size / 2, middle + size / 2);
  return (
    <g key={key} class={classes(...styles)}>
      {leader && (
        <path d={`M${leader.x} ${leader.y}L${nearest(leader.x, x, width)} ${nearest(leader.y, y, height)}`} />
      )}
      {lines.map((line, index) => (
        <text key={index} x={x} y={y + LINE * (index - (lines.length - 1) / 2) + 4.5} font-size={TYPE}>
          {line}
        </text>
      ))}
    </g>
  );
}
