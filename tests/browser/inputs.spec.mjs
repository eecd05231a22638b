// The pane's editors of SQL: typing, undoing, one's own tables, and the way out of each error.

import { caption, chooseScenario, editor, expect, open, openInput, settled, test, view } from "./page.mjs";

/** Longer than it takes completions to appear, and a burst of typing to end. */
const pause = (page) => page.waitForTimeout(900);

const schemaEditor = (page) => page.getByRole("textbox", { name: "SQL schema" });
const title = (page) => page.getByRole("button", { name: /^Examples/ });
const lines = (box) => box.locator(".cm-line");

async function write(page, box, text) {
  await box.click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
  await settled(page);
}

test("Enter starts a line however long one has paused, and only takes a completion that was chosen", async ({
  page,
}) => {
  await open(page, undefined, "example=shop");
  await write(page, editor(page), "select * ");
  await page.keyboard.type("from users u");
  await pause(page);
  await expect(page.getByRole("option", { name: /^users/ })).toBeVisible();
  await page.keyboard.press("Enter");
  await page.keyboard.type("join orders o");
  await pause(page);
  await page.keyboard.press("Enter");
  await expect(lines(editor(page))).toHaveText(["select * from users u", "join orders o", ""]);

  await page.keyboard.type("on u.id = o.us");
  await expect(page.getByRole("option", { name: /^user_id/ })).toBeVisible();
  await page.keyboard.press("Tab");
  await page.keyboard.type(" and u.ci");
  await expect(page.getByRole("option", { name: /^city/ })).toBeVisible();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(lines(editor(page)).last()).toHaveText("on u.id = o.user_id and u.city");
});

test("the header's Undo and the editor's keys walk one history", async ({ page }) => {
  await open(page, { version: 1, dataset: "shop", query: "SELECT * FROM users" });
  await editor(page).click();
  await page.keyboard.press("Control+End");
  for (const more of [" WHERE age = 30", " AND city = 7"]) {
    await page.keyboard.type(more);
    await pause(page);
  }
  await page.getByRole("button", { name: /^Undo/ }).click();
  await expect(editor(page)).toHaveText("SELECT * FROM users WHERE age = 30");
  await editor(page).click();
  await pause(page);
  await page.keyboard.press("Control+z");
  await expect(editor(page)).toHaveText("SELECT * FROM users");
  await page.keyboard.press("Control+Shift+z");
  await page.getByRole("button", { name: /^Redo/ }).click();
  await expect(editor(page)).toHaveText("SELECT * FROM users WHERE age = 30 AND city = 7");

  // Opening an example is a step of the same history.
  await chooseScenario(page, "Shop: one order costs");
  await expect(editor(page)).toContainText("count(*)");
  await editor(page).press("Control+z");
  await expect(editor(page)).toHaveText("SELECT * FROM users WHERE age = 30 AND city = 7");
});

test("one's own table takes the place of the dataset's, and the example's title goes", async ({ page }) => {
  await open(page, undefined, "example=shop");
  await openInput(page, "Schema");
  await schemaEditor(page).click();
  await page.keyboard.type("CREATE TABLE orders");
  await pause(page);
  await page.keyboard.type(" (id INT, user_id INT); ");
  await page.keyboard.insertText("INSERT INTO orders VALUES (1, 1), (2, 1), (3, 2);");
  await expect(view(page, "schema").getByRole("button", { name: /^orders/ })).toContainText(
    "replaced by yours",
  );
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(title(page)).toContainText("Your scenario");
  await openInput(page, "Statistics");
  await expect(page.getByRole("spinbutton", { name: "Rows of orders" })).toHaveText("3");

  await openInput(page, "Schema");
  await schemaEditor(page).press("Control+a");
  await page.keyboard.press("Backspace");
  await expect(title(page)).toContainText("Shop: correlation flips the order");

  await write(page, schemaEditor(page), "CREATE TABLE orders (total INT);");
  await page.getByRole("button", { name: "Start without it" }).click();
  await expect(schemaEditor(page)).toHaveText("CREATE TABLE orders (total INT);");
  await page.getByRole("button", { name: "Write one" }).click();
  await write(page, editor(page), "SELECT * FROM users");
  await expect(view(page, "query").getByRole("alert")).toContainText('unknown table "users"');
});

test("a blank scenario leads from nothing to a plan", async ({ page }) => {
  await open(page, undefined, "example=blank");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.getByRole("button", { name: "Use the example" }).click();
  await expect(caption(page)).toContainText("⋈");
  await page.keyboard.press("Control+z");

  // A whole script, pasted where the tables go.
  await view(page, "query").getByRole("button", { name: "the schema" }).click();
  await write(page, schemaEditor(page), "CREATE TABLE orders (id INT);\nSELECT * FROM orders a, orders b;");
  await page.getByRole("button", { name: "Make it the query" }).click();
  await expect(editor(page)).toHaveText("SELECT * FROM orders a, orders b");
  await expect(caption(page)).toContainText("a × b");
  await expect(title(page)).toContainText("Your scenario");
});

test("an error in the other text leads there, and a setting that a link got wrong can be removed", async ({
  page,
}) => {
  const settings = { "search.seed": "many" };
  await open(page, { version: 1, schema: "CREATE TABLE t (x INT", query: "SELECT * FROM t", settings });
  for (let mended = 0; mended < 2; mended++) {
    await page.getByRole("button", { name: /^Open the (schema|settings)/ }).click();
    await settled(page);
    if (await schemaEditor(page).count()) await write(page, schemaEditor(page), "CREATE TABLE t (x INT)");
    else await page.getByRole("button", { name: "Remove: search.seed" }).click();
    await settled(page);
  }
  await expect(page.getByRole("alert")).toHaveCount(0);

  await openInput(page, "Settings");
  const disabled = page.getByRole("textbox", { name: "passes.disabled" });
  await disabled.fill("nope");
  await disabled.press("Enter");
  await expect(page.getByRole("alert")).toContainText("nope");
  await page.getByRole("button", { name: "Keep it empty" }).click();
  await expect(disabled).toHaveValue("");
  await expect(page.getByRole("alert")).toHaveCount(0);
});
