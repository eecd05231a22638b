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
/** With more edges than this, a label cannot keep clear of them, and does not try. */
const MOST_AVOIDED = 100;
/** How far (px) a label may stand from its edge, at the end of a leader. */
const SHORT_LEADERS = [18, 40];
const LEADERS = [...SHORT_LEADERS, 70, 105, 145];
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

  /** How many points of other edges a label would cover, or stand so near that it might seem theirs. */
  function crossings(label: Rect, own: Course | undefined): number {
    const others = courses.length > MOST_AVOIDED ? [] : courses.filter(({ path }) => path !== own?.path);
    return others
      .flatMap(({ points }) => points)
      .filter((point) => overlap(label, { ...point, width: 24, height: 12 })).length;
  }

  /** Of the free candidates for each form of a text, an early one that keeps clear of other edges. */
  function take(
    forms: string[][],
    candidates: (size: Size) => (Placed & { leader?: Placed })[],
    own?: Course,
  ) {
    let [best, least]: [Label | undefined, number] = [undefined, Number.POSITIVE_INFINITY];
    for (const lines of forms) {
      const width = Math.max(...lines.map((line) => textWidth(line, TYPE, true))) + 6;
      const size = { width, height: LINE * lines.length + 2 };
      for (const [rank, spot] of candidates(size).entries()) {
        if (rank >= least) break;
        const label = { ...size, ...spot, lines, x: clamp(spot.x, width / 2, content.width - width / 2) };
        const isInside =
          width <= content.width &&
          Math.abs(spot.y - content.height / 2) <= (content.height - size.height) / 2;
        if (!isInside || taken.some((other) => overlap(label, other))) continue;
        if (label.leader && crossesNode(label.leader, label)) continue;
        const penalty = rank + lines.length + Math.abs(label.x - spot.x) / 4 + 10 * crossings(label, own);
        if (penalty < least) [best, least] = [label, penalty];
      }
    }
    if (best) taken.push(best);
    return best;
  }

  /** Beside the edge or, failing that, at the end of one of the `leaders`. */
  function ofEdge(text: string, course: Course, leaders: number[]): Label | undefined {
    const { anchors, normal } = course;
    const sides = [normal, { x: -normal.x, y: -normal.y }].toSorted((a, b) => a.y - b.y);
    const near = (size: Size) =>
      anchors.flatMap((anchor) => sides.map((side) => beside(anchor, side, size, 3)));
    const far = (size: Size) =>
      leaders.flatMap((gap) =>
        anchors
          .slice(0, 1)
          .flatMap((leader) =>
            [...sides, ...DIRECTIONS].map((to) => ({ ...beside(leader, to, size, gap), leader })),
          ),
      );
    const longestWord = Math.max(...text.split(" ").map((word) => textWidth(`${word} =`, TYPE, true)));
    const forms = [WIDEST, Math.min(WIDEST, longestWord)].map((room) => breakName(text, room, TYPE, true));
    const brief = forms.filter((lines, index) => index === 0 || lines.length <= 3);
    return take(brief, near, course) ?? take(brief, far, course);
  }

  function ofHull(text: string, members: Rect[], padding: number): Label | undefined {
    const around = (size: Size) =>
      DIRECTIONS.filter((_, hour) => hour % 3 === 0).flatMap((to) =>
        members.map((member) => {
          const rim = { x: member.x + (to.x * member.width) / 2, y: member.y + (to.y * member.height) / 2 };
          return beside(rim, to, size, padding);
        }),
      );
    return take([[text]], around);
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
      texts[index] ? placer.ofEdge(texts[index], course, SHORT_LEADERS) : undefined,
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
    // Only the first label is worth a long leader.
    return placer.ofEdge(text, each, said.size === 1 ? LEADERS : SHORT_LEADERS);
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
