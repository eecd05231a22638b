// Several files at once, a table's later files, and the questions and errors that come with them.

import { answer, cells, click, dialog, drop, listed, load, remove, runOnFiles, showFiles } from "./files.mjs";
import { chooseScenario, chooseTool, editor, expect, open, settled, test } from "./page.mjs";

const alerts = (page) => dialog(page).getByRole("alert");
const typeOf = (page, column) => dialog(page).getByRole("combobox", { name: column, exact: true });

async function choose(page, column, type) {
  await typeOf(page, column).selectOption(type);
  await expect(typeOf(page, column)).toHaveValue(type);
}

async function reopen(page) {
  await page.goto("about:blank");
  await open(page, undefined, "tool=open");
}

test("of files that are dropped together, the good ones load and each bad one is named", async ({ page }) => {
  await open(page);
  await load(page, { "old.csv": "n\n1\n", "word.csv": "w\n1\nx\n" });
  await drop(page, {
    "day.csv": "d\n01/02/2024\n",
    "old.csv": "a,b\n3,4\n5,6\n7,8,9\n",
    "my photo.png": "?",
    "broken.sql": "CREATE TABLE (",
    "good.csv": "n\n2\n",
    "sales, may.csv": "",
    "my scenario.json": "{ version: 1 }",
  });
  await click(dialog(page), "Replace it");
  await answer(page, "Day first: 2024-02-01");
  await expect(alerts(page)).toHaveText([
    /^Cannot open my photo\.png: it is not/,
    /^old\.csv: line 4/,
    /^This.*broken\.sql, line 1/,
    /^sales, may\.csv: the file is empty/,
    /^my scenario\.json: key must be a string.*line 1/,
  ]);
  // This schema is sound, but an earlier file does not fit it.
  await drop(page, { "strict.sql": "CREATE TABLE word (w int)", "more.csv": "n\n4\n" });
  await expect(alerts(page)).toHaveText([/^strict\.sql: word\.csv/]);
  await settled(page);
  await reopen(page);
  await expect(listed(page)).toHaveText(["old.csv", "word.csv", "day.csv", "good.csv", "more.csv"]);
  await runOnFiles(page, "SELECT old.n + good.n + more.n, d FROM old, good, more, day");
  await expect(cells(page)).toHaveText(["7", "2024-02-01"]);
});

test("removing files can be undone, and a table keeps its chosen types", async ({ page }) => {
  await open(page);
  await load(page, { "t.csv": "id\n1\n" });
  await choose(page, "id", "TEXT");
  await drop(page, { "t.tsv": "id\n2\n" });
  await answer(page, "Add to its rows");
  await remove(page, "t.csv");
  await remove(page, "all");
  await expect(listed(page)).toHaveCount(0);
  await page.keyboard.press("ControlOrMeta+z");
  await expect(listed(page)).toHaveText(["t.tsv"]);
  await page.keyboard.press("Escape");
  await showFiles(page);
  await answer(page, "Undo: bring back t.csv");
  await reopen(page);
  await expect(listed(page)).toHaveText(["t.csv", "t.tsv"]);
  await runOnFiles(page, "SELECT id || '!' FROM t ORDER BY id");
  await expect(cells(page)).toHaveText(["1!", "2!"]);
  await showFiles(page);
  await remove(page, "t.csv");
  await reopen(page);
  await expect(listed(page)).toHaveText(["t.tsv"]);
  await expect(typeOf(page, "id")).toHaveValue("TEXT");
});

test("files that wait behind a question outlive a reload", async ({ page, context }) => {
  await open(page);
  await load(page, { "t.csv": "n\n1\n" });
  await drop(page, { "t.csv": "n\n2\n" });
  await expect(alerts(page)).toContainText("already open");
  await drop(page, { "u.csv": "n\n3\n" });
  const other = await context.newPage();
  await open(other, undefined, "tool=open");
  await expect(listed(other)).toHaveCount(3);
  await other.close();
  await reopen(page);
  await answer(page, "Load u.csv");
  await click(page, "Load t.csv");
  await answer(page, "Add to it");
  await runOnFiles(page, "SELECT sum(t.n * u.n) FROM t, u");
  await expect(cells(page)).toHaveText(["9"]);
  await click(page, "Share");
  await expect(page.getByRole("note")).toContainText("the 2 files named t.csv");
});

test("a file replaces one whose chosen type it does not fit", async ({ page }) => {
  await open(page);
  await load(page, { "t.csv": "id,v\n1,10\n" });
  await choose(page, "id", "TEXT");
  await choose(page, "v", "BIGINT");
  await drop(page, { "t.csv": "id,v,extra\n2,1.5,x\n" });
  await answer(page, "Replace it");
  await expect(dialog(page)).toContainText("chosen for v no longer applies");
  await runOnFiles(page, "SELECT length(id), v, extra FROM t");
  await expect(cells(page)).toHaveText(["1", "1.5", "x"]);
});

test("on a phone, questions and errors come into view, and what was assumed can be changed", async ({
  page,
}) => {
  await page.setViewportSize({ width: 390, height: 700 });
  await open(page);
  await load(page, {
    "people.csv": "Ann,London\nBob,Paris\n",
    "wide.csv": "a,b,c,d,e,f,g,h\n1,2,3,4,5,6,7,8.25\n",
  });
  await expect(dialog(page)).toContainText('starts with "Ann", was taken to name the columns');
  const scrollDown = () => dialog(page).getByText("How to export").scrollIntoViewIfNeeded();
  await scrollDown();
  await drop(page, { "day.csv": "d\n01/02/2024\n" });
  await expect(alerts(page)).toBeInViewport({ ratio: 1 });
  await answer(page, "Month first: 2024-01-02");
  await dialog(page).getByLabel("Dates have the day first").click();
  await expect(dialog(page).getByRole("table", { name: "day.csv" })).toContainText("2024-02-01");
  await scrollDown();
  await typeOf(page, "h").selectOption("DATE");
  await expect(alerts(page)).toBeInViewport({ ratio: 1 });
  const spare = await typeOf(page, "h").evaluate((menu) => {
    const { offsetWidth } = menu;
    menu.style.width = "max-content";
    return offsetWidth - menu.offsetWidth;
  });
  expect(spare).toBeGreaterThanOrEqual(0);
});

test("another file of a needed one's name and size can be read as the scenario did", async ({ page }) => {
  await open(page);
  await load(page, { "z.csv": "zip\n01234\n" });
  const files = [{ name: "z.csv", bytes: 10, options: {}, tables: { z: { zip: "INTEGER" } } }];
  await page.goto("about:blank");
  await runOnFiles(page, "SELECT zip FROM z", { files });
  await click(page, "Read it as the scenario did");
  await expect(cells(page)).toHaveText(["1234"]);
});

for (const [first, second, alone] of [
  ["1.50", "B", /DECIMAL|NUMERIC/],
  ["B", "1.50", "TEXT"],
  ["$12", "€12", "INTEGER"],
]) {
  test(`${second} after ${first} makes a column text, for as long as both files are there`, async ({
    page,
  }) => {
    await open(page, undefined, "tool=open");
    await load(page, { "t.csv": `id,v\n1,${first}\n` });
    await drop(page, { "t.tsv": `id\tv\n2\t${second}\n` });
    await answer(page, "Add to its rows");
    await expect(dialog(page).getByText("1 row into t")).toHaveCount(2);
    if (alone !== "TEXT") await expect(dialog(page)).toContainText("v is text because the table's files");
    await runOnFiles(page, "SELECT v FROM t ORDER BY id");
    await expect(cells(page)).toHaveText([first, second]);
    await showFiles(page);
    await remove(page, "t.tsv");
    await expect(typeOf(page, "v")).toHaveValue(alone);
  });
}

test("every question stays in sight when its dialog is closed, and nothing waits for it", async ({
  page,
}) => {
  const questions = [
    [{ "day.csv": "d\n01/02/2024\n" }, "Day first: 2024-02-01", "day"],
    [{ "amount.csv": "a;b\n1,234;x\n" }, /comma/i, "amount"],
    [{ "sums.csv": "name,n\nAnn,1\nBob,2\nTotal,3\n" }, "Leave such rows out", "sums"],
    [{ "day.tsv": "d\n2024-03-04\n" }, "Replace its rows", "day"],
    [{ "day.tsv": "d\n2024-05-06\n" }, "Replace it", "day"],
  ];
  await open(page);
  await load(page, { "t.csv": "n\n1\n" });
  const question = page.getByRole("alert").filter({ hasText: "Which is meant?" });
  for (const [index, [files, reply, table]] of questions.entries()) {
    await drop(page, files);
    await expect(alerts(page)).toContainText("Which is meant?");
    await page.keyboard.press("Escape");
    await expect(dialog(page)).toHaveCount(0);
    await editor(page).fill(`SELECT n + ${index} FROM t`);
    await expect(cells(page)).toHaveText([String(1 + index)]);
    await expect(page.getByText("Running the plan")).toHaveCount(0);
    if (index === 0) {
      await chooseTool(page, "Export and more", "Picture…");
      await expect(page.getByRole("img", { name: "Preview" })).toBeVisible();
      await page.keyboard.press("Escape");
    }
    await question.getByRole("button", { name: reply }).first().click();
    await expect(question).toHaveCount(0);
    await settled(page);
    await editor(page).fill(`SELECT count(*) > 0 FROM ${table}`);
    await expect(cells(page)).toHaveText(["true"]);
  }
});

test("a question that a reload interrupts is offered again", async ({ page }) => {
  await open(page);
  await load(page, { "t.csv": "n\n1\n" });
  await drop(page, { "day.csv": "d\n01/02/2024\n" });
  await expect(alerts(page)).toContainText("Which is meant?");
  await page.reload();
  await expect(page.getByText("Your database lacks day.csv")).toBeVisible();
  await click(page, "Load it");
  await click(page, "Day first: 2024-02-01");
  await settled(page);
  await editor(page).fill("SELECT d FROM day");
  await expect(cells(page)).toHaveText(["2024-02-01"]);
});

test("a named scenario keeps its edits, and forgetting or replacing it can be undone", async ({ page }) => {
  async function keep(query, button) {
    await editor(page).fill(query);
    await showFiles(page);
    await page.getByLabel("A name for the current scenario").fill("Mine");
    await answer(page, button);
  }
  await open(page, undefined, "example=shop");
  await keep("SELECT 11", "Keep");
  await page.keyboard.press("Escape");
  await keep("SELECT 22", "Replace");
  await answer(page, "Undo: bring back Mine");
  await answer(page, "Forget Mine");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "Forget Mine" })).toBeVisible();
  await reopen(page);
  await answer(page, "Mine");
  await expect(editor(page)).toHaveText("SELECT 11");
  await click(page, "Share");
  await expect(page.getByLabel("The query before your changes")).toBeVisible();
});

test("stored files are one choice away in the scenario menu", async ({ page }) => {
  await open(page);
  await load(page, { "t.csv": "n\n7\n" });
  await page.goto("about:blank");
  await open(page, undefined, "example=shop");
  await chooseScenario(page, "Your database");
  await expect(cells(page)).toHaveText(["7"]);
});
