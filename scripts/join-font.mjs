// Common fonts lack the join symbols, so we draw them: each glyph is a list of straight strokes.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import opentype from "opentype.js";
import { root } from "./shell.mjs";

const [BOTTOM, TOP, WIDTH, WING, MARGIN, PEN] = [50, 570, 640, 200, 110, 38];
const MIDDLE = (BOTTOM + TOP) / 2;

const cross = [
  [0, BOTTOM, WIDTH, TOP],
  [0, TOP, WIDTH, BOTTOM],
];
const bar = (x) => [[x, BOTTOM, x, TOP]];
const wings = (x) => [BOTTOM, TOP].map((y) => [x, y, x + WING, y]);
const bowtie = [...cross, ...bar(0), ...bar(WIDTH)];

const GLYPHS = {
  "⋈": bowtie,
  "⨝": bowtie,
  "⋉": [...cross, ...bar(0)],
  "⋊": [...cross, ...bar(WIDTH)],
  "⟕": [...bowtie, ...wings(-WING)],
  "⟖": [...bowtie, ...wings(WIDTH)],
  "⟗": [...bowtie, ...wings(-WING), ...wings(WIDTH)],
  "▷": [...bar(0), [0, BOTTOM, 500, MIDDLE], [0, TOP, 500, MIDDLE]],
};

function glyph([character, strokes]) {
  const xs = strokes.flatMap(([x0, , x1]) => [x0, x1]);
  const shift = MARGIN - Math.min(...xs);
  const path = new opentype.Path();
  for (const [x0, y0, x1, y1] of strokes) {
    const heading = Math.atan2(y1 - y0, x1 - x0);
    // A stroke is two half circles, joined.
    const outline = [
      [x1, y1, -0.5],
      [x0, y0, 0.5],
    ].flatMap(([x, y, start]) =>
      [0, 0.25, 0.5, 0.75, 1].map((turn) => {
        const angle = heading + (start + turn) * Math.PI;
        return [Math.round(x + shift + PEN * Math.cos(angle)), Math.round(y + PEN * Math.sin(angle))];
      }),
    );
    path.moveTo(...outline[0]);
    for (const point of outline.slice(1)) path.lineTo(...point);
    path.close();
  }
  const unicode = character.codePointAt(0);
  const advanceWidth = Math.max(...xs) + shift + MARGIN;
  return new opentype.Glyph({
    name: `uni${unicode.toString(16).toUpperCase()}`,
    unicode,
    advanceWidth,
    path,
  });
}

export function writeJoinFont() {
  const missing = new opentype.Glyph({ name: ".notdef", advanceWidth: 600, path: new opentype.Path() });
  const font = new opentype.Font({
    familyName: "Planscope Joins",
    styleName: "Regular",
    unitsPerEm: 1000,
    ascender: 969,
    descender: -241,
    glyphs: [missing, ...Object.entries(GLYPHS).map(glyph)],
  });
  mkdirSync(join(root, "web/generated"), { recursive: true });
  writeFileSync(join(root, "web/generated/joins.otf"), Buffer.from(font.toArrayBuffer()));
}
