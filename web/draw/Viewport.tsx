import type { ComponentChildren, RefObject } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { clamp } from "../ui/format";
import { drag, pointIn, type Size } from "../ui/hooks";
import { IconButton } from "../ui/Icon";
import { type Placed, useTween } from "./tween";

interface ViewportProps {
  label: string;
  /** The caller measures the frame, since its layout depends on the room. */
  frame: RefObject<HTMLDivElement | null>;
  room: Size;
  content: Size;
  /** What to keep in sight when the content is too large to read whole. */
  focus?: Placed;
  maxScale?: number;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

interface Camera extends Placed {
  scale: number;
}

const PADDING = 6;
const READABLE_SCALE = 0.62;

export const fitScale = (content: Size, room: Size) =>
  Math.min((room.width - 2 * PADDING) / content.width, (room.height - 2 * PADDING) / content.height);

function frameContent(content: Size, room: Size, scale: number, focus: Placed): Camera {
  const offset = (size: number, space: number, at: number) =>
    size * scale <= space
      ? (space - size * scale) / 2
      : clamp(space / 2 - at * scale, space - PADDING - size * scale, PADDING);
  return {
    scale,
    x: offset(content.width, room.width, focus.x),
    y: offset(content.height, room.height, focus.y),
  };
}

const PAN_KEYS: Record<string, [number, number]> = {
  ArrowLeft: [1, 0],
  ArrowRight: [-1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

/** An SVG that fits its content, and pans and zooms. The wheel zooms only with Ctrl, so that pages still scroll. */
export function Viewport(props: ViewportProps) {
  const { label, frame, room, content, focus, maxScale = 1.15, tools, children } = props;
  const [chosen, setChosen] = useState<Camera>();
  const dragged = useRef(false);
  const whole = clamp(fitScale(content, room), 0.02, maxScale);
  const top = { x: content.width / 2, y: 0 };
  const { x, y, scale } =
    chosen ?? frameContent(content, room, Math.max(whole, READABLE_SCALE), focus ?? top);

  const empty = room.width === 0 || content.width === 0;
  // A tween moves points, so the scale travels as one.
  const targets = useMemo(() => {
    const points = new Map<string, Placed>();
    if (!empty) points.set("at", { x, y }).set("scale", { x: scale, y: 0 });
    return points;
  }, [x, y, scale, empty]);
  const eased = useTween(targets);
  const camera = chosen ?? { x, y, ...eased.get("at"), scale: eased.get("scale")?.x ?? scale };

  function zoom(factor: number, about: Placed = { x: room.width / 2, y: room.height / 2 }) {
    const ratio = clamp(scale * factor, Math.min(whole, 0.3), 4) / scale;
    setChosen({
      scale: scale * ratio,
      x: about.x - (about.x - x) * ratio,
      y: about.y - (about.y - y) * ratio,
    });
  }

  function onPointerDown(start: PointerEvent) {
    const element = frame.current;
    dragged.current = false;
    if (!element || start.defaultPrevented) return;
    const from = pointIn(element, start);
    drag(start, (event) => {
      const to = pointIn(element, event);
      dragged.current ||= Math.hypot(to.x - from.x, to.y - from.y) > 5;
      if (dragged.current) setChosen({ scale, x: x + to.x - from.x, y: y + to.y - from.y });
    });
  }

  function onWheel(event: WheelEvent) {
    if (!frame.current || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 120), pointIn(frame.current, event));
  }

  function onKeyDown(event: KeyboardEvent) {
    const pan = event.shiftKey && PAN_KEYS[event.key];
    if (!pan) return;
    event.preventDefault();
    setChosen({ scale, x: x + 60 * pan[0], y: y + 60 * pan[1] });
  }

  const cropped = whole < READABLE_SCALE;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys come from the controls inside
    <div ref={frame} class="viewport" data-pans={cropped || chosen ? "" : undefined} onKeyDown={onKeyDown}>
      {/* biome-ignore lint/a11y/useSemanticElements: a drawing is no fieldset */}
      <svg
        role="group"
        aria-label={label}
        onPointerDown={onPointerDown}
        onWheel={onWheel}
        onClickCapture={(event) => dragged.current && event.stopPropagation()}
      >
        {!empty && <g transform={`translate(${camera.x} ${camera.y}) scale(${camera.scale})`}>{children}</g>}
      </svg>
      <div class="viewport-tools no-export">
        {tools}
        <IconButton icon="minus" label="Zoom out" onClick={() => zoom(1 / 1.3)} />
        <IconButton icon="plus" label="Zoom in" onClick={() => zoom(1.3)} />
        <IconButton
          icon="fit"
          label="Fit to view"
          onClick={() => setChosen(cropped && !chosen ? frameContent(content, room, whole, top) : undefined)}
        />
      </div>
    </div>
  );
}
