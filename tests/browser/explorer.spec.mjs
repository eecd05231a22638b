import { needsShared, readShared } from "../support/shared.mjs";
import { caption, editor, expect, open, settled, test, view } from "./page.mjs";

const timeline = (page) => page.getByRole("slider", { name: "Step", exact: true });
const stepOf = async (page) => Number(await timeline(page).getAttribute("aria-valuenow"));

/** The join that is made first, as the tree is drawn. */
async function firstJoin(page) {
  await settled(page);
  const titles = await view(page, "best").locator(".tree-node text.title").allTextContents();
  const [, lower] = titles.filter((title) => title.includes("⋈"));
  return lower.includes("user_id") ? "users, orders" : "orders, items";
}

test("dragging the correlation flips the join order at 9/49", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(page);
  const slider = view(page, "correlation").getByRole("slider");
  const box = await slider.boundingBox();
  const [min, max] = await slider.evaluate((input) => [Number(input.min), Number(input.max)]);
  const moveTo = (rho) =>
    page.mouse.move(box.x + 11 + ((rho - min) / (max - min)) * (box.width - 22), box.y + box.height / 2);

  await moveTo(0.49);
  await page.mouse.down();
  const seen = [];
  for (const rho of [0.4, 0.3, 0.22, 0.2, 0.19, 0.175, 0.16, 0.1, 0]) {
    await moveTo(rho);
    const order = await firstJoin(page);
    seen.push({ rho: Number(await slider.inputValue()), order });
  }
  await page.mouse.up();

  for (const { rho, order } of seen)
    expect(order, `at ${rho}`).toBe(rho < 9 / 49 ? "users, orders" : "orders, items");
  const flip = seen.findIndex(({ order }) => order === "users, orders");
  expect(seen[flip - 1].rho).toBeLessThan(0.2);
  expect(seen[flip].rho).toBeGreaterThan(0.165);
  await expect(view(page, "correlation")).toContainText("0.18");
});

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
  await open(page);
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
  await open(page);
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
