// Draws part of the page as a standalone SVG of plain shapes and text, which any program can open.

import { FONTS } from "../../ui/style";

const NAMESPACE = "http://www.w3.org/2000/svg";
const FONT_PROPERTIES = ["font-size", "font-weight", "font-style"];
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
const MARGIN = 8;

type Control = HTMLInputElement | HTMLSelectElement;
type Attributes = Record<string, string | number>;
type Box = Pick<DOMRect, "x" | "y" | "width" | "height">;

export interface Picture {
  svg: string;
  width: number;
  height: number;
}

function add(parent: Element, tag: string, attributes: Attributes = {}, text?: string): SVGElement {
  const element = parent.appendChild(document.createElementNS(NAMESPACE, tag));
  for (const [name, value] of Object.entries(attributes))
    element.setAttribute(name, String(typeof value === "number" ? Number(value.toFixed(2)) : value));
  if (text !== undefined) element.textContent = text;
  return element;
}

const pick = (style: CSSStyleDeclaration, names: string[]) =>
  Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name).replaceAll("px", "")]));

/** Programs that ignore embedded fonts get the nearest common one. */
const fontOf = (style: CSSStyleDeclaration) => ({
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

class Painter {
  private clips = 0;

  constructor(private readonly origin: { x: number; y: number }) {}

  private box({ left, top, width, height }: DOMRect): Box {
    return { x: left - this.origin.x, y: top - this.origin.y, width, height };
  }

  element(source: Element, parent: Element): void {
    const style = getComputedStyle(source);
    if (isHidden(source, style) || style.visibility === "hidden") return;
    const box = this.box(source.getBoundingClientRect());
    let group = style.opacity === "1" ? parent : add(parent, "g", { opacity: style.opacity });
    for (const rect of source.getClientRects()) this.frame(this.box(rect), style, group);
    if (style.overflow !== "visible") {
      const id = `clip${this.clips++}`;
      add(add(group, "clipPath", { id }), "rect", { ...box });
      group = add(group, "g", { "clip-path": `url(#${id})` });
    }

    if (source instanceof SVGSVGElement) {
      const { a, d, e, f } = source.getScreenCTM() ?? new DOMMatrix();
      const placed = add(group, "g", {
        transform: `matrix(${a} 0 0 ${d} ${e - this.origin.x} ${f - this.origin.y})`,
      });
      for (const child of source.children) this.shape(child, placed);
    } else if (source instanceof HTMLCanvasElement) {
      add(group, "image", {
        ...box,
        href: source.toDataURL(),
        preserveAspectRatio: "none",
        "image-rendering": style.imageRendering,
      });
    } else if (source instanceof HTMLInputElement || source instanceof HTMLSelectElement) {
      this.control(source, box, style, group);
    } else {
      const closed = source instanceof HTMLDetailsElement && !source.open;
      for (const child of closed ? source.querySelectorAll(":scope > summary") : source.childNodes) {
        if (child instanceof Element) this.element(child, group);
        else if (child instanceof Text) this.text(child, style, group);
      }
    }
  }

  private frame(box: Box, style: CSSStyleDeclaration, parent: Element) {
    const { x, y, width, height } = box;
    const rx = Math.min(Number.parseFloat(style.borderTopLeftRadius), width / 2, height / 2);
    if (style.backgroundColor !== TRANSPARENT)
      add(parent, "rect", { ...box, rx, fill: style.backgroundColor });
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
      if (line && Math.abs(line.box.y - box.y) < box.height / 2) line.end = index + word.length;
      else lines.push({ box, start: index, end: index + word.length });
    }
    for (const { box, start, end } of lines) {
      const words = node.data.slice(start, end) + (isCut ? "…" : "");
      const text = style.whiteSpaceCollapse === "collapse" ? words.replace(/\s+/g, " ") : words;
      const drawn = this.words(text, box, style, parent);
      if (style.textDecorationLine !== "none")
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
    } else if (source.type === "range") {
      const share = (source.valueAsNumber - Number(source.min)) / (Number(source.max) - Number(source.min));
      add(parent, "circle", {
        cx: x + 11 + share * (width - 22),
        cy: y + height / 2,
        r: 8,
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

  /** A copy of an SVG element, with its styles as attributes. */
  private shape(source: Element, parent: Element) {
    const style = getComputedStyle(source);
    if (isHidden(source, style) || style.stroke === TRANSPARENT) return;
    const own = [...source.attributes].filter(
      ({ name }) => !/^(class|style|role|tabindex|aria-|data-)/.test(name),
    );
    const isText = source instanceof SVGTextContentElement;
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

let fontFaces: Promise<string[]> | undefined;

async function embed({ family, url, unicodeRange }: (typeof FONTS)[number]): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(await (await fetch(url)).blob());
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return `@font-face{font-family:"${family}";font-weight:100 900;unicode-range:${unicodeRange};src:url(${reader.result})}`;
}

/** The elements as they are laid out now, on the background of `root`. */
export async function snapshot(elements: Element[], root: Element): Promise<Picture> {
  const rects = elements.map((element) => element.getBoundingClientRect());
  const x = Math.min(...rects.map(({ left }) => left)) - MARGIN;
  const y = Math.min(...rects.map(({ top }) => top)) - MARGIN;
  const width = Math.ceil(Math.max(...rects.map(({ right }) => right)) + MARGIN - x);
  const height = Math.ceil(Math.max(...rects.map(({ bottom }) => bottom)) + MARGIN - y);
  const svg = add(document.createElement("div"), "svg", { width, height, viewBox: `0 0 ${width} ${height}` });
  add(svg, "rect", { width, height, fill: getComputedStyle(root).backgroundColor });
  const painter = new Painter({ x, y });
  for (const element of elements) painter.element(element, svg);
  fontFaces ??= Promise.all(FONTS.map(embed));
  add(svg, "style", {}, (await fontFaces).join("\n"));
  // XML has no way to write a control character.
  return { svg: new XMLSerializer().serializeToString(svg).replace(/[^\P{Cc}\n\t]/gu, " "), width, height };
}

/** The picture, centred on a canvas of `size` at `scale` pixels to the unit. */
export async function rasterize(
  picture: Picture,
  scale: number,
  size: Omit<Picture, "svg"> = picture,
): Promise<OffscreenCanvasRenderingContext2D> {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([picture.svg], { type: "image/svg+xml" }));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(Math.round(size.width * scale), Math.round(size.height * scale));
  const context = canvas.getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("the browser could not make a canvas for the picture");
  // The corner is margin, so it gives the background.
  context.drawImage(image, 1, 1, 2, 2, 0, 0, canvas.width, canvas.height);
  const fit = scale * Math.min(1, size.width / picture.width, size.height / picture.height);
  const [width, height] = [picture.width * fit, picture.height * fit];
  context.drawImage(image, (canvas.width - width) / 2, (canvas.height - height) / 2, width, height);
  return context;
}
