import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { type Link, useLinks } from "../state/links";
import { clamp, classes, formatNumber, type Role, roleClass } from "../ui/format";
import { pressable, useSize } from "../ui/hooks";
import { IconButton } from "../ui/Icon";
import { arrange, arrangeToFit, DENSITIES, DETAIL_LINE, type NodeBox, TITLE_LINE } from "./tree-density";
import { type Moving, useTween } from "./tween";
import { Viewport } from "./Viewport";

export interface TreeNode {
  /** A node that keeps its id travels to its new place. */
  id: string | number;
  title: string;
  /** All that the node says when it has one line, and when it has hardly any room. */
  line?: string;
  short?: string;
  /** Lines under the title; long ones wrap. */
  details?: string[];
  /** Sets the width and the label of the edge above. */
  rows?: number | null;
  edgeLabel?: string;
  role?: Role | null;
  link?: Link;
  children: TreeNode[];
}

interface TreeProps {
  label: string;
  root: TreeNode | null | undefined;
  selected?: TreeNode["id"];
  onSelect?: (node: TreeNode) => void;
}

const [FOLDABLE_ABOVE, LARGE_ABOVE] = [7, 13];

type Place = Moving<{ box: NodeBox; parent: NodeBox | undefined; x: number; y: number }>;

/** What each tree's viewport draws, for an export that is no picture. */
export const drawnTrees = new WeakMap<Element, TreeNode | null | undefined>();

/** An animated tree that fills the spare room of a column. */
export function Tree({ label, root, selected, onSelect }: TreeProps) {
  const frame = useRef<HTMLDivElement>(null);
  const room = useSize(frame);
  const links = useLinks();
  const [folded, setFolded] = useState<ReadonlySet<string>>(new Set());
  const [detailed, setDetailed] = useState(false);

  const { terse, layout, targets } = useMemo(() => {
    const fitted = root && room.width > 0 ? arrangeToFit(root, room, folded) : undefined;
    const layout = root && fitted?.terse && detailed ? arrange(root, DENSITIES[1], folded) : fitted?.layout;
    return {
      terse: fitted?.terse,
      layout,
      targets: new Map(layout?.places.map((place) => [place.box.id, place])),
    };
  }, [root, room, folded, detailed]);
  const places = useTween(targets);
  useLayoutEffect(() => {
    if (frame.current) drawnTrees.set(frame.current, root);
  }, [root]);

  function toggle(id: string) {
    const next = new Set(folded);
    if (!next.delete(id)) next.add(id);
    setFolded(next);
  }

  // A node that only travels is given the same elements again, so a frame costs little more than its move.
  const faces = useMemo(() => new Map<NodeBox, JSX.Element>(), [targets, onSelect]);
  function faceOf(box: NodeBox): JSX.Element {
    const folds = box.node.children.length > 0 && (targets.size > FOLDABLE_ABOVE || box.hidden > 0);
    const face = faces.get(box) ?? (
      <Face box={box} onSelect={onSelect} onFold={folds ? () => toggle(box.id) : undefined} />
    );
    faces.set(box, face);
    return face;
  }

  const tools = terse && (
    <IconButton
      icon="details"
      label="Show details"
      pressed={detailed}
      onClick={() => setDetailed(!detailed)}
    />
  );
  const focus = layout?.places.find(({ box }) => box.node.role) ?? layout?.places[0];
  return (
    <Viewport {...{ label, frame, room, focus, tools }} content={layout ?? { width: 0, height: 0 }}>
      <g data-large={targets.size > LARGE_ABOVE ? "" : undefined}>
        {[...places].map(([id, place]) => {
          const parent = place.parent && places.get(place.parent.id);
          return parent && <Edge key={id} child={place} parent={parent} />;
        })}
      </g>
      {[...places].map(([id, { box, x, y, opacity }]) => (
        <g
          key={id}
          data-node={id}
          transform={`translate(${x} ${y})`}
          opacity={opacity}
          {...links.props(
            box.node.link,
            "tree-node",
            roleClass(box.node.role),
            box.node.id === selected && "selected",
          )}
        >
          {faceOf(box)}
        </g>
      ))}
    </Viewport>
  );
}

interface FaceProps extends Pick<TreeProps, "onSelect"> {
  box: NodeBox;
  onFold: (() => void) | undefined;
}

function Face({ box, onSelect, onFold }: FaceProps) {
  const { node, width, height } = box;
  const description = [
    node.title,
    ...(node.details ?? []),
    node.rows == null ? "" : `${formatNumber(node.rows)} rows`,
  ].filter(Boolean);
  const top = box.padding - height / 2;
  return (
    <>
      <g {...pressable(description.join(", "), onSelect && (() => onSelect(node)))}>
        <title>{description.join("\n")}</title>
        <rect x={-width / 2} y={-height / 2} width={width} height={height} rx={7} />
        <text class="title" y={top + 14.5}>
          {box.title}
        </text>
        {box.lines.map((line, index) => (
          <text key={index} y={top + TITLE_LINE + 12.5 + index * DETAIL_LINE}>
            {line}
          </text>
        ))}
      </g>
      {onFold && (
        <g
          class={classes("tree-fold", box.hidden ? "folded" : "no-export")}
          transform={`translate(0 ${height / 2 + 3})`}
          {...pressable(`${box.hidden ? "Unfold" : "Fold"} ${node.title}`, onFold)}
        >
          <rect x={-14} y={-7} width={28} height={14} rx={7} />
          <text y={4}>{box.hidden ? `+${box.hidden}` : "−"}</text>
        </g>
      )}
    </>
  );
}

function Edge({ child, parent }: { child: Place; parent: Place }) {
  const { edgeLabel, isLabelCentred, edgeWidth, height, node } = child.box;
  let [side, anchor] = child.x < parent.x - 1 ? [-1, "end"] : [1, "start"];
  if (isLabelCentred) [side, anchor] = [0, "middle"];
  const spread = Math.min(parent.box.width / 5, edgeWidth / 2 + 2);
  const start = parent.x + clamp(child.x - parent.x, -spread, spread);
  const [top, bottom] = [parent.y + parent.box.height / 2, child.y - height / 2];
  const middle = (top + bottom) / 2;
  return (
    <g
      class={classes("tree-edge", node.role === "bad" && "role-bad")}
      opacity={Math.min(child.opacity, parent.opacity)}
    >
      <path
        d={`M${start} ${top - 2}C${start} ${middle} ${child.x} ${middle} ${child.x} ${bottom + 2}`}
        stroke-width={edgeWidth}
      />
      {edgeLabel && (
        <text x={child.x + side * (edgeWidth / 2 + 5)} y={bottom - 6} text-anchor={anchor}>
          {edgeLabel}
        </text>
      )}
    </g>
  );
}
