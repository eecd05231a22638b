// Readies the page for its picture. All of it is undone before the browser next paints, so nobody sees it.

import { type Undo, unroll } from "./unroll";

/** Returns what puts the page back as it was. The views that are `unrolled` grow to show all that they hold. */
export function pose(elements: HTMLElement[], root: HTMLElement, unrolled: HTMLElement[]): Undo {
  const inside = elements.flatMap((element) => [...element.querySelectorAll("*")]);
  const scrolled = inside
    .map((element) => ({ element, top: element.scrollTop }))
    .filter(({ top }) => top > 0);
  root.classList.add("in-picture");
  // A box that scrolls inside another gets its room only once that one has all of its own.
  const undos = [unroll(unrolled, root), unroll(unrolled, root), ...standIns(inside)];
  return () => {
    root.classList.remove("in-picture");
    for (const undo of undos.toReversed()) undo();
    for (const { element, top } of scrolled) element.scrollTop = top;
  };
}

/** A `::before` or `::after` cannot be measured, so an element of the same style takes its place. */
function standIns(elements: Element[]): Undo[] {
  const wanted = elements
    .filter((element) => element instanceof HTMLElement && !element.isContentEditable)
    .flatMap((element) =>
      (["before", "after"] as const).flatMap((side) => {
        const style = getComputedStyle(element, `::${side}`);
        const [, text] = /^"(.*?)"/.exec(style.content) ?? [];
        if (text === undefined) return [];
        const standIn = Object.assign(document.createElement("span"), { textContent: text });
        for (const name of style) standIn.style.setProperty(name, style.getPropertyValue(name));
        return [{ element, side, standIn }];
      }),
    );
  return wanted.map(({ element, side, standIn }) => {
    element.toggleAttribute(`data-no-${side}`, true);
    if (side === "before") element.prepend(standIn);
    else element.append(standIn);
    return () => {
      standIn.remove();
      element.removeAttribute(`data-no-${side}`);
    };
  });
}
