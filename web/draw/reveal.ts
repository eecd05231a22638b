// Scrolling one box to what matters. `scrollIntoView` would also scroll a page that embeds this one.

/** Of the content of a box that scrolls. */
interface Area {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Where to scroll along one axis: nowhere if the stretch is in sight, and otherwise to centre it. */
function scrollFor(start: number, length: number, scrolled: number, window: number): number {
  if (start >= scrolled && start + length <= scrolled + window) return scrolled;
  return start - Math.max(0, (window - length) / 2);
}

/** Of a row in a positioned box that scrolls only up and down. */
export const areaOf = (row: HTMLElement): Area => ({
  left: 0,
  top: row.offsetTop,
  width: 0,
  height: row.offsetHeight,
});

function union(a: Area, b: Area): Area {
  const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
  const width = Math.max(a.left + a.width, b.left + b.width) - left;
  return { left, top, width, height: Math.max(a.top + a.height, b.top + b.height) - top };
}

/** Brings the first area into sight, with as many of the others as fit beside it. */
export function revealMost(box: Element, [first, ...others]: Area[]): void {
  if (!first) return;
  const fits = ({ width, height }: Area) => width <= box.clientWidth && height <= box.clientHeight;
  reveal(
    box,
    others.reduce((area, other) => (fits(union(area, other)) ? union(area, other) : area), first),
  );
}

export function reveal(box: Element, { left, top, width, height }: Area): void {
  box.scrollTo(
    scrollFor(left, width, box.scrollLeft, box.clientWidth),
    scrollFor(top, height, box.scrollTop, box.clientHeight),
  );
}

/** `box` must be positioned, so that the element's offsets count from it. A sticky header may cover its top. */
export const revealElement = (box: Element, { offsetTop, offsetHeight }: HTMLElement, covered = 0) =>
  reveal(box, { left: box.scrollLeft, top: offsetTop - covered, width: 0, height: offsetHeight + covered });
