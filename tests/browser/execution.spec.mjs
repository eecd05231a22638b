import { legibilityFaults } from "./legibility.mjs";
import { caption, editor, expect, open, settled, test, view } from "./page.mjs";

const UNAWARE = {
  version: 1,
  dataset: "shop",
  profile: "textbook",
  truth: { users: { correlations: [{ columns: ["city", "age"], strength: 1 }] } },
  query: "SELECT count(*) FROM users JOIN orders ON user_id = users.id WHERE city = 7 AND age = 30",
};

test("the Run stage points at the first bad estimate, and true counts mend it", async ({ page }) => {
  await open(page, UNAWARE, "step=run");
  await expect(view(page, "result").getByRole("cell")).toHaveText("500");
  await expect(view(page, "caption")).toContainText(
    "the filter on users: 2 rows expected, 100 found, 50 times too low",
  );

  await page.getByRole("button", { name: "True counts", exact: true }).click();
  await page.getByLabel("Plan on the true counts").check();
  await expect(view(page, "caption")).toContainText("every estimate was right.");
});

test("a runaway join can be cancelled, and the work stays", async ({ page }) => {
  const query = "SELECT count(*) FROM items a, items b, items c WHERE a.sku + b.sku <> c.sku";
  await open(page, { version: 1, dataset: "shop", query }, "step=finish");
  await page.keyboard.press("End");
  await view(page, "operators").getByRole("button", { name: "Cancel" }).click();
  await expect(view(page, "operators")).toContainText("The run was cancelled.");
  await settled(page);
  await expect(view(page, "query")).toContainText("a.sku + b.sku");
});

test("red marks the filter that was misjudged, and not the join that inherits its error", async ({
  page,
}) => {
  await open(page, UNAWARE, "step=run");
  await expect(view(page, "operators").getByRole("row").filter({ hasText: "× too low" })).toHaveCount(2);
  for (const id of ["actual", "operators"])
    await expect(view(page, id).locator(":is(.tree-node, tr).role-bad")).toHaveText([
      /city = 7.*50× too low/s,
    ]);
});

test("tables without rows are named, and no estimate is blamed for them", async ({ page }) => {
  await open(page, { version: 1, schema: "CREATE TABLE a (x int)", query: "SELECT * FROM a" }, "step=run");
  await expect(view(page, "actual")).toContainText("No rows were loaded into a,");
  await expect(page.locator("[data-view] .role-bad")).toHaveCount(0);
});

test("a result's long value is shown whole", async ({ page }) => {
  const query = "SELECT repeat('wide ', 30) AS words, 123456789012345678 AS digits";
  await open(page, { version: 1, query }, "step=run");
  await expect(view(page, "result").getByRole("cell")).toHaveCount(2);
  expect(await legibilityFaults(page)).toEqual([]);
});

test("while a long run goes on, the sentence does not speak of the last one", async ({ page }) => {
  await open(page, UNAWARE, "step=run&pane=query");
  await expect(caption(page)).toContainText("too low");
  await editor(page).fill("SELECT count(*) FROM items a, items b WHERE a.sku + b.sku < 0");
  await expect(view(page, "actual").getByRole("button", { name: "Cancel" })).toBeVisible();
  await expect(caption(page)).not.toContainText("too low");
  await expect(view(page, "actual").locator(".stale")).toBeVisible();
});

test("on a laptop, a short result is whole, and a long one says how much of it is in sight", async ({
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  const query = "SELECT city, count(*) FROM users JOIN orders ON user_id = users.id GROUP BY city";
  await open(page, { ...UNAWARE, query: `${query} LIMIT 3` }, "step=run&pane=query");
  await expect(view(page, "result").locator("tbody tr")).toHaveCount(3);
  await editor(page).fill(query);
  await expect(view(page, "result").locator(".card-hint")).toHaveText(/^\d of 100 rows$/);
});

test("with no view of the run, the sentence does not speak of an earlier one", async ({ page }) => {
  const scenario = { version: 1, schema: "CREATE TABLE t AS SELECT 1 AS x", query: "SELECT x FROM t" };
  await open(page, scenario, "step=run");
  await expect(caption(page)).toContainText("The plan has run");
  await open(page, scenario, "step=run&views=caption,timeline");
  await expect(caption(page)).toContainText("The plan is ready");
});
