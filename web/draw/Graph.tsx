import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { type Link, useLinks } from "../state/links";
import { classes, type Role, roleClass } from "../ui/format";
import { NO_TAB_STOP, pressable, useSize } from "../ui/hooks";
import { GraphLabels } from "./GraphLabels";
import { type Layout, LINE_HEIGHT, placesOf, route, useLayout } from "./graph-geometry";
import { pill, type Rect, spanningLinks } from "./shapes";
import { textWidth } from "./text";
import { Viewport } from "./Viewport";

export interface GraphNode {
  label: string;
  /** From the longest form to the shortest. The first that fits in every node is drawn. */
  details?: string[];
  /** The node is made wide enough for this count, whatever it shows just now. */
  rows?: number | null;
  role?: Role | null;
  /** Not yet reached, or forbidden. */
  faint?: boolean;
  /** Selected, or searched for. */
  marked?: boolean;
  link?: Link;
}

export interface GraphEdge {
  /** Indices of nodes. More than one on a side makes a hyperedge. */
  left: number[];
  right: number[];
  label?: string;
  /** The label where `right` is drawn first: to the left of `left`, or above it. */
  mirrored?: string;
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

/** A hypergraph that fills the spare room of a column. */
export function Graph(props: GraphProps) {
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame, true);
  const { label, onNode, onEdge, overlay } = props;
  // Nothing is laid out until the room is known.
  const { nodes = [], edges = [], groups = [] }: Partial<GraphProps> = room.width > 0 ? props : {};
  const links = useLinks();
  const layout = useLayout(nodes, edges, room);
  const { scale, places, content } = layout;
  // The layout changes with the edges' ends.
  const courses = useMemo(() => edges.map((edge) => route(edge, layout)), [layout]);
  const routes = edges.flatMap((given, index) => {
    const course = courses[index];
    const edge = course?.isBackwards && given.mirrored ? { ...given, label: given.mirrored } : given;
    return course ? { edge, lit: links.isLit(edge.link), ...course } : [];
  });
  const roleOf = (node: number) =>
    nodes[node]?.role ?? groups.findLast((group) => group.nodes.includes(node))?.role;

  const fitsIn = (place: Rect) => (text: string) => textWidth(text, scale.detailType) <= place.width - 14;
  // All nodes take the same form of their details, so that none says "rows" where its neighbour does not.
  const form = Math.max(
    0,
    ...places.map((place) => nodes[place.index]?.details?.findIndex(fitsIn(place)) ?? 0),
  );
  const isDense = edges.length > 1.5 * nodes.length;
  const subject = nodes.findIndex(({ marked }) => marked);
  const focus =
    places[subject >= 0 ? subject : (groups.findLast(({ nodes }) => nodes.length > 0)?.nodes[0] ?? -1)];

  return (
    <Viewport {...{ label, frame, room, content, focus }} maxScale={1}>
      <g>
        {groups.map((group, index) => (
          <Hull key={index} {...{ group, layout, isDense }} />
        ))}
      </g>
      <g class={isDense ? "dense" : undefined}>
        {routes.map(({ edge, path, knots }, index) => (
          <g
            key={index}
            data-edge={index}
            {...NO_TAB_STOP}
            {...links.props(
              edge.link,
              "graph-edge",
              edge.active && "active",
              edge.dashed && "dashed",
              edge.faint && "faint",
            )}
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
        const { label = "", details = [], faint, marked, link } = nodes[index] ?? {};
        const detail =
          scale.detailType > 0
            ? details.slice(Math.min(form, details.length - 1)).find(fitsIn(place))
            : undefined;
        const pitch = scale.type * LINE_HEIGHT;
        const top =
          place.y - (pitch * place.lines.length + (detail ? scale.detailType * LINE_HEIGHT : 0)) / 2;
        return (
          <g
            key={index}
            data-node={index}
            {...NO_TAB_STOP}
            {...links.props(
              link,
              "graph-node",
              roleClass(roleOf(index)),
              faint && "faint",
              marked && "marked",
            )}
            {...pressable(label, onNode && (() => onNode(index)), marked)}
          >
            <title>{[label, details[0]].join("\n")}</title>
            {marked && <path class="ring" d={pill(place, 4)} />}
            <path d={pill(place)} />
            {place.lines.map((line, at) => (
              <text key={at} class="title" x={place.x} y={top + pitch * (at + 0.8)} font-size={scale.type}>
                {line}
              </text>
            ))}
            {detail && (
              <text
                x={place.x}
                y={top + pitch * place.lines.length + 0.92 * scale.detailType}
                font-size={scale.detailType}
              >
                {detail}
              </text>
            )}
          </g>
        );
      })}
      <GraphLabels {...{ layout, groups, courses, routes }} />
      {overlay?.(places)}
    </Viewport>
  );
}

/** The hull follows the set's own edges, so unlike a convex hull it leaves other nodes outside. */
function Hull({ group, layout, isDense }: { group: GraphGroup; layout: Layout; isDense: boolean }) {
  const { diameter, hull } = layout.scale;
  const members = placesOf(layout, group.nodes);
  const bridges = spanningLinks(members, (a, b) => layout.joined.has(`${a.index} ${b.index}`));
  const girth = isDense ? diameter / 4 + hull / 2 : diameter / 2 + hull;
  // Each bridge takes the course of its edge, round the nodes in its way.
  const courses = bridges.map(([a, b]) => route({ left: [a.index], right: [b.index] }, layout).path);
  return (
    <g class={classes("graph-hull", roleClass(group.role))}>
      <path class="bridges" d={courses.join("")} stroke-width={2 * girth} />
      <path d={members.map((member) => pill(member, hull)).join("")} />
    </g>
  );
}
