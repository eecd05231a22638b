import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { type Link, useLinks } from "../state/links";
import { classes, type Role, roleClass } from "../ui/format";
import { pressable, type Size, useSize } from "../ui/hooks";
import { fitGraph, type Pair, shapeGraph } from "./graph-layout";
import { capsule, centreOf, labelPlacer, pill, type Rect, spanningLinks } from "./shapes";
import { fitText, textWidth } from "./text";
import type { Placed } from "./tween";
import { Viewport } from "./Viewport";

export interface GraphNode {
  label: string;
  /** From the longest form to the shortest. The first that fits is drawn. */
  details?: string[];
  role?: Role | null;
  /** Not yet reached, or forbidden. */
  faint?: boolean;
  link?: Link;
}

export interface GraphEdge {
  /** Indices of nodes. More than one on a side makes a hyperedge. */
  left: number[];
  right: number[];
  label?: string;
  /** The tooltip, if it should say more than the label. */
  title?: string;
  active?: boolean;
  dashed?: boolean;
  faint?: boolean;
  link?: Link;
}

/** A set of nodes with a hull round it. */
export interface GraphGroup {
  nodes: number[];
  role: Role;
  label?: string;
}

interface GraphProps {
  label: string;
  nodes: GraphNode[];
  edges: GraphEdge[];
  groups?: GraphGroup[];
  onNode?: (index: number) => void;
  onEdge?: (index: number) => void;
  /** Draws over the graph, given each node's place. */
  overlay?: (places: Rect[]) => ComponentChildren;
}

/** Node sizes, from roomy to tight: the diameter, the hull's padding, and the type size. */
const SCALES = [
  { diameter: 84, hull: 20, type: 14, area: 30_000 },
  { diameter: 62, hull: 12, type: 13, area: 15_000 },
  { diameter: 44, hull: 8, type: 12.5, area: 9_000 },
  { diameter: 26, hull: 6, type: 12, area: 0 },
] as const;
const LABEL_TYPE = 12;

function useLayout(nodes: GraphNode[], edges: GraphEdge[], room: Size) {
  const pairs = edges.flatMap(({ left, right }) => left.flatMap((a) => right.map((b): Pair => [a, b])));
  // Only the graph's structure may move its nodes, so the layout stays still during a search.
  const structure = JSON.stringify([
    nodes.map(({ label }) => label),
    edges.map(({ left, right }) => [left, right]),
  ]);
  const shape = useMemo(() => shapeGraph(nodes.length, pairs), [structure]);
  return useMemo(() => {
    const inner = { width: Math.max(60, room.width - 12), height: Math.max(60, room.height - 12) };
    const scale =
      SCALES.find(
        ({ area, diameter, hull }) =>
          (inner.width * inner.height) / nodes.length >= area &&
          inner.height >= (diameter + 2 * hull) * (nodes.length > 3 ? 2 : 1.2),
      ) ?? SCALES[3];
    const labels = nodes.map(({ label }) => fitText(label, 130, scale.type, true));
    const sizes = labels.map((label) => ({
      width: Math.max(scale.diameter, textWidth(label, scale.type, true) + 16),
      height: scale.diameter,
    }));
    const { points, ...content } = fitGraph(shape, sizes, inner, scale.hull + 2);
    const places = points.map((point, index) => ({ width: 0, height: 0, ...sizes[index], ...point, index }));
    const joined = new Set(pairs.flatMap(([a, b]) => [`${a} ${b}`, `${b} ${a}`]));
    return { scale, labels, content, places, joined };
  }, [shape, room]);
}

type Layout = ReturnType<typeof useLayout>;

const placesOf = (layout: Layout, nodes: number[]) => nodes.flatMap((node) => layout.places[node] ?? []);

/** A hypergraph that fills the spare room of a column. */
export function Graph(props: GraphProps) {
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame, true);
  const {
    label,
    nodes,
    edges,
    groups = [],
    onNode,
    onEdge,
    overlay,
  } = room.width > 0 ? props : { ...props, nodes: [], edges: [], groups: [] };
  const links = useLinks();
  const layout = useLayout(nodes, edges, room);
  const { scale, places, content } = layout;
  // The layout changes with the edges' ends.
  const courses = useMemo(() => edges.map((edge) => route(edge, layout)), [layout]);
  const routes = edges.flatMap((edge, index) => {
    const course = courses[index];
    return course ? { edge, lit: links.isLit(edge.link), ...course } : [];
  });
  const roleOf = (node: number) =>
    nodes[node]?.role ?? groups.findLast((group) => group.nodes.includes(node))?.role;

  return (
    <Viewport {...{ label, frame, room, content }} maxScale={1}>
      <g>
        {groups.map((group, index) => (
          <Hull key={index} group={group} layout={layout} />
        ))}
      </g>
      <g class={edges.length > 2 * nodes.length ? "dense" : undefined}>
        {routes.map(({ edge, lit, path, knots }, index) => (
          <g
            key={index}
            data-edge={index}
            class={classes(
              "graph-edge",
              edge.active && "active",
              edge.dashed && "dashed",
              edge.faint && "faint",
              lit && "lit",
            )}
            {...links.hover(edge.link)}
            {...pressable(edge.title ?? edge.label ?? "Edge", onEdge && (() => onEdge(index)))}
          >
            <title>{edge.title ?? edge.label}</title>
            <path class="reach" d={path} />
            <path d={path} />
            {knots.map(({ x, y }, knot) => (
              <circle key={knot} cx={x} cy={y} r={4} />
            ))}
          </g>
        ))}
      </g>
      {places.map((place, index) => {
        const { label = "", details = [], faint, link } = nodes[index] ?? {};
        const detail = details.find((each) => textWidth(each, scale.type - 2) <= place.width - 12);
        const roomy = detail && scale.diameter > 40;
        return (
          <g
            key={index}
            data-node={index}
            class={classes(
              "graph-node",
              roleClass(roleOf(index)),
              faint && "faint",
              links.isLit(link) && "lit",
            )}
            {...links.hover(link)}
            {...pressable(label, onNode && (() => onNode(index)))}
          >
            <title>{[label, details[0]].join("\n")}</title>
            <path d={pill(place)} />
            <text class="title" x={place.x} y={place.y + (roomy ? -2 : 4.5)} font-size={scale.type}>
              {layout.labels[index]}
            </text>
            {roomy && (
              <text x={place.x} y={place.y + scale.type} font-size={scale.type - 2}>
                {detail}
              </text>
            )}
          </g>
        );
      })}
      <Labels {...{ layout, groups, routes }} />
      {overlay?.(places)}
    </Viewport>
  );
}

/** A hyperedge gathers each side at a knot and joins the knots. An edge bends round a node in its way. */
function route({ left, right }: GraphEdge, layout: Layout) {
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

/** The hull follows the set's own edges, so unlike a convex hull it leaves other nodes outside. */
function Hull({ group, layout }: { group: GraphGroup; layout: Layout }) {
  const { diameter, hull } = layout.scale;
  const members = placesOf(layout, group.nodes);
  const bridges = spanningLinks(members, (a, b) => layout.joined.has(`${a.index} ${b.index}`));
  const girth = layout.places.length <= 4 ? diameter / 2 + hull : diameter / 5 + hull / 2;
  const path = [
    ...members.map((member) => pill(member, hull)),
    ...bridges.map(([a, b]) => capsule(a, b, girth)),
  ].join("");
  // The fill covers the inner half of the stroke, which leaves the outline of the union.
  return (
    <g class={classes("graph-hull", roleClass(group.role))}>
      <path class="outline" d={path} />
      <path d={path} />
    </g>
  );
}

interface LabelsProps {
  layout: Layout;
  groups: GraphGroup[];
  routes: { edge: GraphEdge; lit: boolean; middle: Placed }[];
}

/** Labels in order of importance; one that finds no free place is left to its tooltip. */
function Labels({ layout, groups, routes }: LabelsProps) {
  const { content, places, scale } = layout;
  const place = labelPlacer(content, places);
  const sized = (text: string, bold: boolean) => ({
    width: textWidth(text, LABEL_TYPE, bold) + 6,
    height: 16,
  });
  const reach = scale.diameter / 2 + scale.hull + 11;

  const names = groups.map(({ label, nodes, role }, index) => {
    if (!label || nodes.length === 0) return null;
    const members = placesOf(layout, nodes).toSorted((a, b) => a.y - b.y);
    const level = members.length === 2 && members[0]?.y === members[1]?.y ? [centreOf(members)] : [];
    const spot = place(
      sized(label, true),
      [-reach, reach].flatMap((dy) => [...level, ...members].map(({ x, y }) => ({ x, y: y + dy }))),
    );
    return (
      spot && (
        <text key={index} class={classes("strong", roleClass(role))} x={spot.x} y={spot.y + 4}>
          {label}
        </text>
      )
    );
  });

  const urgency = ({ edge, lit }: LabelsProps["routes"][number]) =>
    Number(lit) * 2 + Number(edge.active ?? false);
  const sparse = routes.length <= 10;
  const wanted = routes.filter(
    (each) => each.edge.label && !each.edge.faint && (sparse || urgency(each) > 0),
  );
  const predicates = wanted
    .toSorted((a, b) => urgency(b) - urgency(a))
    .slice(0, sparse ? 10 : 3)
    .map((each, index) => {
      const strong = urgency(each) > 0;
      const text = fitText(each.edge.label ?? "", 220, LABEL_TYPE, strong);
      const { x, y } = each.middle;
      const offsets = [
        -12,
        12,
        reach,
        -reach,
        ...(strong ? [reach + 18, -reach - 18, 2 * reach, -2 * reach] : []),
      ];
      // A leader line must not cross a node.
      const isFree = (dy: number) =>
        places.every(
          (node) =>
            Math.abs(node.x - x) > node.width / 2 ||
            Math.abs(node.y - y - dy / 2) > (node.height + Math.abs(dy)) / 2,
        );
      const spot = place(
        sized(text, strong),
        offsets.filter(isFree).map((dy) => ({ x, y: y + dy })),
      );
      if (!spot) return null;
      return (
        <g key={index}>
          {Math.abs(spot.y - y) > 14 && <path d={`M${x} ${y}V${spot.y - 9 * Math.sign(spot.y - y)}`} />}
          <text class={strong ? "strong" : undefined} x={spot.x} y={spot.y + 4}>
            {text}
          </text>
        </g>
      );
    });

  return (
    <g class="graph-labels">
      <g>{names}</g>
      <g>{predicates}</g>
    </g>
  );
}
