import { needsShared, readShared } from "../support/shared.mjs";
import { caption, editor, expect, open, test, view } from "./page.mjs";

const timeline = (page) => page.getByRole("slider", { name: "Step", exact: true });
const stepOf = async (page) => Number(await timeline(page).getAttribute("aria-valuenow"));

test("the shared scenarios show their listed costs", async ({ page }) => {
  test.skip(Boolean(needsShared.skip), needsShared.skip || "");
  for (const [file, kept] of [
    ["worked-example", "50"],
    ["correlation-flip", "100.5002"],
  ]) {
    await open(page, JSON.parse(readShared(`scenarios/${file}.json`)));
    await expect(view(page, "memo").locator("tbody tr").last().locator(".memo-cost .num")).toHaveAttribute(
      "title",
      kept,
    );
  }
});

test("the keys walk the steps, forward and back, and each has its own sentence", async ({ page }) => {
  await open(page, undefined, "example=shop");
  await page.keyboard.press("End");
  const last = await stepOf(page);
  await page.keyboard.press("Home");
  const stages = new Set();
  const sentences = [];
  for (let step = 0, before = -1; step > before; [before, step] = [step, await stepOf(page)]) {
    await expect(caption(page)).toHaveAttribute("data-step", String(step));
    sentences.push(await caption(page).textContent());
    stages.add(await page.locator(".timeline [aria-current]").textContent());
    await page.keyboard.press(step % 2 ? "ArrowRight" : "PageDown");
  }
  expect(await stepOf(page)).toBe(last);
  expect([...stages]).toEqual(["Bind", "Rewrite", "Fork", "Search", "Finish", "Run"]);
  expect(sentences.filter((sentence, step) => sentence === sentences[step - 1])).toEqual([]);
  await page.keyboard.press("ArrowLeft");
  await expect(caption(page)).toHaveText(sentences.at(-2));
  await page.keyboard.press("Home");
  await page.keyboard.press("Shift+ArrowRight");
  await expect(page.locator(".timeline [aria-current]")).toHaveText("Rewrite");
  const paused = await stepOf(page);
  await page.keyboard.press("Space");
  await expect.poll(() => stepOf(page)).toBeGreaterThan(paused);
});

test("broken SQL is underlined, the last plan stays, and completion mends it", async ({ page }) => {
  await open(page, undefined, "example=shop");
  await editor(page).click();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(" AND items.order_");
  await expect(page.locator(".sql-error")).toContainText("order_");
  await expect(view(page, "query").getByRole("alert")).toContainText("order_id");
  await expect(view(page, "best").locator(".tree-node")).toHaveCount(5);

  await view(page, "query")
    .getByRole("option", { name: /order_id/ })
    .click();
  await page.keyboard.type(" > 5");
  await expect(page.locator(".sql-error")).toHaveCount(0);
  await expect(view(page, "best")).toContainText("order_id > 5");
});

test("hovering a table lights it in the SQL and in every view", async ({ page }) => {
  await open(page, undefined, "example=shop");
  await view(page, "graph").getByRole("button", { name: "items" }).hover();
  await expect(view(page, "query").locator(".lit")).toHaveText("items");
  await expect(view(page, "best").locator(".lit")).toContainText("items");
  await expect(view(page, "memo").locator("tr.lit").getByRole("img")).toHaveAccessibleName("items");
});

test("a statistic can be typed, and undone", async ({ page }) => {
  await open(page, undefined, "example=shop&pane=statistics");
  const rows = view(page, "statistics").getByRole("spinbutton").first();
  await rows.press("Enter");
  await page.keyboard.type("20k");
  await page.keyboard.press("Enter");
  // 20,000 users, of whom the correlated filters keep 0.005002.
  await expect(view(page, "memo").locator("tbody tr").first().locator(".num").first()).toHaveAttribute(
    "title",
    "100.04",
  );
  await page.keyboard.press("Control+z");
  await expect(view(page, "memo").locator("tbody tr").first().locator(".num").first()).toHaveAttribute(
    "title",
    "50.02",
  );
});
