// What users saved with a released version must keep opening. The files in `tests/saved` never change.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { cells, click, dialog, listed, pageHolding, runOnFiles } from "./files.mjs";
import { expect, open, test, view } from "./page.mjs";

const read = (name) => readFileSync(new URL(`../saved/${name}`, import.meta.url), "utf8").trim();

// The best plan costs 105: 100 items join 100 orders, which a twentieth of the users cut to 5.

test("a version 1 scenario opens", async ({ page }) => {
  await open(page, JSON.parse(read("scenario-1.json")), "step=search");
  await expect(page.getByRole("button", { name: "Saved in version 1" })).toBeVisible();
  await expect(view(page, "memo")).toContainText("105");
});

test("a version 1 link opens on its step and views", async ({ page }) => {
  await page.goto(`./${read("link-1.txt")}`);
  await expect(view(page, "best")).toContainText("cost 105");
  await expect(view(page, "memo")).toHaveCount(0);
});

/** Puts into the browser what version 1 left there. The fixture holds each file's bytes as text. */
async function leaveStorage(page, moreFiles = []) {
  const storage = JSON.parse(read("storage-1.json"));
  storage.indexedDB.records.files.push(...moreFiles);
  await page.route("**/blank", (route) =>
    route.fulfill({ contentType: "text/html", body: '<link rel="icon" href="data:,">' }),
  );
  await page.goto("./blank");
  await page.evaluate(async ({ localStorage: texts, indexedDB: { name, version, store, records } }) => {
    Object.assign(localStorage, texts);
    for (const file of records.files) file.blob = new Blob([file.blob]);
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = () => {
      const created = request.result.createObjectStore(store);
      for (const [key, value] of Object.entries(records)) created.put(value, key);
    };
    await new Promise((resolve) => request.addEventListener("success", resolve));
  }, storage);
}

const SALES = ["Oxford", "2024-02-01", "1234!", "10.50", "Zürich", "2024-04-03", "5678!", "4.25"];

test("what version 1 left in the browser opens whole, twice over", async ({ page }) => {
  await leaveStorage(page);
  await page.goto(`./${read("link-on-files-1.txt")}`);
  for (let visit = 0; visit < 2; visit++) {
    await expect(cells(page)).toContainText(SALES);
    await expect(view(page, "result")).toContainText("4 rows");
    await expect(page.locator(".planscope")).toHaveAttribute("data-theme", "dark");
    await click(page, "Open…");
    await expect(listed(page)).toHaveText(["schema.sql", "sales.csv", "shops.csv", "shops.tsv"]);
    await expect(dialog(page).getByLabel("zip")).toHaveValue("TEXT");
    await expect(dialog(page).locator("button.link")).toHaveText(["Three tables", "Sales by city"]);
    await click(dialog(page), "Close");
    await click(page, "Present");
    await expect(page.locator(".bookmark")).toHaveCount(2);
    await expect(page.getByLabel("Notes of bookmark 1")).toHaveValue("Ask the room first.");
    await expect(page.getByLabel("Title of bookmark 2")).toHaveValue("The memo");
    await page.reload();
  }
  await click(page, "Share");
  await expect(page.getByLabel("Public address")).toHaveValue("https://example.org/db/");
  await click(page.getByRole("dialog"), "Close");
  await click(page, "Open…");
  await click(page, "Three tables");
  await expect(view(page, "memo")).toContainText("105");
});

test("version 1 files that clash in a column open with every cell as it is written", async ({ page }) => {
  const texts = [
    ["codes.csv", "id,v\n1,1.50\n2,NA\n"],
    ["prices.csv", "id,v\n1,$12\n"],
    ["codes.csv", "id,v\n3,B\n"],
    ["prices.csv", "id,v\n2,€12\n"],
  ];
  await leaveStorage(
    page,
    texts.map(([name, blob]) => ({ name, blob, options: {} })),
  );
  await runOnFiles(page, "SELECT c.v, p.v FROM codes c LEFT JOIN prices p USING (id) ORDER BY c.id");
  for (let visit = 0; visit < 2; visit++) {
    await expect(cells(page)).toHaveText(["1.50", "$12", "NA", "€12", "B", "NULL"]);
    await click(page, "Open…");
    await expect(listed(page)).toHaveCount(8);
    await expect(dialog(page)).not.toContainText("not loaded");
    await click(dialog(page), "Close");
    await page.reload();
  }
});

test("a version 1 link to files says that it needs them", async ({ page }) => {
  await page.goto(`./${read("link-on-files-1.txt")}`);
  await expect(view(page, "query").getByRole("alert")).toContainText("is on files, and none is loaded");
});

test("a version 1 saved page and saved talk open", async ({ page }) => {
  await page.goto(pathToFileURL(pageHolding(read("page-1.json"), "page.html")).href);
  await expect(view(page, "memo")).toContainText("105");

  const talk = pageHolding(read("talk-1.json"), "talk.html");
  await click(page, "Present");
  await page.locator("input[type=file][accept='.html']").setInputFiles(talk);
  await expect(page.getByLabel("Notes of bookmark 1")).toHaveValue("Ask the room first.");

  await page.goto(pathToFileURL(talk).href);
  await click(page, "Start");
  await expect(view(page, "relations")).toBeVisible();
  await page.keyboard.press("PageDown");
  await expect(view(page, "memo")).toContainText("105");
});

test("a version 1 lesson opens", async ({ page }) => {
  await open(page, undefined, "tool=lessons");
  await page.locator("input[accept='.md,.txt']").setInputFiles({
    name: "lesson.md",
    mimeType: "text/markdown",
    buffer: Buffer.from(read("lesson-1.md")),
  });
  await click(page, "As many as b has.");
  await expect(page.getByRole("region", { name: "Lesson" })).toContainText("It gives 700 rows.");
});
