// The experiments that run queries: Workload, Measure and Robustness. And the Bloom filter's.

import { chooseExperiment, expect, open, settled, test, view } from "./page.mjs";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });

const tpch = {
  version: 1,
  dataset: "tpch",
  query: "SELECT count(*) FROM nation JOIN region ON n_regionkey = r_regionkey WHERE r_name = 'ASIA'",
  settings: { "dataset.scale": 0.002 },
};

test("a workload runs under two configurations, and random orders are plotted", async ({ page }) => {
  await open(page, tpch, "tool=measure");
  await button(page, "Run 22 queries").click();
  await expect(view(page, "measure")).toContainText(/Over 22 queries.*All results are equal/, {
    timeout: 30_000,
  });
  await chooseExperiment(page, "Robustness");
  await settled(page);
  await expect(view(page, "robustness").locator(".chart-dot")).toHaveCount(100);
});

test("a workload names its queries as the examples do, and opens their plans beside itself", async ({
  page,
}) => {
  await open(page, tpch, "tool=workload");
  const workload = view(page, "workload");
  await button(workload, "4 estimators, 3 algorithms").click();
  await workload.getByRole("checkbox", { name: "duckdb" }).uncheck();
  await settled(page);
  const row = workload.getByRole("row", { name: /^Q10/ });
  const name = await row.getByRole("rowheader").textContent();
  await row.getByRole("button").last().click();
  await expect(page.getByRole("button", { name: /^Examples/ })).toContainText(`TPC-H ${name}`);
  await expect(button(workload, "Save CSV")).toBeEnabled();
  await page.getByRole("button", { name: /^Examples/ }).click();
  await expect(page.getByRole("menu").getByText(name, { exact: true })).toBeVisible();

  await page.waitForTimeout(900);
  await page.reload();
  await expect(workload.getByRole("checkbox", { name: "duckdb" })).not.toBeChecked();
  await expect(row.getByRole("button")).toHaveCount(3);
});

test("a number in a configuration is read as people write it, or asked about", async ({ page }) => {
  await open(page, tpch, "tool=measure");
  const measure = view(page, "measure");
  await measure.getByLabel("Queries").selectOption("The open query");
  await measure.getByLabel("Add a setting").selectOption("dataset.scale");
  await measure.getByLabel("dataset.scale after").fill("0,001");
  await expect(button(measure, "Run 1 query")).toBeDisabled();
  await button(measure, "Use 0.001").click();
  await measure.getByLabel("Add a setting").selectOption("search.pairBudget");
  await measure.getByLabel("search.pairBudget after").fill("5k");
  await button(measure, "Run 1 query").click();
  await expect(measure).toContainText("All results are equal");

  await page.waitForTimeout(900);
  await page.reload();
  await expect(measure.getByLabel("search.pairBudget after")).toHaveValue("5k");
  await expect(measure).toContainText("All results are equal");
});

test("the Bloom filter's view follows its size, and keeps it", async ({ page }) => {
  await open(page, tpch, "tool=bloom");
  const bloom = view(page, "bloom");
  await bloom.getByRole("slider", { name: "Bits a key" }).fill("16");
  await expect(bloom).toContainText("room for 32 keys");
  await bloom.getByRole("slider", { name: "Keys inserted" }).fill("1");
  await page.waitForTimeout(900);
  await page.reload();
  await expect(bloom).toContainText("room for 32 keys");
  await expect(bloom.locator(".bloom-bits .set")).toHaveCount(5);
});

test("a technique that is chosen takes the last one's place", async ({ page }) => {
  await open(page, tpch, "tool=techniques");
  const inUse = view(page, "techniques").getByRole("row", { name: /in.use/ });
  for (const name of ["Yannakakis (exact filters)", "Transfer, LargestRoot"]) {
    await button(view(page, "techniques"), name).click();
    await settled(page);
    await expect(inUse).toContainText(name);
  }
});

test("a workload says when it has no rows to judge by, and when it has no joins", async ({ page }) => {
  const schema = "CREATE TABLE a (x INT); CREATE TABLE b (x INT)";
  await open(page, { version: 1, schema, query: "SELECT * FROM a JOIN b USING (x)" }, "tool=workload");
  await expect(view(page, "workload")).toContainText("No rows were counted.");
  await open(page, { version: 1, schema, query: "SELECT * FROM a" }, "tool=workload");
  await expect(view(page, "workload")).toContainText("This query joins nothing");
});
