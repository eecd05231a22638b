// Finds text that cannot be read: too small, cut, or on top of other text.

/**
 * A page's faults of legibility, each as `{ kind, text, where, detail }`. The kinds are `small`, `cut` and
 * `overlap`. It looks into shadow roots, at HTML and SVG alike, and judges text as it is rendered.
 */
export const legibilityFaults = (page, smallest = 12) => page.evaluate(findFaults, smallest);

export const describeFault = ({ kind, text, where, detail }) => `${kind} in ${where}: "${text}" ${detail}`;

/** Runs in the page, so it can use nothing outside itself. */
function findFaults(smallest) {
  /** Pixels that rounding may take. */
  const SLACK = 1;
  /** The share of a line's height, at its top and at its bottom, that its letters leave empty. */
  const LEADING = 0.16;
  const AXES = [
    { start: "left", end: "right", overflow: "overflowX", size: "Width", edge: "Left" },
    { start: "top", end: "bottom", overflow: "overflowY", size: "Height", edge: "Top" },
  ];

  const styles = new Map();
  const styleOf = (element) =>
    styles.get(element) ?? styles.set(element, getComputedStyle(element)).get(element);
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
  const lineage = (element) => (element ? [element, ...lineage(parentOf(element))] : []);
  const nameOf = ({ localName, classList }) => [localName, ...[...classList].slice(0, 2)].join(".");
  const floats = (element) =>
    styleOf(element).position === "fixed" || element.matches(":modal, :popover-open");

  /** Each piece of text that is drawn, with the box of each of its lines. */
  function* textsIn(node) {
    if (node instanceof Text) {
      const element = parentOf(node);
      if (!node.data.trim() || styleOf(element).visibility !== "visible") return;
      const range = new Range();
      range.setStart(node, node.data.search(/\S/));
      range.setEnd(node, node.data.trimEnd().length);
      const lines = [...range.getClientRects()].filter(({ width, height }) => width > 0 && height > 0);
      if (lines.length > 0) yield { element, text: node.data.trim(), lines };
    } else if (node instanceof Element) {
      const { display, opacity, clipPath } = styleOf(node);
      const isForScreenReaders = clipPath === "inset(50%)";
      if (display === "none" || opacity === "0" || isForScreenReaders) return;
      if (node.matches("select, textarea, input:not([type=checkbox], [type=radio], [type=range])")) {
        const text = node.selectedOptions?.[0]?.text ?? (node.value || node.placeholder);
        if (text && node.checkVisibility({ visibilityProperty: true }))
          yield { element: node, text, lines: [] };
        return;
      }
      const isClosed = node.matches("details:not([open])");
      const children = isClosed
        ? node.querySelectorAll(":scope > summary")
        : (node.shadowRoot ?? node).childNodes;
      for (const child of children) yield* textsIn(child);
    }
  }

  /** By how much transforms enlarge an element. */
  function scaleOf(element) {
    const stretch = ({ a, b, c, d }) => Math.min(Math.hypot(a, b), Math.hypot(c, d));
    if (element instanceof SVGGraphicsElement) return stretch(element.getScreenCTM());
    return lineage(element)
      .map(styleOf)
      .map(({ transform, scale }) => stretch(new DOMMatrix(transform)) * (Number.parseFloat(scale) || 1))
      .reduce((product, factor) => product * factor, element.currentCSSZoom);
  }

  /** The ancestors that can clip an element, nearest first. A positioned box escapes some of them. */
  function containersOf(element) {
    const containers = [];
    let isEscaping = false;
    for (const ancestor of lineage(element)) {
      const { position, transform, contain } = styleOf(ancestor);
      if (ancestor === document.body) break;
      if (isEscaping && position === "static" && transform === "none" && contain === "none") continue;
      containers.push(ancestor);
      if (floats(ancestor)) return containers;
      isEscaping = position === "absolute";
    }
    return containers;
  }

  /** Along one axis, what an element shows of its content, and what scrolling or panning can bring there. */
  function windowOf(element, { start, overflow, size, edge }) {
    const style = styleOf(element);
    const isPage = element === document.documentElement;
    const isBox =
      element instanceof SVGSVGElement ||
      (element instanceof HTMLElement && !/^(inline|contents)$/.test(style.display));
    const clips = style[overflow] !== "visible" || /paint|strict|content/.test(style.contain);
    if (!isPage && !(isBox && clips)) return undefined;
    const box = element.getBoundingClientRect();
    // An SVG's own scale is that of its content, not of its box.
    const scale = isPage ? 1 : scaleOf(element instanceof SVGSVGElement ? parentOf(element) : element);
    const from = isPage ? 0 : box[start] + scale * element[`client${edge}`];
    const shown = [from, from + scale * element[`client${size}`]];
    if (style.cursor === "grab") return { element, shown, reach: [-Infinity, Infinity] };
    const scrolls = isPage
      ? ![style, styleOf(document.body)].some((each) => /hidden|clip/.test(each[overflow]))
      : /auto|scroll/.test(style[overflow]);
    const origin = from - scale * element[`scroll${edge}`];
    return { element, shown, reach: scrolls ? [origin, origin + scale * element[`scroll${size}`]] : shown };
  }

  const windows = new Map();
  function windowsOf(element) {
    if (!windows.has(element)) {
      const containers = [...containersOf(element), document.documentElement];
      windows.set(
        element,
        AXES.map((axis) => containers.flatMap((each) => windowOf(each, axis) ?? [])),
      );
    }
    return windows.get(element);
  }

  /** The part of a line's box that its letters fill. */
  function inkOf({ left, right, top, bottom, width, height }, element) {
    const isUpright = styleOf(element).writingMode === "horizontal-tb";
    const [x, y] = isUpright ? [0, LEADING * height] : [LEADING * width, 0];
    return { left: left + x, right: right - x, top: top + y, bottom: bottom - y };
  }

  /** The ancestor that hides part of a line for good, if any. */
  function clipperOf(ink, element) {
    for (const [index, { start, end }] of AXES.entries()) {
      let [from, to] = [ink[start], ink[end]];
      for (const { element: ancestor, shown, reach } of windowsOf(element)[index]) {
        if (from < reach[0] - SLACK || to > reach[1] + SLACK) return ancestor;
        // The reader scrolls the line into this window, so the next must show it there.
        const length = Math.min(to - from, shown[1] - shown[0]);
        from = Math.max(shown[0], Math.min(from, shown[1] - length));
        to = from + length;
      }
    }
  }

  /** What the boxes round a line show of it just now. */
  function shownOf(ink, element) {
    const part = { ...ink };
    for (const [index, { start, end }] of AXES.entries()) {
      for (const { shown } of windowsOf(element)[index].slice(0, -1)) {
        part[start] = Math.max(part[start], shown[0]);
        part[end] = Math.min(part[end], shown[1]);
      }
    }
    return part;
  }

  function whyCut({ element, text, lines }) {
    // "Open…" in a menu, "Loading…" and a formula's "a, …, z" leave nothing out that could have been shown.
    const isConvention = element.closest(
      "[role=menuitem], [role=status], [role=math], [role=textbox], textarea, input",
    );
    if (!isConvention && text.includes("…")) return "is shortened";
    if (element instanceof HTMLSelectElement) {
      const { font, paddingLeft, paddingRight, appearance } = styleOf(element);
      const pen = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font });
      const arrow = appearance === "none" ? 0 : 16;
      const room =
        element.clientWidth - Number.parseFloat(paddingLeft) - Number.parseFloat(paddingRight) - arrow;
      if (pen.measureText(text).width > room + SLACK) return "is wider than its menu";
    }
    const block = lineage(element).find((each) => styleOf(each).display !== "inline");
    const { textOverflow, overflowX } = styleOf(block);
    if (textOverflow === "ellipsis" && overflowX !== "visible" && block.scrollWidth > block.clientWidth)
      return "ends in an ellipsis";
    const clipper = lines.map((line) => clipperOf(inkOf(line, element), element)).find(Boolean);
    return clipper && `is clipped by ${nameOf(clipper)}`;
  }

  /** A menu, a dialog or a sticky header is meant to cover what is under it, and hides it whole. */
  const layerOf = (element) =>
    lineage(element).find(
      (each) =>
        (floats(each) || styleOf(each).position === "sticky") &&
        lineage(element)
          .slice(0, lineage(element).indexOf(each) + 1)
          .some((part) => !styleOf(part).backgroundColor.startsWith("rgba")),
    );

  const faults = new Map();
  function report(kind, { element, text }, detail) {
    const view = lineage(element).find((each) => each.dataset?.view)?.dataset.view;
    const named = lineage(element).find((each) => each.classList.length > 0) ?? element;
    const where = [view, nameOf(named)].filter(Boolean).join(" › ");
    const fault = { kind, text: text.slice(0, 80), where, detail };
    faults.set(JSON.stringify(fault), fault);
  }

  const shownLines = [];
  for (const piece of textsIn(document.body)) {
    const { element, lines } = piece;
    const size = Number.parseFloat(styleOf(element).fontSize) * scaleOf(element);
    if (size < smallest - 0.05) report("small", piece, `is ${size.toFixed(1)} px`);
    const why = whyCut(piece);
    if (why) report("cut", piece, why);
    for (const line of lines) shownLines.push({ piece, ...shownOf(inkOf(line, element), element) });
  }

  shownLines.sort((a, b) => a.top - b.top);
  for (const [index, a] of shownLines.entries()) {
    for (let next = index + 1; shownLines[next]?.top < a.bottom; next++) {
      const b = shownLines[next];
      const meet = AXES.every(
        ({ start, end }) => Math.min(a[end], b[end]) - Math.max(a[start], b[start]) > SLACK,
      );
      if (meet && a.piece !== b.piece && layerOf(a.piece.element) === layerOf(b.piece.element))
        report("overlap", a.piece, `meets "${b.piece.text.slice(0, 80)}"`);
    }
  }
  return [...faults.values()];
}
