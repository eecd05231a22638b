import { readFileSync } from "node:fs";
import { click, load, runOnFiles } from "./files.mjs";
import { chooseScenario, editor, expect, open, openInput, saved, test } from "./page.mjs";

async function choose(page, name, buffer) {
  await open(page);
  await load(page, { [name]: buffer });
  return page.getByRole("table", { name: `The first values of ${name}` });
}
const valuesOf = (preview, column) =>
  preview
    .getByRole("row")
    .filter({ has: preview.page().getByRole("rowheader", { name: column, exact: true }) })
    .locator(".file-values > *");

test("the preview shows values as they were read, and follows a change of type", async ({ page }) => {
  const text = 'Stock report\nid,ip,price\n1,192.168.100.200,"$1,200.50"\n2,172.217.160.110,NA\n';
  const preview = await choose(page, "stock.csv", Buffer.from(text));
  await expect(valuesOf(preview, "ip")).toHaveText(["192.168.100.200", "172.217.160.110"]);
  await expect(valuesOf(preview, "price")).toHaveText(["1200.50", "NULL"]);
  await preview.getByLabel("price").selectOption("TEXT");
  await expect(valuesOf(preview, "price")).toHaveText(["$1,200.50", "NA"]);
});

test("a Parquet column that cannot be read is named, and shows no values", async ({ page }) => {
  const preview = await choose(page, "types.parquet", readFileSync("tests/import/parquet/types.parquet"));
  await expect(valuesOf(preview, "narrow")).toHaveText(["-123.45", "0.01", "NULL"]);
  await expect(valuesOf(preview, "refused_list")).toHaveCount(0);
  await expect(page.getByRole("dialog")).toContainText("types.refused_list, which holds lists");
});

test("a saved result loads back", async ({ page }) => {
  const query = "SELECT * FROM (VALUES ('=1+1', '1,234'), ('', '5,678'), (NULL, NULL)) v(a, b)";
  await open(page, { version: 1, query }, "step=run");
  const path = await saved(page, () => page.getByRole("button", { name: "Save the result as CSV" }).click());
  const preview = await choose(page, "result.csv", readFileSync(path));
  await expect(valuesOf(preview, "a")).toHaveText(["=1+1", "empty text", "NULL"]);
  await expect(valuesOf(preview, "b")).toHaveText(["1,234", "5,678", "NULL"]);
});

test("an error about a column of text leads to its type, and the query outlasts an example", async ({
  page,
}) => {
  await choose(page, "sales.csv", Buffer.from("id,amount\n1,10\n2,many\n"));
  await runOnFiles(page, "SELECT sum(amount) FROM sales");
  await openInput(page, "Query");
  await click(page, "Change a column's type");
  await expect(page.getByRole("dialog").getByLabel("amount")).toHaveValue("TEXT");
  await page.keyboard.press("Escape");

  await chooseScenario(page, /^Q3:/);
  await expect(page.getByRole("button", { name: /^Examples/ })).toContainText("Q3");
  await chooseScenario(page, "Your database");
  await expect(editor(page)).toContainText("sum(amount)");
});
