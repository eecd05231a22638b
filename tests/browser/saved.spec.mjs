// What users saved with a released version must keep opening. The files in `tests/saved` never change.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { cells, click, dialog, listed, pageHolding, runOnFiles, showFiles } from "./files.mjs";
import { expect, open, settled, test, view } from "./page.mjs";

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

const LINKS = JSON.parse(read("links-1.json"));

/** Only the fragment changes, so the page is not loaded again for each of many links. */
async function follow(page, link) {
  await page.goto(`./${link}`);
  await settled(page);
  await expect(page.getByRole("alert"), link).toHaveCount(0);
}

const expectStage = (page, stage, link) =>
  expect(page.locator(".timeline [aria-current=step]"), link).toHaveText(new RegExp(`^${stage}`, "i"));

test("a version 1 link opens in its stage, and on its block of joins", async ({ page }) => {
  for (const { link, stage, tables } of LINKS.steps) {
    await follow(page, link);
    await expectStage(page, stage, link);
    for (const name of tables ?? [])
      await expect(view(page, "graph").getByRole("button", { name, exact: true }), link).toBeVisible();
  }
});

test("a version 1 link shows the tabs and views that it names", async ({ page }) => {
  for (const { link, stage, tabs } of LINKS.tabs) {
    await follow(page, link);
    await expectStage(page, stage, link);
    // Views that now share a slot are tabs, and the one that was chosen last is in front.
    await expect(view(page, tabs[0]), link).toBeVisible();
  }
  await follow(page, LINKS.enlarged.link);
  await expect(page.locator(".view")).toHaveText([/101|100\.5/]);
  await follow(page, LINKS.iframe.link);
  await expectStage(page, "search");
  await expect(view(page, "memo")).toContainText(/101|100\.5/);
  await expect(page.getByRole("banner")).toHaveCount(0);

  await page.route("**/host.html", (route) =>
    route.fulfill({
      contentType: "text/html; charset=utf-8",
      body: `<link rel="icon" href="data:,">${LINKS.element}`,
    }),
  );
  await page.goto("host.html");
  await expect(view(page, "memo")).toContainText(/101|100\.5/);
});

test("a version 1 link to a dialog opens it, or the view that it has become", async ({ page }) => {
  for (const { link, dialog: name } of LINKS.tools) {
    await follow(page, link);
    const id = new URLSearchParams(link).get("tool");
    await expect(view(page, id).or(page.getByRole("dialog", { name })), link).toBeVisible();
  }
});

test("version 1's examples open by their names", async ({ page }) => {
  const rewrites = ["transitive-filter", "outer-to-inner", "mark-to-anti", "final-grouping"];
  for (const name of ["worked-example", "system-r", "shop-buyers", "tpch-q5", "movies-m1", ...rewrites]) {
    await follow(page, `#example=${name}&step=fork`);
    await expect(page.locator(".notice"), name).toHaveCount(0);
  }
});

test("a version 1 link to a part of a lesson, or to a set of exercises, opens it", async ({ page }) => {
  for (const { link, stage, section } of [LINKS.lesson, LINKS.ownLesson]) {
    await follow(page, link);
    await expect(
      page.getByRole("region", { name: "Lesson" }).getByRole("heading", { name: section }),
    ).toBeVisible();
    await expectStage(page, stage, link);
  }
  await follow(page, LINKS.exercises.link);
  const forms = page.locator("form.exercise");
  await expect(forms).toHaveCount(LINKS.exercises.problems.length);
  for (const [index, problem] of LINKS.exercises.problems.entries()) {
    // The givens are the rows of its tables.
    for (const row of problem.split("\n").filter((line) => /\t\d/.test(line)))
      await expect(
        forms.nth(index).getByRole("row", { name: row.replaceAll("\t", " "), exact: true }),
      ).toBeVisible();
  }
});

test("version 1 bookmarks show every view that they name", async ({ page }) => {
  const stored = JSON.parse(read("bookmarks-1.json"));
  await page.addInitScript((stored) => Object.assign(localStorage, stored), stored);
  await open(page, undefined, "tool=present");
  await click(page, "Start");
  const parts = { stage: ".slots .view", stages: ".stages", timeline: ".timeline" };
  for (const { moment } of JSON.parse(stored["planscope.talk"])) {
    for (const id of moment.views) {
      const shown = id in parts ? page.locator(parts[id]).first() : view(page, id);
      await expect(shown, id).toBeVisible();
    }
    await settled(page);
    await expect(page.getByRole("alert"), moment.views.join()).toHaveCount(0);
    await page.keyboard.press("PageDown");
  }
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
    await showFiles(page);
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
  await showFiles(page);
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
    await showFiles(page);
    await expect(listed(page)).toHaveCount(8);
    await expect(dialog(page)).not.toContainText("not loaded");
    await click(dialog(page), "Close");
    await page.reload();
  }
});

test("a version 1 link to files says that it needs them", async ({ page }) => {
  await page.goto(`./${read("link-on-files-1.txt")}`);
  await expect(page.getByRole("alert")).toContainText("is on files, and none is loaded");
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
