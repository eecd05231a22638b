import { expect, open, test, view } from "./page.mjs";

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
