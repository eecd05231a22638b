// Readies the page for its picture. All of it is undone before the browser next paints, so nobody sees it.

/** A view is made at most this much (px) higher to show what it has scrolled out of sight. */
const MOST_GROWTH = 4000;

type Undo = () => void;

/** Returns what puts the page back as it was. */
export function pose(elements: HTMLElement[], root: HTMLElement): Undo {
  const inside = elements.flatMap((element) => [...element.querySelectorAll("*")]);
  const scrolled = inside
    .map((element) => ({ element, top: element.scrollTop }))
    .filter(({ top }) => top > 0);
  root.classList.add("in-picture");
  const [only, second] = elements;
  const undos = [...(only && !second ? [unroll(only)] : []), ...standIns(inside)];
  return () => {
    root.classList.remove("in-picture");
    for (const undo of undos) undo();
    for (const { element, top } of scrolled) element.scrollTop = top;
  };
}

/** A table that draws only the rows in sight has no others to show. */
function unroll(view: HTMLElement): Undo {
  const before = view.style.cssText;
  const scrollers = [...view.querySelectorAll(":not(.virtual, svg *)")].filter((each) =>
    /auto|scroll/.test(getComputedStyle(each).overflowY),
  );
  const hidden = Math.max(0, ...scrollers.map((each) => each.scrollHeight - each.clientHeight));
  if (hidden > 1) {
    const height = view.offsetHeight + Math.min(hidden, MOST_GROWTH);
    Object.assign(view.style, { minHeight: `${height}px`, maxHeight: "none" });
  }
  return () => {
    view.style.cssText = before;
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
