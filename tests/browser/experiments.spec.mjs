// Two plans, the sweep, the plan diagram, sensitivity and regret.

import { readFileSync } from "node:fs";
import { costs, shop } from "../support/shop.mjs";
import { load, runOnFiles } from "./files.mjs";
import { legibilityFaults } from "./legibility.mjs";
import { chooseExperiment, editor, expect, open, openInput, saved, settled, test, view } from "./page.mjs";

/** Longer than any pause within which two changes count as one. */
const PAUSE = 1000;

async function type(scope, name, value) {
  await scope.getByRole("spinbutton", { name, exact: true }).press("Enter");
  await scope.getByRole("textbox", { name, exact: true }).fill(value);
  await scope.getByRole("textbox", { name, exact: true }).press("Enter");
  await settled(scope.page());
}

const slider = (page) => page.locator(".flip-slider").getByRole("slider");
const chosen = (page) => page.locator(".contender.chosen h3");
const edits = (page) => page.getByRole("region", { name: "Edits" });
const knows = (page) => page.getByLabel("The optimizer knows about it");
const axis = (page, label) => page.getByRole("button", { name: new RegExp(`^${label}: `) }).first();

async function move(page, number) {
  await axis(page, "Move").click();
  await page.getByRole("menuitemradio", { name: number, exact: true }).click();
  await settled(page);
}

/** Drags the thumb through some shares of the track, and rests at each. */
async function drag(page, shares, rest = 0) {
  const { x, y, width, height } = await page.locator(".flip-slider .slider-track").boundingBox();
  await page.mouse.move(x + shares[0] * width, y + height / 2);
  await page.mouse.down();
  for (const share of shares.slice(1)) {
    await page.mouse.move(x + share * width, y + height / 2, { steps: 4 });
    await page.waitForTimeout(rest);
  }
  await page.mouse.up();
  await settled(page);
}

async function reload(page) {
  await page.reload();
  await settled(page);
}

test("a drag past the mark flips the plan, and the sentence says why", async ({ page }) => {
  await open(page, shop(0.2), "tool=correlation");
  await expect(chosen(page)).toHaveText("Start with users");
  // 8 orders for each of the 5 + 45ρ users equal the 200 items at 4/9.
  await expect(view(page, "correlation")).toContainText("flips at 0.445");
  await drag(page, [0.2, 1]);
  await expect(page.locator(".contender h3")).toHaveText(["Start with users", "Start with items"]);
  await expect(chosen(page)).toHaveText("Start with items");
  await expect(page.locator(".two-plans-why")).toContainText(
    /expects 50 rows.*400 rows.*200 rows.*with items/,
  );
  const { usersFirst, itemsFirst } = costs(1);
  await expect(page.locator(".contender").first()).toContainText(`${usersFirst / itemsFirst}`.slice(0, 3));
});

test("any number can be moved, and its range holds still under a drag and a reload", async ({ page }) => {
  await open(page, shop(), "tool=correlation");
  await move(page, "rows of items");
  const labels = page.locator(".flip-labels");
  // One item in 200 passes, against the 40 orders of 5 users.
  await expect(labels).toHaveText(/^100flips at 8,0[01]0100,000,000$/);
  const before = await labels.textContent();
  await drag(page, [0.45, 0]);
  await expect(chosen(page)).toHaveText("Start with items");
  await expect(labels).toHaveText(before);
  await reload(page);
  await expect(labels).toHaveText(before);
  await type(view(page, "correlation"), "Rows of items", "5b");
  await expect(labels).toContainText("10,000,000,000");
});

test("two plans says when a number is ignored, when nothing flips and when there is no choice", async ({
  page,
}) => {
  await open(page, { ...shop(0.5), profile: "duckdb" }, "tool=correlation");
  const card = view(page, "correlation");
  await expect(card).toContainText("The duckdb estimator ignores this number");
  await card.getByRole("button", { name: /^Use the .* estimator/ }).click();
  await expect(card).toContainText("flips at");

  await open(
    page,
    { ...shop(), query: "SELECT * FROM users, orders WHERE users.id = user_id" },
    "tool=correlation",
  );
  await expect(card).toContainText("The plan never flips");
  await open(page, { ...shop(), query: "SELECT 1" }, "tool=correlation");
  await expect(card).toContainText("Write a query that joins tables");
  await open(page, { ...shop(), query: "SELECT * FROM users" }, "tool=correlation");
  await expect(card).toContainText("joins nothing");
  for (const title of ["Sweep", "Plan diagram", "Sensitivity", "Belief against truth"]) {
    await chooseExperiment(page, title);
    await expect(page.locator(".slot-main"), title).toContainText("no joins to order");
  }
});

test("one drag is one step of Undo and of Back, and leaves the keys to the page", async ({ page }) => {
  await open(page, shop(0.2), "tool=correlation");
  await drag(page, [0.2, 0.5, 0.8], PAUSE);
  await expect(slider(page)).toHaveValue("0.8");
  await page.keyboard.press("Control+z");
  await expect(slider(page)).toHaveValue("0.2");

  await drag(page, [0.2, 0.4, 0.6], PAUSE);
  await drag(page, [0.6, 0.9]);
  await page.goBack();
  await expect(slider(page)).toHaveValue("0.6");
  await page.goBack();
  await expect(slider(page)).toHaveValue("0.2");

  const step = page.getByRole("slider", { name: "Step", exact: true });
  await drag(page, [0.2, 0.7]);
  await page.keyboard.press("PageDown");
  await expect(step).toBeVisible();
  await chooseExperiment(page, "Two plans");
  await expect(slider(page)).toHaveValue("0.7");

  await drag(page, [0.7, 0.3]);
  expect(await page.evaluate(() => getSelection().toString())).toBe("");
  await page.keyboard.press("Space");
  await expect(page.getByRole("button", { name: "Pause" })).toBeVisible();
});

test("the sweep of Q10 stays on its number, and flips where the live plan does", async ({ page }) => {
  await open(page, undefined, "example=tpch-q10&tool=sweep");
  const [sweep, live] = [view(page, "sweep"), view(page, "live-plan").locator(".tree")];
  const NAME = "Selectivity on orders.o_orderdate";
  async function expectFlip(below, above) {
    await expect(sweep).toContainText(`flips at ${above}`);
    await type(sweep, NAME, below);
    await expect(sweep).toContainText("picks A");
    const shape = async () => (await live.textContent()).replace(/[\d,.]/g, "");
    const before = await shape();
    await page.waitForTimeout(PAUSE);
    await type(sweep, NAME, above);
    await expect(sweep).toContainText("picks B");
    expect(await shape()).not.toBe(before);
  }
  await expectFlip("0.0169", "0.017");
  await drag(page, [0.55, 1]);
  await expect(axis(page, "Move")).toContainText("o_orderdate");

  // Without early grouping, it is the order that flips.
  const { scenario } = await page.evaluate(() => history.state.moment);
  const plain = { ...scenario, statistics: undefined, settings: { "passes.eagerAggregation": false } };
  await open(page, plain, "tool=sweep");
  await expectFlip("0.099", "0.102");
});

test("the sweep's range controls and its chart agree", async ({ page }) => {
  await open(page, shop(), "tool=sweep");
  const sweep = view(page, "sweep");
  await move(page, "rows of users");
  await type(sweep, "Rows of users", "5m");
  await expect(sweep.getByRole("spinbutton", { name: "Move: to" })).toHaveText("10,000,000");
  await expect(sweep.locator(".plan-legend")).toContainText("to 10,000,000");
  await type(sweep, "Move: to", "20m");
  await reload(page);
  await expect(sweep.locator(".plan-legend")).toContainText("to 20,000,000");
});

test("an edit of another number moves the flip", async ({ page }) => {
  await open(page, undefined, "example=shop&tool=correlation");
  await openInput(page, "Statistics");
  await type(view(page, "statistics"), "Rows of items", "400000");
  // 200 items against 5 orders for each of 2 + 98ρ users.
  await expect(view(page, "correlation")).toContainText("flips at 0.388");
  await edits(page).getByRole("button", { name: "Reset all" }).click();
  await expect(view(page, "correlation")).toContainText("flips at 0.184");
});

test("an optimizer that is not told of the correlation pays for it, until it is corrected", async ({
  page,
}) => {
  await open(page, undefined, "example=shop&tool=correlation");
  await knows(page).click();
  await expect(chosen(page)).toHaveText("Start with users");
  await knows(page).click();
  await expect(chosen(page)).toHaveText("Start with items");
  await expect(edits(page)).toHaveCount(0);
  await page.keyboard.press("Control+z");
  await expect(knows(page)).not.toBeChecked();

  await page.getByRole("button", { name: "It costs 2.49× the best" }).click();
  const regret = view(page, "regret");
  await expect(regret).toContainText("Wrong estimates are to blame");
  await regret.getByRole("button", { name: "Tell the optimizer" }).click();
  await expect(regret).toContainText("The chosen plan is the best");
});

test("on counted data, the truth stays when the optimizer is not told of a number", async ({ page }) => {
  await open(page, undefined, "example=movies-m2&tool=regret");
  const regret = view(page, "regret");
  await expect(regret).toContainText("1.47× the best");
  const counted = await regret.locator(".judged-plans").textContent();
  await knows(page).click();
  await page.waitForTimeout(PAUSE);
  await reload(page);
  await expect(knows(page)).not.toBeChecked();
  await expect(regret.locator(".judged-plans")).toHaveText(counted);
  await expect(edits(page)).toHaveCount(0);

  // A small move of the truth is a small move of the counts.
  await slider(page).press("ArrowRight");
  await expect(regret.locator(".judged-plans")).not.toHaveText(counted);
  await expect(regret).toContainText(/1\.[45]\d?× the best/);
});

test("a count that was cancelled can be started again", async ({ page }) => {
  await page.goto("./#example=movies-m2&tool=regret");
  const regret = view(page, "regret");
  await regret.getByRole("button", { name: "Cancel" }).dispatchEvent("click");
  await regret.getByRole("button", { name: "Count again" }).click();
  await expect(regret).toContainText("× the best", { timeout: 30_000 });
});

test("a click on the plan diagram opens the cell that is pointed at, and the axes stay", async ({ page }) => {
  await open(page, undefined, "example=shop&tool=diagram");
  const diagram = view(page, "diagram");
  await diagram.getByLabel("Cells", { exact: true }).selectOption("25");
  await settled(page);
  const file = await saved(page, () => diagram.getByRole("button", { name: "Save CSV" }).click());
  expect(readFileSync(file, "utf8").trim().split("\n")).toHaveLength(1 + 25 * 25);

  const axes = () => diagram.locator(".experiment-controls").textContent();
  const before = await axes();
  const { x, y, width } = await diagram.getByRole("button", { name: /^Cells:/ }).boundingBox();
  // Just inside the cell that is centred on 12/24.
  await page.mouse.click(x + (width * 11.5) / 24 + 0.3, y + 2);
  await expect(edits(page)).toContainText(/Selectivity on items.sku\s*1$/);
  await expect(edits(page)).toContainText(/0\.49 → 0\.5(?!\d)/);
  await chooseExperiment(page, "Sweep");
  await chooseExperiment(page, "Plan diagram");
  await reload(page);
  expect(await axes()).toBe(before);
});

test("sensitivity's limit crosses the flip, and its name opens the two plans", async ({ page }) => {
  await open(page, undefined, "example=shop&tool=sensitivity");
  const row = view(page, "sensitivity").getByRole("row", { name: /^Correlation/ });
  await row.getByRole("button", { name: "0.183" }).click();
  await settled(page);
  await view(page, "sensitivity").getByRole("button", { name: "Rows of items" }).click();
  await expect(chosen(page)).toHaveText("Start with users");
  await expect(axis(page, "Move")).toContainText("rows of items");
});

test("on the user's own files, the truth is their rows", async ({ page }) => {
  await open(page);
  // Skewed keys: 10 × 10 + 1 rows match, where the textbook expects 11 × 11 ÷ 2.
  const keys = `x\n${"1\n".repeat(10)}2\n`;
  await load(page, { "a.csv": keys, "b.csv": keys });
  await runOnFiles(page, "SELECT count(*) FROM a JOIN b USING (x)", { profile: "textbook" });
  await chooseExperiment(page, "Belief against truth");
  await expect(view(page, "regret")).toContainText("really cost 101, believed 60.5");
});

test("every view of a number can be read on a small laptop and on a phone", async ({ page }) => {
  for (const size of [
    { width: 1280, height: 720 },
    { width: 390, height: 844 },
  ]) {
    await page.setViewportSize(size);
    for (const id of ["correlation", "sweep", "diagram", "sensitivity", "regret"]) {
      await open(page, undefined, `example=system-r&tool=${id}`);
      expect.soft(await legibilityFaults(page), `${id} at ${size.width}`).toEqual([]);
    }
  }
});

test("the lit conditions may be typed over, and the plans then look old until the query is whole", async ({
  page,
}) => {
  await open(page);
  await editor(page).fill("SELECT * FROM users, orders WHERE users.id =");
  await expect(page.locator(".two-plans-pictures")).toHaveClass(/stale/);
  await editor(page).fill(
    "SELECT * FROM users, orders, items WHERE users.id = user_id AND orders.id = order_id",
  );
  await expect(page.locator(".two-plans-lever h3")).toContainText("How many rows does");
  await expect(page.locator(".two-plans .stale, .two-plans .problem")).toHaveCount(0);
});

test("on a laptop, the plan diagram's legend is in sight beside the pane", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await open(page, undefined, "example=shop&tool=diagram&pane=statistics");
  await expect(view(page, "diagram").locator(".plan-legend li").last()).toBeInViewport({ ratio: 1 });
});

test("a query that groups early is judged on the same joins after the optimizer is told", async ({
  page,
}) => {
  await open(page, undefined, "example=tpch-q10&tool=regret");
  const regret = view(page, "regret");
  const best = await regret.locator("h3", { hasText: "Best" }).locator(".num").first().textContent();
  await regret.getByRole("button", { name: "Tell the optimizer" }).click();
  await expect(regret).toContainText("The chosen join order is the best");
  await expect(regret).toContainText(`joins really cost ${best}`);
  await expect(regret).not.toContainText("grouped_");
  await regret.getByRole("button", { name: "Plan without early grouping" }).click();
  await expect(regret).toContainText("The chosen plan is the best");
});
