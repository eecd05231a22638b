import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export interface Size {
  width: number;
  height: number;
}

/**
 * An element's size in its own pixels, whatever CSS scaling surrounds it. Zero until it is laid out or, with
 * `later`, until the next task, which keeps a costly drawing from holding up the views that appear with it.
 */
export function useSize(ref: RefObject<HTMLElement | null>, later = false): Size {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = ref.current;
    if (!element) return;
    const measure = () => {
      const [width, height] = [element.clientWidth, element.clientHeight];
      setSize((old) => (old.width === width && old.height === height ? old : { width, height }));
    };
    const observer = new ResizeObserver(measure);
    const start = () => {
      measure();
      observer.observe(element);
    };
    const timer = later ? setTimeout(start) : undefined;
    if (!later) start();
    return () => {
      clearTimeout(timer);
      observer.disconnect();
    };
  }, [ref]);
  return size;
}

/** Where the pointer is inside an element, in the element's own pixels. */
export function pointIn(element: Element, event: MouseEvent): { x: number; y: number } {
  const box = element.getBoundingClientRect();
  const scale = element.clientWidth / box.width || 1;
  return { x: (event.clientX - box.left) * scale, y: (event.clientY - box.top) * scale };
}

/** Call on `pointerdown`: follows that pointer, wherever it goes, until it is released. */
export function drag(start: PointerEvent, onMove: (event: PointerEvent) => void, onEnd?: () => void): void {
  if (start.button !== 0) return;
  const done = new AbortController();
  const follow = (type: "pointermove" | "pointerup" | "pointercancel", handle: typeof onMove) =>
    addEventListener(type, (event) => event.pointerId === start.pointerId && handle(event), {
      signal: done.signal,
    });
  // Safari would select the text that the pointer passes. This event does not leave a shadow root.
  const root = start.target instanceof Node ? start.target.getRootNode() : document;
  root.addEventListener("selectstart", (event) => event.preventDefault(), { signal: done.signal });
  const end = () => {
    done.abort();
    onEnd?.();
  };
  follow("pointermove", onMove);
  follow("pointerup", end);
  follow("pointercancel", end);
}

/** Chrome lets Tab stop at any SVG shape that listens for the focus, as every linked one does. */
export const NO_TAB_STOP = { tabindex: -1 };

/** Makes something that is not a button, such as an SVG shape, act as one. */
export function pressable(label: string | undefined, onPress: (() => void) | undefined, isPressed?: boolean) {
  if (!onPress) return {};
  return {
    role: "button" as const,
    tabindex: 0,
    "aria-label": label,
    "aria-pressed": isPressed,
    onClick: onPress,
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onPress();
    },
  };
}
