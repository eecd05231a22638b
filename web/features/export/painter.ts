// Copies elements of the page into an SVG of plain shapes and text, which any program can open.

import { type Box, boundsOf, type Squeeze } from "./squeeze";

const NAMESPACE = "http://www.w3.org/2000/svg";
const FONT_PROPERTIES = ["font-size", "font-weight", "font-style", "letter-spacing"];
const SVG_PROPERTIES = [
  "fill",
  "fill-opacity",
  "stroke",
  "stroke-width",
  "stroke-opacity",
  "stroke-dasharray",
  "stroke-linecap",
  "stroke-linejoin",
  "opacity",
];
const HIDDEN = ".no-export, .unseen, dialog, [popover], title";
const TRANSPARENT = "rgba(0, 0, 0, 0)";

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;
type Attributes = Record<string, string | number>;

const palette = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** A mixed colour is computed as `color(…)` or `oklab(…)`, which only browsers know. */
function plainColor(color: string): string {
  if (!palette || !/^(color|oklab|oklch)\(/.test(color)) return color;
  palette.clearRect(0, 0, 1, 1);
  palette.fillStyle = color;
  palette.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha = 255] = palette.getImageData(0, 0, 1, 1).data;
  return `rgba(${red}, ${green}, ${blue}, ${(alpha / 255).toFixed(2)})`;
}

export function add(parent: Element, tag: string, attributes: Attributes = {}, text?: string): SVGElement {
  const element = parent.appendChild(document.createElementNS(NAMESPACE, tag));
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(
      name,
      typeof value === "number" ? String(Number(value.toFixed(2))) : plainColor(value),
    );
  if (text !== undefined) element.textContent = text;
  return element;
}

const pick = (style: CSSStyleDeclaration, names: string[]) =>
  Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name).replaceAll("px", "")]));

/** Programs that ignore embedded fonts get the nearest common one. */
export const fontOf = (style: CSSStyleDeclaration) => ({
  ...pick(style, FONT_PROPERTIES),
  "font-family": style.fontFamily.includes("Mono")
    ? "'Planscope Joins', 'Planscope Mono', 'Planscope Sans', Consolas, monospace"
    : "'Planscope Joins', 'Planscope Sans', Inter, Arial, sans-serif",
});

/** Where the browser ends a text that is too long for its box, to leave room for "…". */
function ellipsisAt(node: Text): number {
  for (let element = node.parentElement; element; element = element.parentElement) {
    const { textOverflow, fontSize, paddingRight, display } = getComputedStyle(element);
    if (textOverflow === "ellipsis" && element.scrollWidth > element.clientWidth)
      return (
        element.getBoundingClientRect().right - Number.parseFloat(paddingRight) - Number.parseFloat(fontSize)
      );
    if (display !== "inline") break;
  }
  return Number.POSITIVE_INFINITY;
}

const isHidden = (source: Element, { display, opacity }: CSSStyleDeclaration) =>
  source.matches(HIDDEN) || display === "none" || opacity === "0";

function overlap(a: Box, b: Box): Box {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.min(a.y + a.height, b.y + b.height) - y };
}

const CASES: Record<string, (text: string) => string> = {
  uppercase: (text) => text.toUpperCase(),
  capitalize: (text) => text.replace(/(?<!\S)\p{L}/gu, (letter) => letter.toUpperCase()),
};

/** A bar that is drawn as a background of one colour, such as `linear-gradient(red 0 0) left bottom / 40% 3px`. */
function barIn(
  { x, y, width, height }: Box,
  style: CSSStyleDeclaration,
): (Box & { fill: string }) | undefined {
  const [, fill] = /^linear-gradient\((\w+\([^)]*\))/.exec(style.backgroundImage) ?? [];
  if (!fill) return undefined;
  const length = (text = "", whole: number) =>
    text.endsWith("px")
      ? Number.parseFloat(text)
      : (whole * Number.parseFloat(text.endsWith("%") ? text : "100")) / 100;
  const [across, down] = style.backgroundSize.split(" ");
  const size = { width: length(across, width), height: length(down, height) };
  const [left, top] = style.backgroundPosition.split(" ");
  return { x: x + length(left, width - size.width), y: y + length(top, height - size.height), ...size, fill };
}

/** It draws in the window's coordinates. */
export class Painter {
  /** Where something that can be seen was drawn. */
  readonly marks: Box[] = [];
  private clips = 0;
  private clip: Box | undefined;
  /** Where the shapes of the drawing that is being copied are in the window. */
  private ink: Box[] = [];

  constructor(
    private readonly background: string,
    private readonly squeeze: Squeeze = (y) => y,
  ) {}

  private box({ x, y, width, height }: Box): Box {
    return { x, y: this.squeeze(y), width, height: this.squeeze(y + height) - this.squeeze(y) };
  }

  /** Whether any of the box can be seen. */
  private mark(box: Box): boolean {
    const seen = this.clip ? overlap(box, this.clip) : box;
    const isSeen = seen.width >= 0 && seen.height >= 0;
    if (isSeen) this.marks.push(seen);
    return isSeen;
  }

  element(source: Element, parent: Element): void {
    const style = getComputedStyle(source);
    if (isHidden(source, style) || style.visibility === "hidden") return;
    const box = this.box(source.getBoundingClientRect());
    let group = style.opacity === "1" ? parent : add(parent, "g", { opacity: style.opacity });
    for (const rect of source.getClientRects()) this.frame(this.box(rect), style, group);
    const outerClip = this.clip;
    if (style.overflow !== "visible") {
      this.clip = outerClip ? overlap(box, outerClip) : box;
      const id = `clip${this.clips++}`;
      add(add(group, "clipPath", { id }), "rect", { ...box });
      group = add(group, "g", { "clip-path": `url(#${id})` });
    }

    if (source instanceof SVGSVGElement) {
      this.drawing(source, group);
    } else if (source instanceof HTMLCanvasElement) {
      this.mark(box);
      add(group, "image", {
        ...box,
        href: source.toDataURL(),
        preserveAspectRatio: "none",
        "image-rendering": style.imageRendering,
      });
    } else if (
      source instanceof HTMLInputElement ||
      source instanceof HTMLSelectElement ||
      source instanceof HTMLTextAreaElement
    ) {
      this.mark(box);
      this.control(source, box, style, group);
    } else {
      const closed = source instanceof HTMLDetailsElement && !source.open;
      const children = [...(closed ? source.querySelectorAll(":scope > summary") : source.childNodes)];
      // A header that sticks lies over what scrolls under it.
      const sticks = (child: Node) =>
        Number(child instanceof Element && getComputedStyle(child).position === "sticky");
      for (const child of children.sort((a, b) => sticks(a) - sticks(b))) {
        if (child instanceof Element) this.element(child, group);
        else if (child instanceof Text) this.text(child, style, group);
      }
    }
    this.clip = outerClip;
  }

  private frame(box: Box, style: CSSStyleDeclaration, parent: Element) {
    const { x, y, width, height } = box;
    const rx = Math.min(Number.parseFloat(style.borderTopLeftRadius), width / 2, height / 2);
    const fill = style.backgroundColor;
    if (fill !== TRANSPARENT && (fill === this.background || this.mark(box)))
      add(parent, "rect", { ...box, rx, fill });
    const bar = barIn(box, style);
    if (bar && this.mark(bar)) add(parent, "rect", { ...bar });
    const sides = {
      top: `M${x} ${y}h${width}`,
      bottom: `M${x} ${y + height}h${width}`,
      left: `M${x} ${y}v${height}`,
      right: `M${x + width} ${y}v${height}`,
    };
    const borders: { d: string; pen: Attributes }[] = [];
    for (const [side, d] of Object.entries(sides)) {
      const part = (name: string) => style.getPropertyValue(`border-${side}-${name}`);
      const [stroke, size] = [part("color"), Number.parseFloat(part("width"))];
      const dashes = part("style") === "solid" ? "none" : "1 2";
      const pen = { fill: "none", stroke, "stroke-width": size, "stroke-dasharray": dashes };
      if (size > 0 && stroke !== TRANSPARENT) borders.push({ d, pen });
    }
    if (borders.length === 0 || !this.mark(box)) return;
    if (borders.length === 4) add(parent, "rect", { ...box, rx, ...borders[0]?.pen });
    else for (const { d, pen } of borders) add(parent, "path", { d, ...pen });
  }

  /** One `text` for each line that the browser made of the node. */
  private text(node: Text, style: CSSStyleDeclaration, parent: Element) {
    const range = new Range();
    const lines: { box: Box; start: number; end: number }[] = [];
    const limit = ellipsisAt(node);
    let isCut = false;
    for (const { 0: word, index } of node.data.matchAll(/\S/gu)) {
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const rect = range.getBoundingClientRect();
      isCut = rect.right > limit;
      if (isCut) break;
      const box = this.box(rect);
      const line = lines.at(-1);
      if (line && Math.abs(line.box.y - box.y) < box.height / 2) {
        line.end = index + word.length;
        line.box.width = rect.right - line.box.x;
      } else lines.push({ box, start: index, end: index + word.length });
    }
    for (const { box, start, end } of lines.filter(({ box }) => this.mark(box))) {
      const written = node.data.slice(start, end) + (isCut ? "…" : "");
      const words = CASES[style.textTransform]?.(written) ?? written;
      const text = style.whiteSpaceCollapse === "collapse" ? words.replace(/\s+/g, " ") : words;
      const drawn = this.words(text, box, style, parent);
      // A dotted line only says that a word can be pointed at.
      if (style.textDecorationLine !== "none" && style.textDecorationStyle === "solid")
        drawn.setAttribute("text-decoration", style.textDecorationLine);
    }
  }

  private words(text: string, { x, y, height }: Box, style: CSSStyleDeclaration, parent: Element) {
    const baseline = y + height / 2 + 0.36 * Number.parseFloat(style.fontSize);
    const css = `white-space:pre;font-variant-ligatures:${style.fontVariantLigatures};font-variant-numeric:${style.fontVariantNumeric}`;
    return add(parent, "text", { x, y: baseline, fill: style.color, ...fontOf(style), style: css }, text);
  }

  private control(source: Control, box: Box, style: CSSStyleDeclaration, parent: Element) {
    const { x, y, width, height } = box;
    if (source instanceof HTMLSelectElement) {
      this.words(source.selectedOptions[0]?.text ?? "", { ...box, x: x + 8 }, style, parent);
    } else if (source instanceof HTMLTextAreaElement) {
      const step = Number.parseFloat(style.lineHeight) || 1.4 * Number.parseFloat(style.fontSize);
      const [left, top] = [x + Number.parseFloat(style.paddingLeft), y + Number.parseFloat(style.paddingTop)];
      for (const [at, line] of source.value
        .split("\n")
        .slice(0, height / step)
        .entries())
        this.words(line, { x: left, y: top + at * step, width, height: step }, style, parent);
    } else if (source.type === "range") {
      const share = (source.valueAsNumber - Number(source.min)) / (Number(source.max) - Number(source.min));
      add(parent, "circle", {
        cx: x + height / 2 - 1 + share * (width - height + 2),
        cy: y + height / 2,
        r: height / 2 - 4,
        fill: style.color,
      });
    } else if (source.type === "checkbox" || source.type === "radio") {
      const pen = { fill: "none", stroke: style.color };
      add(parent, "rect", { ...box, rx: 2, ...pen });
      if (source.checked) add(parent, "path", { d: `M${x + 3} ${y + 7}l3 3 4.5-7`, ...pen });
    } else {
      this.words(source.value, { ...box, x: x + 8 }, style, parent);
    }
  }

  /** A drawing is marked, and moved, as a whole. */
  private drawing(source: SVGSVGElement, parent: Element) {
    const placed = add(parent, "g");
    this.ink = [];
    for (const child of source.children) this.shape(child, placed);
    const whole = source.getBoundingClientRect();
    const inked = this.ink.length > 0 ? overlap(boundsOf(this.ink), whole) : whole;
    if (this.ink.length > 0) this.mark(this.box(inked));
    const middle = inked.y + inked.height / 2;
    const { a, d, e, f } = source.getScreenCTM() ?? new DOMMatrix();
    placed.setAttribute("transform", `matrix(${a} 0 0 ${d} ${e} ${f + this.squeeze(middle) - middle})`);
  }

  /** A copy of an SVG element, with its styles as attributes. */
  private shape(source: Element, parent: Element) {
    const style = getComputedStyle(source);
    if (isHidden(source, style) || style.stroke === TRANSPARENT) return;
    const own = [...source.attributes].filter(
      ({ name }) => !/^(class|style|role|tabindex|aria-|data-)/.test(name),
    );
    const isText = source instanceof SVGTextContentElement;
    const isInked = (style.fill !== "none" && style.fill !== TRANSPARENT) || style.stroke !== "none";
    const rect = source.getBoundingClientRect();
    const isDrawn = (isText || source instanceof SVGGeometryElement) && rect.width + rect.height > 0;
    if (isDrawn && isInked && !source.closest("defs, clipPath, marker")) this.ink.push(rect);
    const copy = add(parent, source.localName, {
      ...Object.fromEntries(own.map(({ name, value }) => [name, value])),
      ...pick(style, source instanceof SVGGElement ? ["opacity"] : SVG_PROPERTIES),
      ...(isText && { ...fontOf(style), ...pick(style, ["text-anchor", "dominant-baseline"]) }),
    });
    if (style.fill === TRANSPARENT) copy.setAttribute("fill", "none");
    for (const child of source.childNodes) {
      if (child instanceof Element) this.shape(child, copy);
      else copy.append(child.textContent ?? "");
    }
    // Many programs lack `paint-order`, so a halo is a copy of its own, behind the text.
    if (isText && style.stroke !== "none") {
      copy.before(copy.cloneNode(true));
      copy.setAttribute("stroke", "none");
    }
  }
}
