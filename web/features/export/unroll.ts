// Makes views large enough to show what they have scrolled out of sight, since a picture cannot be scrolled.

/** A view grows by at most this much (px) each way. */
const MOST_GROWTH = 4000;
/** A table that draws only the rows in sight may have millions. If this much is not enough, it stays as it is. */
const MOST_TABLE_GROWTH = 720;

export type Undo = () => void;

interface Growth {
  across: number;
  down: number;
}

function hiddenIn(boxes: Element[]): Growth {
  const most = (hidden: (box: Element) => number) =>
    Math.min(MOST_GROWTH, Math.max(0, ...boxes.map(hidden).filter((length) => length > 1)));
  return {
    across: most((box) => box.scrollWidth - box.clientWidth),
    down: most((box) => box.scrollHeight - box.clientHeight),
  };
}

/** Every view is held at its size, or one that grows would take the room of its neighbours. */
function grow(views: HTMLElement[], root: HTMLElement, growthOf: (view: HTMLElement) => Growth): Undo {
  const sizes = views.map((view) => ({
    view,
    ...growthOf(view),
    width: view.offsetWidth,
    height: view.offsetHeight,
  }));
  if (sizes.every(({ across, down }) => across + down === 0)) return () => {};
  const timeline = root.querySelector<HTMLElement>(".timeline");
  const changed = [...views, ...(timeline ? [timeline] : [])];
  const before = changed.map((element) => ({ element, style: element.style.cssText }));
  for (const { view, across, down, width, height } of sizes) {
    const size = { width: `${width + across}px`, height: `${height + down}px` };
    Object.assign(view.style, { ...size, flex: "none", maxHeight: "none" });
  }
  const wasUnrolled = root.classList.contains("unrolled");
  root.classList.add("unrolled");
  if (timeline) {
    const bottom = Math.max(...views.map((view) => view.getBoundingClientRect().bottom));
    timeline.style.translate = "";
    timeline.style.translate = `0 ${Math.max(0, bottom - timeline.getBoundingClientRect().top)}px`;
  }
  return () => {
    root.classList.toggle("unrolled", wasUnrolled);
    for (const { element, style } of before) element.style.cssText = style;
  };
}

/** For what is already in the document, so it holds at once. */
export function unroll(views: HTMLElement[], root: HTMLElement): Undo {
  const scrolls = (box: Element) => /auto|scroll/.test(getComputedStyle(box).overflowY);
  return grow(views, root, (view) =>
    hiddenIn([...view.querySelectorAll(":not(.virtual, svg *)")].filter(scrolls)),
  );
}

/** For tables that draw only the rows in sight. They need some frames to fetch the others, and say what they still lack. */
export function unrollTables(views: HTMLElement[], root: HTMLElement): Undo {
  return grow(views, root, (view) => {
    const { across, down } = hiddenIn([...view.querySelectorAll(".virtual")]);
    return { across, down: down <= MOST_TABLE_GROWTH ? down : 0 };
  });
}
