import { readFileSync } from "node:fs";
import { chooseTool, expect, open, saved, settled, test } from "./page.mjs";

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
  await chooseTool(page, "Experiments", "A real plan");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("The output of EXPLAIN").fill(PLAN);
  await expect(dialog.getByLabel("PostgreSQL's plan")).toContainText("Seq Scan on c");
  await expect(dialog).toContainText("PostgreSQL joins the tables in another order");
  await expect(page.locator("img[onerror]")).toHaveCount(0);
  await dialog.getByRole("button", { name: "Force their order" }).click();
  await expect(dialog).toContainText("in the same order");
  await page.keyboard.press("Escape");

  await chooseTool(page, "Export", "SQL, hints or the plan");
  await settled(page);
  const file = await saved(page, () => dialog.getByRole("button", { name: "Save ordered.sql" }).click());
  expect(readFileSync(file, "utf8")).toMatch(/FROM c\nJOIN b ON .*\nJOIN a ON/);
});
