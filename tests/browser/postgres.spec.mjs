// PostgreSQL's planner in the page: its plan, its paths, its costs and its indexes.

import { describeFault, legibilityFaults } from "./legibility.mjs";
import {
  chooseExperiment,
  editor,
  expect,
  goToStage,
  open,
  openInput,
  settled,
  test,
  view,
} from "./page.mjs";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

/** A scan of it costs 70 + 50 + 12.5 with a filter. */
const stated = {
  version: 1,
  profile: "postgres",
  schema: "CREATE TABLE t (x INT, y INT)",
  statistics: { t: { rows: 5000, pages: 70 } },
  query: "SELECT * FROM t WHERE x < y",
};

test("a cost is shown as its terms, and follows a setting that is typed or SET", async ({ page }) => {
  await open(page, stated, "step=finish");
  await expect(view(page, "terms")).toContainText("70 × seq_page_cost");
  await button(view(page, "explain"), "Text").click();
  await expect(view(page, "explain")).toContainText("Seq Scan on t  (cost=0.00..132.50");

  await openInput(page, "Costs");
  await view(page, "costs")
    .getByRole("spinbutton", { name: /^seq_page_cost/ })
    .click();
  await page.keyboard.type("2\n");
  await expect(view(page, "explain")).toContainText("cost=0.00..202.50");
  await button(page, "Undo").click();

  await openInput(page, "Query");
  await editor(page).fill(`SET cpu_tuple_cost = 0.02;\n${stated.query}`);
  await expect(view(page, "explain")).toContainText("cost=0.00..182.50");
});

test("a size can be typed with its unit", async ({ page }) => {
  await open(page, stated, "step=finish&pane=costs");
  const memory = view(page, "costs").getByRole("spinbutton", { name: /^work_mem/ });
  await memory.click();
  await page.keyboard.type("64MB\n");
  await expect(memory).toHaveText("65,536");
});

test("an index that lost wins at the value that is offered, and a new one can be tried", async ({ page }) => {
  await open(page, undefined, "example=postgres");
  await chooseExperiment(page, "Why not my index?");
  const index = page.getByRole("region", { name: "orders_customer" });
  await expect(index).toContainText("lost on cost");
  await index.getByRole("listitem").filter({ hasText: "random_page_cost" }).getByRole("button").click();
  await expect(index.locator(".chip")).toHaveText("used");
  await button(page, "Undo").click();
  await expect(index).toContainText("lost on cost");

  await button(page.getByRole("region", { name: "CREATE INDEX ON orders (placed);" }), "Try it").click();
  await expect(page.getByRole("region", { name: "orders_placed_idx" }).locator(".chip")).toHaveText("used");
  await expect(page.locator(".slot-side")).toContainText("Backward");
});

test("a pruned path says why it lost, and opens into its formula", async ({ page }) => {
  await open(page, undefined, "example=postgres");
  await goToStage(page, /^Search/);
  await view(page, "system-r").getByLabel("Pass", { exact: true }).selectOption("1");
  const pruned = view(page, "system-r")
    .getByRole("row", { name: /dearer, and in no useful order/ })
    .first();
  const plan = await pruned.locator(".system-r-plan > div").first().textContent();
  await pruned.click();
  await expect(view(page, "formula").locator(".plan-subject")).toHaveText(plan);
  await expect(view(page, "formula")).toContainText("cpu_tuple_cost");
});

test("what is not modelled stands beside the plan", async ({ page }) => {
  await open(page, { ...stated, query: "SELECT x FROM t UNION SELECT y FROM t" }, "step=finish");
  await expect(view(page, "explain").getByRole("note")).toContainText("UNION");
});

test("under another profile, a view that needs PostgreSQL's costs offers them", async ({ page }) => {
  await open(page, { ...stated, profile: "textbook" }, "tool=why-not-index");
  await button(page, "Plan as PostgreSQL").click();
  await expect(view(page, "why-not-index")).toContainText("have no index");
});

test("its views can be read on a small laptop", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  for (const place of ["step=search", "step=finish&pane=costs", "tool=why-not-index", "tool=sweep"]) {
    await open(page, undefined, `example=postgres&${place}`);
    await settled(page);
    expect((await legibilityFaults(page)).map(describeFault), place).toEqual([]);
  }
});
