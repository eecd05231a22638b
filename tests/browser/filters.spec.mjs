import { chooseTool, expect, open, settled, test, view } from "./page.mjs";

const scenario = {
  version: 1,
  schema: `CREATE TABLE small AS SELECT i AS id FROM range(10) t(i);
    CREATE TABLE large AS SELECT i % 100 AS id FROM range(1000) t(i);`,
  query: "SELECT count(*) FROM small JOIN large USING (id)",
};

test("a filter travels over the graph, and its target shrinks", async ({ page }) => {
  await open(
    page,
    { ...scenario, settings: { "passes.disabled": "statistics_propagation" } },
    "step=run&tabs=transfer",
  );
  const filters = view(page, "transfer");
  await filters.getByRole("button", { name: "Try predicate transfer" }).click();
  await expect(filters).toContainText("The query is acyclic");
  await filters.getByRole("button", { name: "Next filter" }).click();
  await expect(filters).toContainText("1,000 rows become 100");
});

test("the Bloom filter's view follows its size", async ({ page }) => {
  await open(page, scenario);
  await chooseTool(page, "Experiments", "Bloom filter");
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("slider", { name: "Bits a key" }).fill("16");
  await expect(dialog).toContainText("room for 32 keys");
  await dialog.getByRole("slider", { name: "Keys inserted" }).fill("1");
  await expect(dialog.locator(".bloom-bits .set")).toHaveCount(5);
});

test("a workload runs under two configurations, and random orders are plotted", async ({ page }) => {
  const query = "SELECT count(*) FROM nation JOIN region ON n_regionkey = r_regionkey WHERE r_name = 'ASIA'";
  await open(
    page,
    { version: 1, dataset: "tpch", query, settings: { "dataset.scale": 0.002 } },
    "tool=measure",
  );
  await page.getByRole("button", { name: "Run 22 queries" }).click();
  await expect(page.getByRole("dialog")).toContainText(/over 22 queries.*All results are equal/, {
    timeout: 30_000,
  });
  // It is the workload's second question, and the first is asked of the same queries.
  await page.getByRole("button", { name: "Estimators and algorithms" }).click();
  await settled(page);
  await expect(page.getByRole("dialog").getByRole("row", { name: /^q10/i })).toBeVisible();
  await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
  await chooseTool(page, "Experiments", "Robustness");
  await settled(page);
  await expect(page.getByRole("dialog").locator(".chart-dot")).toHaveCount(100);
});
