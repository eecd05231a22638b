// The first minute: the first screen, and its four ways on.

import { caption, editor, expect, open, settled, test, view } from "./page.mjs";

/** Everything that Tab reaches or a click works. */
const CONTROLS =
  "a[href], button, input, select, textarea, summary, [contenteditable=true], [tabindex]:not([tabindex='-1'])";

const button = (page, name) => page.getByRole("button", { name });
const viewsInSight = (page) =>
  page.locator(".main .view").evaluateAll((all) => all.map(({ dataset }) => dataset.view));

test("the first screen has at most 16 controls, before and after a drag", async ({ page }) => {
  await open(page);
  await expect(editor(page)).toBeVisible();
  const controls = page.locator(".app").locator(CONTROLS).filter({ visible: true });
  expect(await controls.count()).toBeLessThanOrEqual(16);
  await page.getByRole("slider").fill("0.9");
  await expect(button(page, "Undo")).toBeEnabled();
  expect(await controls.count()).toBeLessThanOrEqual(16);
});

test("it starts before the flip, and one drag flips the plan at 9/49", async ({ page }) => {
  await open(page);
  const slider = page.getByRole("slider");
  const chosen = page.locator(".two-plans .chosen");
  const { x, y, width, height } = await slider.boundingBox();
  const moveTo = (share) => page.mouse.move(x + 11 + share * (width - 22), y + height / 2);

  await expect(chosen).toContainText("Start with users");
  await moveTo(Number(await slider.inputValue()));
  await page.mouse.down();
  // users ⋈ orders has 10 + 490ρ rows, and orders ⋈ items has 100.
  for (const share of [0.1, 0.16, 0.175, 0.19, 0.2, 0.5]) {
    await moveTo(share);
    await settled(page);
    const rho = Number(await slider.inputValue());
    expect(rho).toBeCloseTo(share, 1);
    await expect(chosen, `at ${rho}`).toContainText(rho < 9 / 49 ? "Start with users" : "Start with items");
    await expect(view(page, "start")).toContainText(`${Number((10 + 490 * rho).toPrecision(3))} rows`);
  }
  await page.mouse.up();
  await expect(view(page, "start")).toContainText("flips at 0.18");
});

test("the tour brings in the plan, the graph and the memo one at a time, and outlasts a reload", async ({
  page,
}) => {
  await open(page);
  await button(page, "Watch it decide").click();
  const tour = page.getByRole("region", { name: "Tour" });
  for (const [title, views] of [
    ["The plan", ["plan"]],
    ["The graph", ["plan", "graph"]],
    ["The memo", ["graph", "memo"]],
  ]) {
    await expect(tour.getByRole("heading", { name: title })).toBeVisible();
    expect(await viewsInSight(page)).toEqual(views);
    await page.reload();
    await tour.getByRole("button", { name: "Next" }).click();
  }
  await expect(caption(page)).toContainText("the plan is users ⋈ orders ⋈ items");
  await expect(view(page, "best")).toContainText("Chosen for all tables");
  await expect(view(page, "memo").getByRole("columnheader", { name: "best plan" })).toBeVisible();
  await tour.getByRole("button", { name: "Explore" }).click();
  await expect(tour).toHaveCount(0);
  await expect(view(page, "query")).toBeVisible();
});

test("one's own query can start from nothing or from a dataset, and the name leads back", async ({
  page,
}) => {
  await open(page);
  await button(page, "Try your own query").click();
  await page.getByRole("menuitem", { name: "A blank scenario" }).click();
  // The first screen has an editor too, until the blank scenario has opened.
  await expect(editor(view(page, "query"))).toBeFocused();
  await editor(page).fill("CREATE TABLE users (id INT); CREATE TABLE posts (author INT);");
  await editor(page).press("Control+End");
  await page.keyboard.insertText(" SELECT * FROM users JOIN posts ON id = author");
  await expect(view(page, "graph").locator(".graph-node")).toHaveCount(2);

  await button(page, "Planscope").click();
  await button(page, "Try your own query").click();
  await page.getByRole("menuitem", { name: "TPC-H" }).click();
  await expect(editor(page)).toContainText("lineitem");
});

test("the other ways on lead to the lessons and to a field for a plan", async ({ page }) => {
  await open(page);
  await button(page, "Take the lessons").click();
  await expect(view(page, "lessons")).toBeVisible();
  await page.goBack();
  await button(page, "Paste a slow plan").click();
  await expect(view(page, "real-plan").getByRole("textbox")).toBeVisible();
});

test("the tour of a query with no join says so, and offers one that has some", async ({ page }) => {
  await open(page);
  await editor(page).fill("SELECT * FROM users");
  await settled(page);
  await button(page, "Watch it decide").click();
  const tour = page.getByRole("region", { name: "Tour" });
  await expect(tour).toContainText("This query joins no tables");
  await expect(tour).toContainText("1 of 1");
  await button(tour, "an example with joins").click();
  await expect(tour).toContainText("1 of 4");
  await expect(view(page, "plan")).toContainText("items");
});

test("the tour of a query that fails is the same after a reload, and offers one that works", async ({
  page,
}) => {
  await open(page);
  await editor(page).fill("SELECT * FROM nation");
  await settled(page);
  await button(page, "Watch it decide").click();
  const tour = page.getByRole("region", { name: "Tour" });
  await expect(tour).toContainText("1 of 4");
  await page.reload();
  await settled(page);
  await expect(tour).toContainText("1 of 4");
  await button(tour, "an example with joins").click();
  await expect(view(page, "plan")).toContainText("items");
});

test("a reload keeps the first change, though the browser has lost the address and its state", async ({
  page,
}) => {
  await open(page);
  await page.evaluate(() => {
    history.replaceState(null, "");
    history.pushState = history.replaceState = () => {};
  });
  await button(page, "Watch it decide").click();
  await expect(page.getByRole("region", { name: "Tour" })).toBeVisible();
  await page.reload();
  await expect(page.getByRole("region", { name: "Tour" })).toContainText("1 of 4");
});

test("Tab passes no picture on its way to the slider, and Enter alone takes the tour", async ({ page }) => {
  await open(page);
  await editor(page).focus();
  await page.keyboard.press("Tab");
  await expect(page.getByRole("slider")).toBeFocused();

  await button(page, "Watch it decide").press("Enter");
  for (const name of ["Next", "Next", "Next", "Explore"]) {
    await expect(button(page.locator(".guide"), name)).toBeFocused();
    await page.keyboard.press("Enter");
    await settled(page);
  }
  await expect(page.locator(".main")).toBeFocused();
});

test("on a phone, each page of the tour has the whole of its subject in sight", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await open(page);
  await button(page, "Watch it decide").click();
  for (const [subject, count] of [
    [view(page, "graph").locator(".graph-node"), 3],
    [view(page, "memo").locator(".memo-row"), 4],
    [view(page, "memo").locator(".memo-row"), 6],
  ]) {
    await button(page, "Next").click();
    await expect(subject).toHaveCount(count);
    for (const part of await subject.all()) await expect(part).toBeInViewport({ ratio: 0.95 });
  }
});
