import AxeBuilder from "@axe-core/playwright";
import { chooseExperiment, expect, goToPlace, open, openInput, settled, test, view } from "./page.mjs";

test.beforeEach(({ page }) =>
  page.addInitScript(() => {
    for (const [method, change] of Object.entries({ addEventListener: 1, removeEventListener: -1 })) {
      const own = Element.prototype[method];
      Element.prototype[method] = function (type, ...rest) {
        if (type === "click" || type === "pointerdown")
          this.pointerListeners = (this.pointerListeners ?? 0) + change;
        own.call(this, type, ...rest);
      };
    }
  }),
);

/** What answers to a click or a drag, though neither it nor a control inside it takes the focus. */
function pointerOnly(root) {
  const takesFocus = (element) => element.tabIndex >= 0;
  // A drawing is panned from the buttons beside it.
  // A caption is one stop that explains all its terms, and a row of keys is one stop with arrow keys.
  const scopeOf = (element) =>
    element.matches(".viewport > svg")
      ? element.parentElement
      : (element.closest(".caption, .bloom-keys") ?? element);
  const stranded = (scope) => ![scope, ...scope.querySelectorAll("*")].some(takesFocus);
  const pressed = [...root.querySelectorAll("*")].filter((element) => element.pointerListeners > 0);
  return pressed
    .map(scopeOf)
    .filter(stranded)
    .map((element) => element.outerHTML.slice(0, 160));
}

async function audit(page, state, part) {
  await settled(page);
  const { violations } = await new AxeBuilder({ page })
    .include(part ? { fromShadowDom: ["#planscope", part] } : "html")
    .setLegacyMode()
    .analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes
      .slice(0, 3)
      .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 160)} ${failureSummary.slice(0, 260)}`),
  );
  expect.soft(found, state).toEqual([]);
  expect.soft(await page.locator(".planscope").evaluate(pointerOnly), `${state}, by keyboard`).toEqual([]);
}

for (const colorScheme of ["light", "dark"]) {
  test.describe(`in the ${colorScheme} theme`, () => {
    test.use({ colorScheme, reducedMotion: "reduce" });

    test("axe passes every stage, every tab and every input", async ({ page }) => {
      test.slow();
      await open(page, undefined, "example=shop");
      const seen = new Set();
      for (const stage of await page.locator(".track-stages button").all()) {
        await stage.click();
        await audit(page, await stage.textContent());
        const tabs = page
          .getByRole("group", { name: "Views", exact: true })
          .getByRole("button", { pressed: false });
        for (const name of await tabs.allTextContents()) {
          if (seen.has(name)) continue;
          seen.add(name);
          await tabs.filter({ hasText: name }).first().click();
          await audit(page, name, ".main");
        }
      }
      for (const name of ["Statistics", "Schema", "Settings"]) {
        await openInput(page, name);
        await audit(page, name, ".pane");
      }
    });

    test("axe passes the first screen, its tour and every place", async ({ page }) => {
      await open(page);
      await audit(page, "the first screen");
      await page.getByRole("button", { name: "Watch it decide" }).click();
      await audit(page, "the tour");
      for (const place of ["What if", "Diagnose", "Learn"]) {
        await goToPlace(page, place);
        await audit(page, place);
      }
    });

    test("axe passes every experiment", async ({ page }) => {
      test.slow();
      await open(page, undefined, "example=shop&place=what-if&pane=closed");
      const tabs = page.locator(".slot-main .card-tabs");
      await tabs.getByRole("button", { name: "More" }).click();
      const inMenu = await page
        .getByRole("menuitemradio")
        .evaluateAll((items) => items.map((item) => item.firstChild.firstChild.textContent));
      await page.keyboard.press("Escape");
      for (const title of [...(await tabs.locator("[aria-pressed=false]").allTextContents()), ...inMenu]) {
        await chooseExperiment(page, title);
        await audit(page, title, ".slot-main");
      }
    });

    test("axe passes a lesson, the exercises' answers and a talk", async ({ page }) => {
      await open(page, undefined, "lesson=estimates-or-search&part=2");
      await page.locator(".choices button").last().click();
      await expect(page.locator(".choices .role-kept")).toBeVisible();
      await audit(page, "a lesson");
      await open(page, undefined, "tool=exercises");
      const reveal = page.getByRole("button", { name: "Worked answer", expanded: false });
      while (await reveal.count()) await reveal.first().click();
      await audit(page, "worked answers", ".main");
      await open(page, undefined, "example=shop&tool=present");
      await page.getByRole("button", { name: "Bookmark this moment" }).click();
      await audit(page, "a bookmark", "dialog[open]");
      await page.getByRole("button", { name: "Start" }).click();
      await audit(page, "a talk");
    });

    test("axe passes every dialog", async ({ page }) => {
      test.slow();
      await page.setViewportSize({ width: 990, height: 800 });
      await open(page, undefined, "example=shop");
      const menu = page.getByRole("button", { name: "Menu", exact: true });
      await menu.click();
      await audit(page, "the menu");
      const count = await page.getByRole("menuitem").count();
      await page.keyboard.press("Escape");
      for (let index = 0; index < count; index++) {
        await menu.click();
        const item = page.getByRole("menuitem").nth(index);
        const name = await item.textContent();
        await (name === "Switch theme" ? page.keyboard.press("Escape") : item.click());
        await settled(page);
        if ((await page.getByRole("dialog").count()) === 0) continue;
        await audit(page, name, "dialog[open]");
        await page.getByRole("dialog").getByRole("button", { name: "Close", exact: true }).click();
      }
    });
  });
}

test("the main flow works by keyboard alone, and captions are announced", async ({ page }) => {
  await open(page);
  async function tabTo(target) {
    for (let press = 0; press < 200; press++) {
      await page.keyboard.press("Tab");
      if (await target.evaluate((element) => element.matches(":focus"))) return;
    }
    throw new Error("Tab never reached it");
  }
  await tabTo(page.getByRole("slider"));
  await page.keyboard.press("End");
  await tabTo(page.getByRole("button", { name: "Explore" }));
  await page.keyboard.press("Enter");
  await expect(view(page, "best")).toContainText("cost 101");

  await tabTo(view(page, "graph").getByRole("button", { name: "items" }));
  await page.keyboard.press("Enter");
  // Three nodes of the whole plan have 100 rows, until all but that of items have gone.
  const explain = view(page, "best").getByRole("button", { name: "Explain 100 rows" });
  await expect(explain).toHaveCount(1);
  await tabTo(explain);
  await page.keyboard.press("Enter");
  await expect(view(page, "why")).toContainText("200,000");

  await tabTo(page.getByRole("button", { name: "Share" }));
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("button", { name: "Share" })).toBeFocused();
  await expect(view(page, "caption").locator("[aria-live=polite]")).not.toBeEmpty();
});

test("a drawing is panned, a tree built and a cell opened by keyboard", async ({ page }) => {
  await open(page, undefined, "example=shop&step=bind");
  const zoomIn = view(page, "plan").getByRole("button", { name: "Zoom in" });
  const scrolled = () =>
    view(page, "plan")
      .locator(".viewport-scroller")
      .evaluate((box) => box.scrollTop);
  await zoomIn.press("Enter");
  await expect.poll(scrolled).toBeGreaterThan(0);
  const before = await scrolled();
  await zoomIn.press("Shift+ArrowUp");
  await expect.poll(scrolled).toBeLessThan(before);

  await open(page, undefined, "example=shop&tool=why-not");
  for (const piece of ["users", "orders", /users.*orders/, "items"])
    await page.locator(".tree-piece").filter({ hasText: piece }).press("Enter");
  await expect(view(page, "why-not")).toContainText("It costs 251");

  await open(page, undefined, "example=shop&tool=diagram");
  await page.locator(".diagram-cells").press("ArrowUp");
  await page.keyboard.press("Enter");
  await expect(view(page, "statistics")).toContainText("2 edits");
});
