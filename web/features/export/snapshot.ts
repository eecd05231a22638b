// A part of the page as a standalone picture.

import { FONTS } from "../../ui/style";
import { add, fontOf, Painter } from "./painter";
import { pose } from "./pose";
import { type Box, boundsOf, type Squeeze, squeezeBetween } from "./squeeze";

const MARGIN = 10;
/** The line above a picture of old results. Its red reads on light and on dark. */
const OLD = {
  words: "Out of date: the input has changed since this was made.",
  color: "#d9363e",
  width: 400,
  height: 28,
};

export interface Picture {
  svg: string;
  width: number;
  height: number;
  /** The page had dimmed some of it, as results that no longer fit the input. */
  isOld: boolean;
}

let fontFaces: Promise<string[]> | undefined;

async function embed({ family, url, unicodeRange }: (typeof FONTS)[number]): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(await (await fetch(url)).blob());
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return `@font-face{font-family:"${family}";font-weight:100 900;unicode-range:${unicodeRange};src:url(${reader.result})}`;
}

function withMargin({ x, y, width, height }: Box): Box {
  const [left, top] = [Math.floor(x) - MARGIN, Math.floor(y) - MARGIN];
  const [right, bottom] = [Math.ceil(x + width) + MARGIN, Math.ceil(y + height) + MARGIN];
  return { x: left, y: top, width: right - left, height: bottom - top };
}

interface Framing {
  /** The height that the elements do not use is left out. */
  isTrimmed: boolean;
  /** The views that are to show all that they hold. */
  unrolled: HTMLElement[];
}

/** The elements as they are laid out now, on the background of `root`. */
export async function snapshot(
  elements: HTMLElement[],
  root: HTMLElement,
  { isTrimmed, unrolled }: Framing,
): Promise<Picture> {
  const style = getComputedStyle(root);
  const svg = add(document.createElement("div"), "svg");
  const backdrop = add(svg, "g");
  function paint(parent: Element, squeeze?: Squeeze): Box[] {
    const painter = new Painter(style.backgroundColor, squeeze);
    for (const element of elements) painter.element(element, parent);
    return painter.marks;
  }
  const relax = pose(elements, root, unrolled);
  let frames: Box[];
  let marks: Box[];
  try {
    frames = elements.map((element) => element.getBoundingClientRect());
    // A first painting, which is thrown away, finds the empty bands.
    marks = paint(svg, isTrimmed ? squeezeBetween(paint(document.createElement("div"))) : undefined);
  } finally {
    relax();
  }

  const box = withMargin(boundsOf(frames));
  if (isTrimmed && marks.length > 0) {
    const { y, height } = withMargin(boundsOf(marks));
    Object.assign(box, { y, height });
  }
  const isOld = elements.some((element) => element.closest(".stale") ?? element.querySelector(".stale"));
  if (isOld) {
    add(svg, "text", { ...fontOf(style), x: box.x + MARGIN, y: box.y - 6, fill: OLD.color }, OLD.words);
    Object.assign(box, {
      y: box.y - OLD.height,
      height: box.height + OLD.height,
      width: Math.max(box.width, OLD.width),
    });
  }
  const { x, y, width, height } = box;
  for (const [name, value] of Object.entries({ width, height, viewBox: `${x} ${y} ${width} ${height}` }))
    svg.setAttribute(name, String(value));
  add(backdrop, "rect", { ...box, fill: style.backgroundColor });
  fontFaces ??= Promise.all(FONTS.map(embed));
  add(svg, "style", {}, (await fontFaces).join("\n"));
  // XML has no way to write a control character.
  return {
    svg: new XMLSerializer().serializeToString(svg).replace(/[^\P{Cc}\n\t]/gu, " "),
    width,
    height,
    isOld,
  };
}

/** The picture, centred on a canvas of `size` at `scale` pixels to the unit. */
export async function rasterize(
  picture: Picture,
  scale: number,
  size: Pick<Picture, "width" | "height"> = picture,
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
