import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useSession } from "../state/hooks";
import { clamp } from "../ui/format";
import { drag, pointIn, type Size } from "../ui/hooks";
import { IconButton } from "../ui/Icon";
import { revealMost } from "./reveal";
import { useOwn, ZOOM } from "./tree-state";
import { type Placed, useTween } from "./tween";

interface ViewportProps {
  label: string;
  /** The caller measures the frame, since its layout depends on the room. */
  frame: RefObject<HTMLDivElement | null>;
  room: Size;
  content: Size;
  /** The centre and size of what to keep in sight when the content is larger than the room, the most important first. */
  focus?: (Placed & Size) | (Placed & Size)[];
  maxScale?: number;
  hasControls?: boolean;
  children: ComponentChildren;
}

const PADDING = 4;
/** A scroll bar across one axis takes up to this much of the other. */
const SCROLL_BAR = 12;
const ZOOM_STEP = 1.3;

export const fitScale = (content: Size, room: Size) =>
  Math.min((room.width - 2 * PADDING) / content.width, (room.height - 2 * PADDING) / content.height);

/** The size of the SVG: the room, or more where the content needs it. */
function sheetFor(content: Size, room: Size, scale: number): Size {
  const [width, height] = [content.width * scale, content.height * scale];
  if (width <= room.width + 0.5 && height <= room.height + 0.5) return room;
  return {
    width: Math.max(room.width - SCROLL_BAR, width + 2 * PADDING),
    height: Math.max(room.height - SCROLL_BAR, height + 2 * PADDING),
  };
}

const PAN_KEYS: Record<string, [number, number]> = {
  ArrowLeft: [-60, 0],
  ArrowRight: [60, 0],
  ArrowUp: [0, -60],
  ArrowDown: [0, 60],
};

/**
 * An SVG that grows to fill its room, and that only the user shrinks. What is too large scrolls, by dragging too,
 * so no pan can leave the content behind. The wheel zooms only with Ctrl.
 */
export function Viewport(props: ViewportProps) {
  const { label, frame, room, content, focus, maxScale = 1.15, hasControls = true, children } = props;
  const opened = useSession().baseline.value;
  const [zoomed, setZoomed] = useOwn(ZOOM, label);
  const scroller = useRef<HTMLDivElement>(null);
  const dragged = useRef(false);
  const isEmpty = room.width === 0 || content.width === 0;
  const whole = clamp(fitScale(content, room) || 1, 0.02, maxScale);
  const scale = zoomed ?? Math.max(whole, 1);
  const sheet = sheetFor(content, room, scale);
  const pans = sheet !== room;
  const x = (sheet.width - content.width * scale) / 2;
  const y = (sheet.height - content.height * scale) / 2;

  // A tween moves points, so the scale travels as one.
  const targets = useMemo(() => {
    const points = new Map<string, Placed>();
    if (!isEmpty) points.set("at", { x, y }).set("scale", { x: scale, y: 0 });
    return points;
  }, [x, y, scale, isEmpty]);
  const eased = useTween(targets, zoomed !== undefined);
  const camera = { x, y, ...eased.get("at"), scale: eased.get("scale")?.x ?? scale };

  useLayoutEffect(() => scroller.current?.scrollTo(0, 0), [opened]);
  const sought = [focus ?? { x: content.width / 2, y: content.height / 2, ...content }].flat();
  useLayoutEffect(() => {
    const areas = sought.map((each) => {
      const [width, height] = [each.width * scale, each.height * scale];
      return { left: x + each.x * scale - width / 2, top: y + each.y * scale - height / 2, width, height };
    });
    if (pans && scroller.current) revealMost(scroller.current, areas);
  }, [pans, sought.map((each) => [each.x, each.y]).join(), room, opened]);

  // A point of the content, and the place in the frame at which a zoom should leave it.
  const anchor = useRef<{ point: Placed; at: Placed }>(undefined);
  useLayoutEffect(() => {
    const { point, at } = anchor.current ?? {};
    if (point && at) scroller.current?.scrollTo(x + point.x * scale - at.x, y + point.y * scale - at.y);
    anchor.current = undefined;
  }, [scale]);

  function zoom(factor: number, at: Placed = { x: room.width / 2, y: room.height / 2 }) {
    const { scrollLeft = 0, scrollTop = 0 } = scroller.current ?? {};
    anchor.current = { at, point: { x: (scrollLeft + at.x - x) / scale, y: (scrollTop + at.y - y) / scale } };
    setZoomed(Number(clamp(scale * factor, Math.min(whole, 0.3), 4).toFixed(3)));
  }

  function onPointerDown(start: PointerEvent) {
    const box = scroller.current;
    dragged.current = false;
    // A finger scrolls by itself.
    if (!box || !pans || start.defaultPrevented || start.pointerType === "touch") return;
    const [from, left, top] = [pointIn(box, start), box.scrollLeft, box.scrollTop];
    drag(start, (event) => {
      const to = pointIn(box, event);
      dragged.current ||= Math.hypot(to.x - from.x, to.y - from.y) > 5;
      if (dragged.current) box.scrollTo(left + from.x - to.x, top + from.y - to.y);
    });
  }

  function onWheel(event: WheelEvent) {
    if (!frame.current || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 120), pointIn(frame.current, event));
  }

  function onKeyDown(event: KeyboardEvent) {
    const pan = pans && event.shiftKey && PAN_KEYS[event.key];
    if (!pan) return;
    event.preventDefault();
    scroller.current?.scrollBy(...pan);
  }

  const fit = () => setZoomed(zoomed === undefined && pans ? whole : undefined);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the controls inside
    <div ref={frame} class="viewport" data-pans={pans ? "" : undefined} onKeyDown={onKeyDown}>
      <div ref={scroller} class="viewport-scroller" tabIndex={pans ? 0 : undefined}>
        {/* biome-ignore lint/a11y/useSemanticElements: a drawing is no fieldset */}
        <svg
          role="group"
          aria-label={label}
          width={sheet.width}
          height={Math.max(0, sheet.height)}
          onPointerDown={pans ? onPointerDown : undefined}
          onWheel={onWheel}
          onClickCapture={pans ? (event) => dragged.current && event.stopPropagation() : undefined}
        >
          {!isEmpty && (
            <g transform={`translate(${camera.x} ${camera.y}) scale(${camera.scale})`}>{children}</g>
          )}
        </svg>
      </div>
      {(hasControls || pans || zoomed) && (
        <div class="viewport-tools no-export">
          <IconButton icon="minus" label="Zoom out" onClick={() => zoom(1 / ZOOM_STEP)} />
          <IconButton icon="plus" label="Zoom in" onClick={() => zoom(ZOOM_STEP)} />
          <IconButton icon="fit" label="Fit to view" onClick={fit} />
        </div>
      )}
    </div>
  );
}
