// The page's state is one document: undo, Back, reload and links all restore it, and the keys are the page's.

import { deflateRawSync } from "node:zlib";
import { caption, chooseScenario, expect, goToPlace, open, openInput, settled, test, view } from "./page.mjs";
import { screenOf } from "./screen.mjs";

const slider = (page) => page.locator("input[type=range]");
const step = async (page) => Number(await caption(page).getAttribute("data-step"));
const undo = (page) => page.getByRole("button", { name: "Undo", exact: true });

/** From the thumb's start through `shares` of the track, resting `pause` ms at each. */
async function dragThrough(page, shares, pause = 0) {
  const { x, y, width, height } = await slider(page).boundingBox();
  await page.mouse.move(x + width * shares[0], y + height / 2);
  await page.mouse.down();
  for (const share of shares) {
    await page.mouse.move(x + width * share, y + height / 2, { steps: 3 });
    await page.waitForTimeout(pause);
  }
  await page.mouse.up();
  await settled(page);
  return slider(page).inputValue();
}

test("one drag is one undo step and one Back entry, however long it rests", async ({ page }) => {
  await open(page);
  const [start, entries] = [await slider(page).inputValue(), await page.evaluate(() => history.length)];
  const first = await dragThrough(page, [0.1, 0.4, 0.7], 900);
  const second = await dragThrough(page, [0.7, 0.9]);
  expect(new Set([start, first, second]).size).toBe(3);
  expect(await page.evaluate(() => history.length)).toBe(entries + 2);

  await page.goBack();
  await expect(slider(page)).toHaveValue(first);
  await page.goBack();
  await expect(slider(page)).toHaveValue(start);

  await dragThrough(page, [0.1, 0.4, 0.7], 900);
  await page.keyboard.press("Control+z");
  await expect(slider(page)).toHaveValue(start);
});

test("after a drag, PageDown steps and Space plays, and the slider stays", async ({ page }) => {
  await open(page, undefined, "example=shop&step=search.1&views=caption,correlation,timeline");
  const [value, first] = [await dragThrough(page, [0.5, 0.8]), await step(page)];
  await page.keyboard.press("PageDown");
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => step(page)).toBe(first + 2);
  await page.keyboard.press("Space");
  await expect.poll(() => step(page)).toBe(first + 3);
  await expect(slider(page)).toHaveValue(value);

  // What if has no timeline, so the step is shown in Explore.
  await open(page, undefined, "example=shop&step=search.1&place=what-if");
  const moved = await dragThrough(page, [0.5, 0.3]);
  await page.keyboard.press("PageDown");
  await expect(caption(page)).toHaveAttribute("data-step", String(first + 1));
  await goToPlace(page, "What if");
  await expect(slider(page)).toHaveValue(moved);
});

test("a slider that was reached by keyboard has the arrows, and never the clicker", async ({ page }) => {
  await open(page, undefined, "example=shop&step=search.1&views=caption,correlation,timeline");
  const [value, first] = [Number(await slider(page).inputValue()), await step(page)];
  await slider(page).press("ArrowRight");
  await expect.poll(async () => Number(await slider(page).inputValue())).toBeGreaterThan(value);
  await page.keyboard.press("PageDown");
  await expect.poll(() => step(page)).toBe(first + 1);
});

test("a walk along the timeline is one undo step, and no Back entry", async ({ page }) => {
  await open(page, undefined, "example=shop&step=search.1");
  const [first, entries] = [await step(page), await page.evaluate(() => history.length)];
  for (const pause of [900, 0, 0]) {
    await page.keyboard.press("ArrowRight");
    await page.waitForTimeout(pause);
  }
  await expect.poll(() => step(page)).toBe(first + 3);
  expect(await page.evaluate(() => history.length)).toBe(entries);
  await undo(page).click();
  await expect.poll(() => step(page)).toBe(first);
  await expect(undo(page)).toBeDisabled();
});

test("a selection, the tabs and the pane come back after a reload and in a link, and so does Undo", async ({
  page,
  context,
}) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(page, undefined, "example=shop");
  await openInput(page, "Schema");
  await page.getByRole("button", { name: "Why", exact: true }).click();
  await view(page, "graph").getByRole("button", { name: "items" }).click();
  await expect(view(page, "why")).toContainText("200,000");
  await page.mouse.move(0, 0);
  await settled(page);
  const screen = await screenOf(page);

  await page.reload();
  await settled(page);
  expect(await screenOf(page)).toEqual(screen);

  await expect(page).toHaveURL(/pane=schema&d=/);
  const other = await context.newPage();
  await other.goto(page.url());
  await settled(other);
  await expect.poll(() => screenOf(other)).toEqual(screen);

  for (let steps = 0; steps < 3; steps++) await undo(page).click();
  await expect(view(page, "query")).toBeVisible();
  await expect(undo(page)).toBeDisabled();
});

test("the pane can be resized and closed, and opens by itself only for a small query", async ({ page }) => {
  await open(page, undefined, "example=shop");
  const [edge, pane] = [page.getByRole("separator", { name: "Width of the pane" }), page.locator(".pane")];
  const [{ x, y }, { width, height }] = [await edge.boundingBox(), await pane.boundingBox()];
  expect(height).toBeGreaterThan(700);
  await page.mouse.move(x + 4, y + 200);
  await page.mouse.down();
  await page.mouse.move(x + 124, y + 200);
  await page.mouse.up();
  await page.reload();
  expect((await pane.boundingBox()).width).toBe(width + 120);

  await chooseScenario(page, /^Q8:/);
  await expect(pane).toHaveCount(0);
  await openInput(page, "Query");
  await page.getByRole("button", { name: "Close the pane" }).click();
  await expect(pane).toHaveCount(0);
});

test("a broken query says so wherever the pane is, and offers the way to it", async ({ page }) => {
  await open(page, { version: 1, dataset: "shop", query: "SELECT * FROM user" }, "place=what-if");
  const problem = page.locator(".planning-problem");
  await expect(problem).toContainText("user");
  await problem.getByRole("button", { name: "Open the query" }).click();
  await expect(page.locator(".sql-error")).toHaveText("user");
  await expect(problem).toHaveCount(0);
});

test("a link with a part that cannot be read says which, and an example takes the message away", async ({
  page,
}) => {
  const scenario = { version: 1, dataset: "shop", query: "SELECT 1" };
  const details = (json) => `d=${deflateRawSync(JSON.stringify(json)).toString("base64url")}`;
  for (const [place, message] of [
    [details({ selection: { relations: "users" } }), "selection.relations"],
    [details({ fields: { "tour.stop": 9 } }), "tour.stop"],
    ["place=nowhere", "is not a place"],
  ]) {
    await open(page, scenario, place);
    await expect(page.locator(".notice")).toContainText(message);
  }
  await goToPlace(page, "Explore");
  await expect(page.locator(".notice")).toHaveCount(0);
});

test("a phone has Undo, and nothing runs off its side", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await open(page);
  const start = await slider(page).inputValue();
  await slider(page).fill("0.9");
  await undo(page).click();
  await expect(slider(page)).toHaveValue(start);
  for (const place of ["Explore", "What if", "Diagnose", "Learn"]) {
    await goToPlace(page, place);
    await expect(undo(page)).toBeInViewport({ ratio: 1 });
    const spare = await page.locator(".main").evaluate((main) => main.clientWidth - main.scrollWidth);
    expect(spare, place).toBe(0);
  }
});

test("Esc closes every dialog, wherever the focus is", async ({ page }) => {
  for (const tool of ["share", "present", "open", "help", "picture", "frames", "findings"]) {
    await open(page, undefined, `example=shop&tool=${tool}`);
    await expect(page.getByRole("dialog")).toBeVisible();
    await page.getByRole("dialog").evaluate((dialog) => dialog.getRootNode().activeElement?.blur());
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog"), tool).toHaveCount(0);
  }
});
