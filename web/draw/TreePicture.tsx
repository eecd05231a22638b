import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import { useLinks } from "../state/links";
import { clamp, classes, roleClass } from "../ui/format";
import { NO_TAB_STOP, pressable, type Size } from "../ui/hooks";
import type { Label, NodeBox, Picture } from "./tree-boxes";
import { type Drawing, describe, mustShow } from "./tree-node";
import { type Moving, useTween } from "./tween";
import { Viewport } from "./Viewport";

type Place = Moving<Picture["places"][number]>;

interface TreePictureProps extends Drawing {
  picture: Picture;
  room: Size;
  /** A small tree needs no controls for folding and zooming. */
  hasControls: boolean;
}

/** Boxes and edges. Nodes travel to their new places. */
export function TreePicture(props: TreePictureProps) {
  const { label, picture, room, selected, focus, hasControls } = props;
  const frame = useRef<HTMLDivElement>(null);
  const links = useLinks();
  const targets = useMemo(
    () => new Map(picture.places.map((place) => [place.box.item.id, place])),
    [picture],
  );
  const places = useTween(targets);

  // A node that only travels is given the same elements again, so a frame costs little more than its move.
  const faces = useMemo(() => new Map<NodeBox, JSX.Element>(), [props]);
  function faceOf(box: NodeBox): JSX.Element {
    const face = faces.get(box) ?? <Face {...props} box={box} />;
    faces.set(box, face);
    return face;
  }

  const sought =
    focus.length > 0 ? focus.flatMap(({ id }) => targets.get(id) ?? []) : picture.places.slice(0, 1);
  return (
    <Viewport
      {...{ label, frame, room, hasControls }}
      content={picture}
      maxScale={picture.scale}
      focus={sought.map(({ x, y, box: { width, height } }) => ({ x, y, width, height }))}
    >
      <g>
        {[...places].map(([id, place]) => {
          const parent = place.parent && places.get(place.parent.item.id);
          return parent && <Edge key={id} child={place} parent={parent} />;
        })}
      </g>
      {[...places].map(([id, { box, x, y, opacity }]) => (
        <g
          key={id}
          data-node={id}
          transform={`translate(${x} ${y})`}
          opacity={opacity}
          {...NO_TAB_STOP}
          {...links.props(
            box.item.node.link,
            "tree-node",
            roleClass(box.item.node.role),
            box.isPill && "pill",
            box.item.node.isProvisional && "provisional",
            id === selected?.id && "selected",
          )}
        >
          {faceOf(box)}
        </g>
      ))}
    </Viewport>
  );
}

function Face({
  box,
  selected,
  hasControls,
  onSelect,
  onExplain,
  onOpen,
  onDetail,
}: TreePictureProps & { box: NodeBox }) {
  const { item, labels, width, height, isPill, isFolded } = box;
  const { node } = item;
  const description = describe(node);
  const outline = { x: -width / 2, y: -height / 2, width, height, rx: isPill ? height / 2 : 8 };

  function actionOf({ kind, text }: Label) {
    if (kind === "rows") return pressable(`Explain ${text}`, onExplain && (() => onExplain(node)));
    if (kind === "folded") return pressable(`Unfold ${node.title}`, () => onOpen(item, true));
    if (kind === "more")
      return pressable(`${text}, of ${node.title}`, () => onDetail(item, text.startsWith("+")));
    return {};
  }
  const texts = labels.map((label, index) => {
    const action = actionOf(label);
    const element = (
      <text
        key={index}
        class={classes(label.kind, label.kind === "line" && "title")}
        x={label.x}
        y={label.y}
        {...action}
      >
        {label.text}
      </text>
    );
    return { element, isControl: "role" in action };
  });
  const folds =
    hasControls && box.children.length > 0 && !item.children.some((child) => mustShow(child, selected));

  return (
    <>
      {isFolded && <rect class="tree-pile" {...outline} transform="translate(3 3)" />}
      <g class="tree-box" {...pressable(description.join(", "), onSelect && (() => onSelect(node)))}>
        <title>{description.join("\n")}</title>
        <rect {...outline} />
        {texts.map(({ element, isControl }) => !isControl && element)}
      </g>
      {texts.map(({ element, isControl }) => isControl && element)}
      {folds && (
        <g
          class="tree-fold no-export"
          transform={`translate(0 ${height / 2 + 4})`}
          {...pressable(`Fold ${node.title}`, () => onOpen(item, false))}
        >
          <rect x={-12} y={-6} width={24} height={12} rx={6} />
          <path d="M-4 0h8" />
        </g>
      )}
    </>
  );
}

function Edge({ child, parent }: { child: Place; parent: Place }) {
  const { edgeWidth, height, item } = child.box;
  const spread = Math.min(parent.box.width / 5, edgeWidth / 2 + 4);
  const start = parent.x + clamp(child.x - parent.x, -spread, spread);
  const [top, bottom] = [parent.y + parent.box.height / 2, child.y - height / 2];
  const middle = (top + bottom) / 2;
  return (
    <path
      class={classes("tree-edge", item.node.role !== "dropped" && roleClass(item.node.role))}
      opacity={Math.min(child.opacity, parent.opacity)}
      d={`M${start} ${top - 4}C${start} ${middle} ${child.x} ${middle} ${child.x} ${bottom + 4}`}
      stroke-width={edgeWidth.toFixed(1)}
    />
  );
}
