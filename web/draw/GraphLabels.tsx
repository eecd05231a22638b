import { classes, roleClass } from "../ui/format";
import type { GraphEdge, GraphGroup } from "./Graph";
import { type Layout, placesOf } from "./graph-geometry";
import { centreOf, labelPlacer } from "./shapes";
import { fitText, textWidth } from "./text";
import type { Placed } from "./tween";

const LABEL_TYPE = 12;

interface LabelsProps {
  layout: Layout;
  groups: GraphGroup[];
  routes: { edge: GraphEdge; lit: boolean; middle: Placed }[];
}

/** Labels in order of importance; one that finds no free place is left to its tooltip. */
export function GraphLabels({ layout, groups, routes }: LabelsProps) {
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
    if (!spot) return null;
    return (
      <text key={index} class={classes("strong", roleClass(role))} x={spot.x} y={spot.y + 4}>
        {label}
      </text>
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
      const offsets = [-12, 12, reach, -reach];
      if (strong) offsets.push(reach + 18, -reach - 18, 2 * reach, -2 * reach);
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
