import { legibilityFaults } from "./legibility.mjs";
import { expect, test } from "./page.mjs";

const LONG = "a line that is much too long for its box";
const NARROW = "width: 80px; white-space: nowrap";
const svg = (inside, style = "") =>
  `<svg width="200" height="40" style="display: block; ${style}">${inside}</svg>`;

/** Markup, and the kinds of fault that it has. */
const PLANTED = [
  ['<p style="font-size: 11px">tiny</p>', ["small"]],
  ['<p style="scale: 0.7">shrunk</p>', ["small"]],
  ['<div style="transform: scale(0.5)"><p>shrunk</p></div>', ["small"]],
  [svg('<g transform="scale(0.7)"><text y="20">shrunk</text></g>'), ["small"]],
  [svg('<g transform="scale(2)"><text y="15" font-size="6">grown</text></g>'), []],
  ['<input style="font-size: 10px" value="tiny">', ["small"]],
  [`<p style="${NARROW}; overflow: hidden; text-overflow: ellipsis">${LONG}</p>`, ["cut"]],
  [svg('<text y="20">short…</text>'), ["cut"]],
  [`<p style="${NARROW}; overflow: hidden">${LONG}</p>`, ["cut"]],
  [`<p style="width: 80px; height: 30px; overflow: hidden">${LONG}</p>`, ["cut"]],
  [`<select style="width: 80px"><option>${LONG}</option></select>`, ["cut"]],
  [`<p style="${NARROW}; overflow: auto">${LONG}</p>`, []],
  [`<div style="overflow: auto"><p style="margin-left: -20px">before the start</p></div>`, ["cut"]],
  [
    `<div style="width: 40px; overflow: hidden"><p style="${NARROW}; overflow: auto">${LONG}</p></div>`,
    ["cut"],
  ],
  [svg('<text x="180" y="20">over the edge</text>'), ["cut"]],
  [svg('<text x="180" y="20">panned to</text>', "cursor: grab"), []],
  [svg('<text y="20">one label</text><text x="30" y="24">another</text>'), ["overlap"]],
  [`<div style="display: flex"><p style="${NARROW}">${LONG}</p><p>next column</p></div>`, ["overlap"]],
  ['<p style="width: 80px; line-height: 1">close <b>lines</b> that <i>only</i> touch</p>', []],
  [`<p style="width: 80px; height: 20px; margin: 0; overflow: auto">${LONG}</p><p>under a scroller</p>`, []],
  ['<p>covered</p><p style="position: fixed; top: 0; background: white">by a menu</p>', []],
  ['<p>seen through</p><p style="position: fixed; top: 0">a clear layer</p>', ["overlap"]],
  ['<p style="font-size: 8px; opacity: 0">hidden</p><p hidden>hidden…</p>', []],
];

test("the check finds each kind of fault in a shadow root, and passes what can be read", async ({ page }) => {
  await page.setContent('<!doctype html><body style="margin: 0; font: 14px sans-serif"><div></div>');
  for (const [markup, kinds] of PLANTED) {
    await page
      .locator("body > div")
      .first()
      .evaluate((host, html) => {
        (host.shadowRoot ?? host.attachShadow({ mode: "open" })).innerHTML = html;
      }, markup);
    expect
      .soft(
        (await legibilityFaults(page)).map(({ kind }) => kind),
        markup,
      )
      .toEqual(kinds);
  }
});
