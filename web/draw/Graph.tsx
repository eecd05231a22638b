import type { ComponentChildren } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { type Link, useLinks } from "../state/links";
import { classes, type Role, roleClass } from "../ui/format";
import { pressable, useSize } from "../ui/hooks";
import { GraphLabels } from "./GraphLabels";
import { type Layout, placesOf, ROOM_FOR_DETAIL, route, useLayout } from "./graph-geometry";
import { capsule, pill, type Rect, spanningLinks } from "./shapes";
import { textWidth } from "./text";
import { Viewport } from "./Viewport";

export interface GraphNode {
  label: string;
  /** From the longest form to the shortest. The first that fits is drawn. */
  details?: string[];
  /** The node is made wide enough for this count, whatever it shows just now. */
  rows?: number | null;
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
        {routes.map(({ edge, path, knots }, index) => (
          <g
            key={index}
            data-edge={index}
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
        const { label = "", details = [], faint, link } = nodes[index] ?? {};
        const detail = details.find((each) => textWidth(each, scale.type - 2) <= place.width - 12);
        const roomy = detail && scale.diameter > ROOM_FOR_DETAIL;
        return (
          <g
            key={index}
            data-node={index}
            {...links.props(link, "graph-node", roleClass(roleOf(index)), faint && "faint")}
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
      <GraphLabels {...{ layout, groups, routes }} />
      {overlay?.(places)}
    </Viewport>
  );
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
