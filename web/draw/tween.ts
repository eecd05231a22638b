import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

export interface Placed {
  x: number;
  y: number;
}

export type Moving<T> = T & { opacity: number };

const DURATION = 300;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
/** An export sets `still`, so that no frame is caught on its way. */
export const motion = { still: false };
export const isStill = () => motion.still || reducedMotion.matches;
const ease = (time: number) => 1 - (1 - time) ** 3;

function blend<T extends Placed>(from: Map<string, Moving<T>>, to: Map<string, T>, share: number) {
  const mix = (start: number, end: number) => (share === 1 ? end : start + (end - start) * share);
  const frame = new Map<string, Moving<T>>();
  for (const [id, old] of from) {
    if (!to.has(id) && share < 1 && old.opacity > 0.05)
      frame.set(id, { ...old, opacity: mix(old.opacity, 0) });
  }
  for (const [id, item] of to) {
    const old = from.get(id) ?? { ...item, opacity: 0 };
    frame.set(id, { ...item, x: mix(old.x, item.x), y: mix(old.y, item.y), opacity: mix(old.opacity, 1) });
  }
  return frame;
}

/** Whether everything is drawn where it should be already, as when only the numbers have changed. */
function isThere(drawn: Map<string, Moving<Placed>>, target: Map<string, Placed>): boolean {
  return (
    drawn.size === target.size &&
    [...target].every(([id, { x, y }]) => {
      const old = drawn.get(id);
      return old?.opacity === 1 && Math.abs(old.x - x) + Math.abs(old.y - y) < 0.01;
    })
  );
}

/**
 * Items travel from where they were last drawn to `target`, even if they were still on their way.
 * New items fade in and lost ones fade out. `target` must be memoized.
 */
export function useTween<T extends Placed>(target: Map<string, T>, jumps = false): Map<string, Moving<T>> {
  const [, redraw] = useState({});
  const drawn = useRef(new Map<string, Moving<T>>());
  const trip = useRef({ target, from: drawn.current, start: -DURATION });
  if (trip.current.target !== target) {
    const still = jumps || isStill() || drawn.current.size === 0 || isThere(drawn.current, target);
    // A frame's head start keeps things moving when targets change on every frame.
    trip.current = { target, from: drawn.current, start: still ? -DURATION : performance.now() - 16 };
  }
  const time = Math.min(1, (performance.now() - trip.current.start) / DURATION);
  drawn.current = blend(trip.current.from, target, ease(time));
  useLayoutEffect(() => {
    if (time === 1) return;
    // The state is a new object, since two frames can have the same time, and an equal state draws nothing.
    const frame = requestAnimationFrame(() => redraw({}));
    return () => cancelAnimationFrame(frame);
  });
  return drawn.current;
}

/** When `order` changes, the children of a list slide from their old places, and new ones fade in. */
export function useSlide(list: RefObject<HTMLElement | null>, order: string): void {
  const tops = useRef(new Map<Element, number>());
  useLayoutEffect(() => {
    if (isStill()) return;
    const before = tops.current;
    const rows = [...(list.current?.children ?? [])].filter((row) => row instanceof HTMLElement);
    tops.current = new Map(rows.map((row) => [row, row.offsetTop]));
    if (before.size === 0) return;
    for (const [row, top] of tops.current) {
      const from = before.get(row);
      const frames = from === undefined ? { opacity: [0, 1] } : { translate: [`0 ${from - top}px`, "0 0"] };
      if (from !== top) row.animate(frames, { duration: DURATION, easing: "ease-out" });
    }
  }, [order]);
}
