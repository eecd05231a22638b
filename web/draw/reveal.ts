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

export function reveal(box: Element, { left, top, width, height }: Area): void {
  box.scrollTo(
    scrollFor(left, width, box.scrollLeft, box.clientWidth),
    scrollFor(top, height, box.scrollTop, box.clientHeight),
  );
}

/** `box` must be positioned, so that the element's offsets count from it. A sticky header may cover its top. */
export const revealElement = (box: Element, { offsetTop, offsetHeight }: HTMLElement, covered = 0) =>
  reveal(box, { left: box.scrollLeft, top: offsetTop - covered, width: 0, height: offsetHeight + covered });
