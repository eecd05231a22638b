// A view is laid out for the room that it has, and its controls are left out of a picture. That leaves empty bands.

export type Box = Pick<DOMRect, "x" | "y" | "width" | "height">;

/** Where a height in the window goes in the picture. */
export type Squeeze = (y: number) => number;

/** In px. */
const WIDEST_GAP = 24;

/** Narrows each empty band between the marks. Whatever is marked keeps its size. */
export function squeezeBetween(marks: Box[]): Squeeze {
  const cuts: { from: number; length: number }[] = [];
  let bottom: number | undefined;
  for (const { y, height } of marks.toSorted((a, b) => a.y - b.y)) {
    if (bottom !== undefined && y - bottom > WIDEST_GAP)
      cuts.push({ from: bottom + WIDEST_GAP / 2, length: y - bottom - WIDEST_GAP });
    bottom = Math.max(bottom ?? y, y + height);
  }
  return (y) => cuts.reduce((left, { from, length }) => left - Math.min(length, Math.max(0, y - from)), y);
}

export function boundsOf(boxes: Box[]): Box {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, width, height } of boxes) {
    [left, top] = [Math.min(left, x), Math.min(top, y)];
    [right, bottom] = [Math.max(right, x + width), Math.max(bottom, y + height)];
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}
