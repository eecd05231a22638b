import { readFileSync } from "node:fs";
import { chooseScenario, chooseTool, expect, goToPlace, open, saved, settled, test, view } from "./page.mjs";

const scenario = {
  version: 1,
  schema: "CREATE TABLE a (x INT); CREATE TABLE b (x INT, y INT); CREATE TABLE c (y INT)",
  statistics: { a: { rows: 10 }, b: { rows: 100 }, c: { rows: 100000 } },
  query: "SELECT count(*) FROM c, b, a WHERE a.x = b.x AND b.y = c.y",
};

const node = (title, rows) =>
  `${title}  (cost=0.00..1.00 rows=10 width=4) (actual time=0.1..0.2 rows=${rows} loops=1)`;
const PLAN = `${node("Hash Join", 77)}
  Hash Cond: (<img src=x onerror=alert(1)>)
  ->  ${node("Hash Join", 4321)}
        ->  ${node("Seq Scan on c", 100000)}
        ->  ${node("Seq Scan on b", 100)}
  ->  ${node("Seq Scan on a", 10)}`;

test("a pasted plan is drawn and compared, and its order can be forced and exported", async ({ page }) => {
  await open(page, scenario);
  await goToPlace(page, "Diagnose");
  const real = view(page, "real-plan");
  await real.getByLabel("The output of EXPLAIN").fill(PLAN);
  await expect(real.getByLabel("PostgreSQL's plan").last()).toContainText("Seq Scan on c");
  await expect(real.getByLabel("The output of EXPLAIN")).toBeFocused();
  await expect(real).toContainText("PostgreSQL joins the tables in another order");
  await expect(page.locator("img[onerror]")).toHaveCount(0);
  await real.getByRole("button", { name: "Force their order" }).click();
  await expect(real).toContainText("in the same order");

  await chooseTool(page, "Export and more", "SQL, hints or the plan");
  await settled(page);
  const file = await saved(page, () => page.getByRole("button", { name: "Save ordered.sql" }).click());
  expect(readFileSync(file, "utf8")).toMatch(/FROM c\nJOIN b ON .*\nJOIN a ON/);
});

test("a pasted plan survives a reload and another example, and clearing it can be undone", async ({
  page,
}) => {
  await open(page, scenario, "tool=real-plan");
  const real = view(page, "real-plan");
  const text = real.getByLabel("The output of EXPLAIN");
  await text.fill(PLAN);
  await page.waitForTimeout(900);
  await page.reload();
  // Each node expects 10 rows. The errors start at the scans of `c` and `b`, and the joins inherit them.
  await expect(real).toContainText("PostgreSQL expected 10 rows from Seq Scan on c and got 100,000.");
  await expect(real.locator("tr.role-bad th")).toHaveText(["Seq Scan on c", "Seq Scan on b"]);
  await chooseScenario(page, /^Q3:/);
  await goToPlace(page, "Diagnose");
  await expect(text).toHaveValue(PLAN);
  await expect(real).toContainText("The open query does not match");

  await real.getByRole("button", { name: "Clear" }).click();
  await expect(real).toContainText("Paste a slow plan");
  await page.getByRole("button", { name: "Undo" }).click();
  await expect(text).toHaveValue(PLAN);
});

test("with nothing pasted, Diagnose gives the command and an example, and refuses what is no plan", async ({
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await open(page, scenario, "place=diagnose");
  const real = view(page, "real-plan");
  await real.getByRole("button", { name: "DuckDB" }).click();
  await real.getByRole("button", { name: "Copy" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("EXPLAIN (ANALYZE, FORMAT JSON)\n");

  await real.getByLabel("The output of EXPLAIN").fill("SELECT 1");
  await expect(real.getByRole("alert")).toBeVisible();
  await real.getByRole("button", { name: "Clear" }).click();
  await real.getByRole("button", { name: "Try an example" }).click();
  await expect(real.getByRole("row", { name: /^Seq Scan on readers/ })).toContainText("400× too low");
  // 400 loops of 4.637 ms.
  await expect(real).toContainText("The most time, 1.85 s, went to Seq Scan on fines.");
  await real.getByRole("button", { name: "Diagram" }).click();
  await page.waitForTimeout(900);
  await page.reload();
  await expect(real.locator(".tree")).toContainText("400× too low");
});

test("a pasted plan's counts join those that were stated, and its order can be let go again", async ({
  page,
}) => {
  const stated = [
    { relations: ["b", "a"], rows: 55 },
    { relations: ["c", "b"], rows: 1 },
  ];
  await open(page, { ...scenario, cardinalities: stated }, "tool=real-plan");
  const real = view(page, "real-plan");
  await real.getByLabel("The output of EXPLAIN").fill(PLAN);
  await real.getByRole("button", { name: "Force their order" }).click();
  await real.getByRole("button", { name: "Stop forcing it" }).click();
  await real.getByRole("button", { name: "Tell the optimizer these counts" }).click();
  await expect(real.getByRole("button", { name: "The optimizer knows these counts" })).toBeDisabled();
  await real.getByRole("button", { name: "Explore ours" }).click();
  for (const rows of ["55", "4,321"]) await expect(view(page, "memo")).toContainText(rows);
});
