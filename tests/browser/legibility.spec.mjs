import { load } from "planscope";
import { needsShared } from "../support/shared.mjs";
import { describeFault, legibilityFaults } from "./legibility.mjs";
import { expect, jobScenario, open, settled, test, tpcdsScenario, view } from "./page.mjs";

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

const SHOP = {
  version: 1,
  dataset: "shop",
  query: `SELECT count(*) FROM users, orders, items
WHERE users.id = user_id AND orders.id = order_id AND city = 7 AND age = 30 AND sku = 42`,
};
const SCENARIOS = {
  "3 tables": () => SHOP,
  "JOB 29a": () => jobScenario("29a"),
  "TPC-DS Q64": () => tpcdsScenario(64),
};
const SIZES = [
  { width: 1280, height: 720 },
  { width: 1440, height: 900 },
];

/** Brings the `turn`th tab of each slot to the front, and says whether any slot had so many. */
const showTabs = (page, turn) =>
  page.locator(".planscope").evaluate((root, turn) => {
    const rows = [...root.querySelectorAll(".card-tabs")];
    const tabs = rows.flatMap((row) => row.querySelectorAll("button[aria-pressed]")[turn] ?? []);
    for (const tab of tabs) tab.click();
    return tabs.length > 0;
  }, turn);

const shownViews = (page) =>
  page.locator("[data-view]").evaluateAll((views) => views.map(({ dataset }) => dataset.view));

/** Views behind a tab, one of each kind of slot. To have met them shows that the tabs were turned. */
const BEHIND_TABS = ["rules", "pass-work", "why", "counts", "transfer", "schema"];

test.describe("no text is small, cut or overlapping", () => {
  test.use({ reducedMotion: "reduce" });

  for (const [name, makeScenario] of Object.entries(SCENARIOS)) {
    test(`in any stage of ${name}`, async ({ page }) => {
      test.skip(name !== "3 tables" && !!needsShared.skip, "../shared is absent");
      const scenario = makeScenario();
      const { stages } = (await load()).optimize(scenario).outline();
      // A fault that many states share is listed once, with the first of them.
      const faults = new Map();
      const seen = new Set();
      async function check(state) {
        await settled(page);
        for (const id of await shownViews(page)) seen.add(id);
        for (const fault of (await legibilityFaults(page)).map(describeFault))
          if (!faults.has(fault)) faults.set(fault, `${fault} (${state}, ${page.viewportSize().width} px)`);
      }

      for (const size of SIZES) {
        await page.setViewportSize(size);
        for (const { id, first, last, result } of stages) {
          const middle = Math.floor((first + last) / 2);
          for (const step of new Set([first, result, middle])) {
            await open(page, scenario, `step=${step}`);
            await check(`${id}, step=${step}`);
          }
          for (let turn = 1; await showTabs(page, turn); turn++) await check(`${id}, tab ${turn + 1}`);
        }
        // The forms that a reader can ask for, whether or not they fit.
        await open(page, scenario, "step=finish");
        for (const id of ["plan", "changes"]) {
          await view(page, id).getByRole("button", { name: "Tree", exact: true }).first().click();
          await check(`${id} as a tree`);
        }
        const inputs = page.getByRole("group", { name: "Inputs" }).getByRole("button");
        await open(page, scenario, "step=search&pane=closed");
        for (const input of await inputs.all()) {
          await input.click();
          await check(`the pane's ${await input.textContent()}`);
        }
      }
      expect([...faults.values()]).toEqual([]);
      expect([...seen]).toEqual(expect.arrayContaining(BEHIND_TABS));
    });
  }
});
