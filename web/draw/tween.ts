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
  const mix = (start: number, end: number) => start + (end - start) * share;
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

/**
 * Items travel from where they were last drawn to `target`, even if they were still on their way.
 * New items fade in and lost ones fade out. `target` must be memoized.
 */
export function useTween<T extends Placed>(target: Map<string, T>): Map<string, Moving<T>> {
  const [, redraw] = useState(0);
  const drawn = useRef(new Map<string, Moving<T>>());
  const trip = useRef({ target, from: drawn.current, start: -DURATION });
  if (trip.current.target !== target) {
    const still = isStill() || drawn.current.size === 0;
    // A frame's head start keeps things moving when targets change on every frame.
    trip.current = { target, from: drawn.current, start: still ? -DURATION : performance.now() - 16 };
  }
  const time = Math.min(1, (performance.now() - trip.current.start) / DURATION);
  drawn.current = blend(trip.current.from, target, ease(time));
  useLayoutEffect(() => {
    if (time === 1) return;
    const frame = requestAnimationFrame(redraw);
    return () => cancelAnimationFrame(frame);
  });
  return drawn.current;
}
