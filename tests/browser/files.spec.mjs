import { readdirSync, readFileSync } from "node:fs";
import { PARQUET_ROWS, parquetSample } from "../data/support.mjs";
import { needsShared, sharedPath } from "../support/shared.mjs";
import { expect, linkTo, open, settled, test, view } from "./page.mjs";

async function drop(page, files) {
  const encoded = Object.entries(files).map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]);
  await page.evaluate((encoded) => {
    const dataTransfer = new DataTransfer();
    for (const [name, base64] of encoded)
      dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, encoded);
}

const dialog = (page) => page.getByRole("dialog", { name: "Open" });
const cells = (page) => view(page, "result").getByRole("cell");

async function load(page, files) {
  await drop(page, files);
  await settled(page);
  await expect(dialog(page).getByRole("alert")).toHaveCount(0);
}

async function runOnFiles(page, query, more) {
  await page.goto(`./${linkTo({ version: 1, dataset: "files", query, ...more }, "step=run")}`);
  await settled(page);
}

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
  expect(readFileSync(await (await saved).path(), "utf8")).toContain("\n'=1+1,2024-02-01,1234");
});

test("a broken file names its line, and leaves what was loaded", async ({ page }) => {
  await open(page);
  await load(page, { "t.csv": "a,b\n1,2\n" });
  await drop(page, { "t.csv": "a,b\n3,4\n5,6\n7\n" });
  await expect(dialog(page).getByRole("alert")).toContainText("line 4: 1 field");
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

test("named scenarios are kept, and blocked storage says so", async ({ page, context }) => {
  await open(page, { version: 1, query: "SELECT 42 AS answer" }, "tool=open");
  await page.getByLabel("A name for the current scenario").fill("Mine");
  await page.getByRole("button", { name: "Keep" }).click();
  await expect(page.getByRole("button", { name: "Forget Mine" })).toBeVisible();
  const later = await context.newPage();
  await open(later, undefined, "tool=open");
  await later.getByRole("button", { name: "Mine", exact: true }).click();
  await expect(view(later, "query")).toContainText("SELECT 42");

  await page.evaluate(() => {
    indexedDB.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  });
  await drop(page, { "t.csv": "a\n1\n" });
  await expect(dialog(page).getByRole("alert")).toContainText("storage is blocked");
  await expect(dialog(page)).toContainText("1 row into t");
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
      await page.getByRole("button", { name: "Open…" }).click();
      await page.getByRole("button", { name: "Remove all" }).click();
      await settled(page);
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
          .getByRole("row", { name: /Filter/ })
          .getByRole("cell")
          .nth(1),
      ).toHaveText(rows);
    }
  });

  test("a folder of queries opens as a workload", async ({ page }) => {
    await open(page, undefined, "tool=open");
    await dialog(page).locator("input[webkitdirectory]").setInputFiles(sharedPath("workloads/job"));
    await expect(page.getByText("its 113 queries")).toBeVisible();
    await expect(view(page, "query")).toContainText("top 250 rank");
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
  await expect(page.getByRole("dialog").getByLabel("PostgreSQL's plan")).toContainText("Scan");
});
