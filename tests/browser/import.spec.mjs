import { readdirSync, readFileSync } from "node:fs";
import { PARQUET_ROWS, parquetSample } from "../support/parquet.mjs";
import { needsShared, sharedPath } from "../support/shared.mjs";
import { answer, cells, click, dialog, drop, listed, load, remove, runOnFiles, showFiles } from "./files.mjs";
import { chooseScenario, expect, open, openInput, settled, test, view } from "./page.mjs";

test("a dropped CSV is asked about, typed, kept over a reload, and stays text", async ({ page }) => {
  await open(page);
  await drop(page, { "sales.csv": "<img src=x onerror=alert(1)>;day;zip\n=1+1;01/02/2024;1234\n" });
  await dialog(page).getByRole("button", { name: "Day first: 2024-02-01" }).click();
  await expect(dialog(page).getByLabel("zip")).toHaveValue("INTEGER");
  await dialog(page).getByLabel("zip").selectOption("TEXT");
  await expect(dialog(page).getByLabel("zip")).toHaveValue("TEXT");
  await settled(page);

  await runOnFiles(page, "SELECT * FROM sales WHERE zip LIKE '12%'");
  await page.reload();
  await expect(cells(page)).toHaveText(["=1+1", "2024-02-01", "1234"]);
  await expect(view(page, "result")).toContainText("<img src=x onerror=alert(1)>");
  await expect(page.locator("img[onerror]")).toHaveCount(0);
  const saved = page.waitForEvent("download");
  await page.getByRole("button", { name: "Save the result as CSV" }).click();
  expect(readFileSync(await (await saved).path(), "utf8")).toContain(`\n'=1+1,2024-02-01,"1234"`);
});

test("a broken file names its line, and leaves what was loaded", async ({ page }) => {
  await open(page);
  await load(page, { "t.csv": "a,b\n1,2\n" });
  await drop(page, { "t.csv": "a,b\n3,4\n5,6\n7,8,9\n" });
  await answer(page, "Replace it");
  await expect(dialog(page).getByRole("alert")).toContainText("line 4: 3 fields");
  await runOnFiles(page, "SELECT * FROM t");
  await expect(cells(page)).toHaveText(["1", "2"]);
});

test("loaded files outlive a crash of the worker that holds them", async ({ page }) => {
  await open(page);
  await load(page, { "t.csv": "a\n1\n2\n" });
  await settled(page);
  for (const worker of page.workers())
    await worker.evaluate(() => {
      Reflect.apply = () => {
        throw new WebAssembly.RuntimeError("unreachable");
      };
    });
  await runOnFiles(page, "SELECT min(a) FROM t");
  await runOnFiles(page, "SELECT sum(a) FROM t");
  await expect(cells(page)).toHaveText(["3"]);
});

test("Parquet keeps its decimals and times exactly", async ({ page }) => {
  await open(page);
  await load(page, { "sample.parquet": readFileSync(await parquetSample()) });
  await runOnFiles(page, "SELECT * FROM sample");
  await expect(cells(page)).toHaveText(PARQUET_ROWS.flat().map((cell) => String(cell ?? "NULL")));
});

test.describe("outside files", () => {
  test.skip(Boolean(needsShared.skip), "../shared is absent");
  const read = (folder, ...names) =>
    Object.fromEntries(names.map((name) => [name, readFileSync(sharedPath(`workloads/${folder}/${name}`))]));

  test("each dump loads by a drop", async ({ page }) => {
    await open(page);
    for (const name of readdirSync(sharedPath("workloads/dumps")).filter((file) => file.endsWith(".sql"))) {
      await load(page, read("dumps", name));
      await runOnFiles(page, `SELECT count(*) FROM ${name.startsWith("Chinook") ? "track" : "film"}`);
      await expect(cells(page)).toHaveText(name.startsWith("Chinook") ? "3503" : "0");
      await showFiles(page);
      await remove(page, "all");
    }
  });

  test("PostgreSQL's export loads by a drop, and gives its estimates", async ({ page }) => {
    await open(page);
    const query = "SELECT * FROM users WHERE city = 'Oxford' AND age = 21";
    for (const [names, rows] of [
      [["pg_dump-schema-statistics.sql", "pg_dump-statistics-only.sql", "query.sql"], "25"],
      [["pg_class.csv", "pg_stats.csv", "pg_stats_ext.csv"], "174"],
    ]) {
      await load(page, read("postgres-export", ...names));
      await runOnFiles(page, query, { profile: "postgres" });
      await expect(
        view(page, "operators")
          .getByRole("row", { name: /σ|Filter|Oxford/ })
          .getByRole("cell")
          .nth(1),
      ).toHaveText(rows);
    }
  });

  test("a folder of queries opens as a workload", async ({ page }) => {
    await open(page, undefined, "tool=open");
    await dialog(page).locator("input[webkitdirectory]").setInputFiles(sharedPath("workloads/job"));
    await expect(page.getByText("its 113 queries")).toBeVisible();
    await openInput(page, "Query");
    await expect(view(page, "query")).toContainText("top 250 rank");
    await page.reload();
    await chooseScenario(page, /^29a$/);
    await expect(view(page, "query")).toContainText("voiced_char");
  });
});

test("a load can be cancelled, and leaves what was loaded", async ({ page }) => {
  await open(page);
  await load(page, { "t.csv": "a,b\n1,2\n" });
  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["a,b\n", "3,4\n".repeat(25_000_000)], "t.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
  await click(dialog(page), "Replace it");
  await expect(dialog(page)).toContainText("Reading t.csv");
  await dialog(page).getByRole("button", { name: "Cancel" }).dispatchEvent("click");
  await settled(page);
  await runOnFiles(page, "SELECT count(*), max(a) FROM t");
  await expect(cells(page)).toHaveText(["1", "1"]);
});

test("a dropped EXPLAIN file is drawn", async ({ page }) => {
  test.skip(Boolean(needsShared.skip), "../shared is absent");
  await open(page);
  await drop(page, {
    "plan.json": readFileSync(sharedPath("workloads/postgres-export/explain-analyze.json")),
  });
  await expect(view(page, "real-plan").getByLabel("PostgreSQL's plan", { exact: true })).toContainText(
    "Scan",
  );
});

test("a file that is dropped again replaces or adds, keeps its chosen types, and comes back so", async ({
  page,
}) => {
  await open(page);
  await load(page, { "x.csv": "zip,p\n1234,1.5\n" });
  await dialog(page).getByLabel("zip").selectOption("TEXT");
  await expect(dialog(page).getByLabel("zip")).toHaveValue("TEXT");
  await drop(page, { "x.csv": "zip,p\n5678,2.5\n" });
  await answer(page, "Replace it");
  await expect(listed(page)).toHaveText(["x.csv"]);
  await drop(page, { "x.csv": "zip,p\n9012,1.255\n" });
  await answer(page, "Add to it");
  await runOnFiles(page, "SELECT length(zip) || zip, CAST(p * 1000 AS INTEGER) FROM x");
  await expect(cells(page)).toHaveText(["45678", "2500", "49012", "1255"]);
  await page.reload();
  await expect(cells(page)).toHaveText(["45678", "2500", "49012", "1255"]);
});

test("a dump or a Parquet file under another name asks too, and the answer is kept", async ({ page }) => {
  const dump = (id) => `CREATE TABLE sample (id int); INSERT INTO sample VALUES (${id})`;
  await open(page);
  await load(page, { "sample.parquet": readFileSync(await parquetSample()) });
  await drop(page, { "monday.sql": dump(10) });
  await answer(page, "Replace its rows");
  await expect(dialog(page)).toContainText("replaced by monday.sql");
  await drop(page, { "tuesday.sql": dump(20) });
  await answer(page, "Add to its rows");
  await drop(page, { "wednesday.sql": dump(40) });
  await answer(page, "Cancel");
  await runOnFiles(page, "SELECT sum(id) FROM sample");
  await page.reload();
  await expect(cells(page)).toHaveText(["30"]);

  await showFiles(page);
  await remove(page, "all");
  await load(page, { "sample.csv": "id\n7\n" });
  await drop(page, { "sample.parquet": readFileSync(await parquetSample()) });
  await answer(page, "Replace its rows");
  await runOnFiles(page, "SELECT sum(id) FROM sample");
  await expect(cells(page)).toHaveText(["3"]);
});

test("a schema fills with the files that came before it, and can be edited", async ({ page }) => {
  await open(page);
  await load(page, { "t.csv": "zip\n1234\n" });
  await load(page, { "view.sql": "CREATE VIEW v AS SELECT * FROM t" });
  await load(page, { "schema.sql": "DROP TABLE IF EXISTS t; CREATE TABLE t (zip text)" });
  await drop(page, { "schema.sql": "CREATE TABLE t (zip text, n int DEFAULT 5)" });
  await answer(page, "Replace it");
  await expect(listed(page)).toHaveText(["schema.sql", "t.csv", "view.sql"]);
  await runOnFiles(page, "SELECT length(zip) + n FROM v");
  await page.reload();
  await expect(cells(page)).toHaveText(["9"]);
});

test("a text EXPLAIN is drawn, and a table in a .txt file is still a table", async ({ page }) => {
  await open(page);
  await load(page, { "t.txt": "a\tb\n1\t2\n" });
  await drop(page, { "plan.txt": "Seq Scan on users  (cost=0.00..18.50 rows=850 width=68)\n" });
  await expect(view(page, "real-plan").getByLabel("PostgreSQL's plan")).toContainText("Seq Scan");
  await open(page, undefined, "tool=open");
  await expect(listed(page)).toHaveText(["t.txt"]);
});

test("a file of only a query is for the open dataset, or else for the files that have its tables", async ({
  page,
}) => {
  await open(page);
  await load(page, { "mine.csv": "n\n41\n" });
  await open(page, { version: 1, dataset: "tpch", query: "SELECT 1" }, "step=run");
  await drop(page, { "nations.sql": "-- How many?\nSELECT count(*) FROM nation;\n" });
  await expect(cells(page)).toHaveText(["25"]);
  await expect(view(page, "query")).toContainText("How many?");
  await drop(page, { "own.sql": "SELECT n + 1 FROM mine" });
  await expect(cells(page)).toHaveText(["42"]);
});
