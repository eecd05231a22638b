import { caption, expect, open, settled, test, view } from "./page.mjs";

const names = (page) => view(page, "passes").locator(".pass-name code").allTextContents();

test("a pass shows its diff, and switching it off shows the loss", async ({ page }) => {
  await open(page, undefined, "step=rewrite");
  const passes = view(page, "passes");
  await passes.getByRole("button", { name: /^filter_pushdown/ }).click();
  await expect(
    view(page, "changes").locator(".role-dropped").filter({ hasText: "CrossProduct" }),
  ).toHaveCount(2);

  await passes.getByLabel("Run filter_pushdown").uncheck();
  await passes.getByLabel("Search the passes").fill("join order");
  await passes.getByLabel("Run join_order").uncheck();
  await expect(passes.getByRole("status")).toContainText("× the usual");
  await passes.getByRole("button", { name: "Restore" }).click();
  await expect(passes.getByRole("status")).toHaveCount(0);
  await expect(passes.getByLabel("Run join_order")).toBeChecked();
});

test("a pass is moved by dragging and by keyboard", async ({ page }) => {
  await open(page, undefined, "step=rewrite.0");
  const passes = view(page, "passes");
  await passes.getByLabel("All").check();
  await passes.getByLabel("Move filter_pullup").dragTo(passes.getByLabel("Move expression_rewriter"));
  await settled(page);
  expect((await names(page)).slice(1, 3)).toEqual(["filter_pullup", "expression_rewriter"]);
  await passes.getByLabel("Move filter_pullup").press("ArrowDown");
  await settled(page);
  expect((await names(page)).slice(1, 3)).toEqual(["expression_rewriter", "filter_pullup"]);
});

test("a rule's example opens at its refusal, and every pass leaves the same rows", async ({ page }) => {
  await open(page, undefined, "step=rewrite&tabs=rules,pass-work");
  await view(page, "rules").getByLabel("Search the rules").fill("outer to inner");
  await view(page, "rules").getByRole("button", { name: "Must not: outer to inner" }).click();
  await expect(caption(page)).toContainText("accepts the rows that are padded with NULLs");
  await settled(page);
  const results = await view(page, "pass-work").locator("tbody td:last-child").allTextContents();
  expect(results.length).toBeGreaterThan(1);
  for (const result of results) expect(result).toMatch(/^same \d+ rows?$/);
});

test("a step that rests on keys draws its chain of dependencies", async ({ page }) => {
  await open(page, undefined, "example=final-grouping");
  await expect(view(page, "changes").locator(".chain li").first()).toContainText("a key of o");
});

test("the step stays at its pass when passes are switched off, and one Undo takes each back", async ({
  page,
}) => {
  await open(page, undefined, "example=tpch-q5&step=rewrite");
  const passes = view(page, "passes");
  const current = passes.locator(".current .pass-name code");
  await passes.getByRole("button", { name: /^filter_pushdown/ }).click();
  await settled(page);
  const sentence = await caption(page).textContent();

  await passes.getByLabel("Run filter_pushdown").uncheck();
  await expect(caption(page)).toContainText(/filter_pushdown.* off/);
  await page.keyboard.press("Control+z");
  await expect(caption(page)).toHaveText(sentence);

  await passes.getByLabel("Run expression_rewriter").uncheck();
  await expect(passes.getByRole("status")).toBeVisible();
  await expect(current).toHaveText("filter_pushdown");
  await passes.getByRole("button", { name: "Restore" }).click();
  await expect(caption(page)).toHaveText(sentence);
});

test("a reload keeps the search of the passes and the form of the changes", async ({ page }) => {
  await open(page, undefined, "example=shop&step=rewrite");
  await view(page, "changes").getByRole("button", { name: "Tree", exact: true }).click();
  await page.getByLabel("Search the passes").fill("pushdown");
  await page.waitForTimeout(600);
  const found = await names(page);
  await page.reload();
  await settled(page);
  expect(await names(page)).toEqual(found);
  await expect(view(page, "changes").getByRole("heading", { name: "Before" })).toBeVisible();
});

test("Work says which tables have no rows", async ({ page }) => {
  const schema = "CREATE TABLE a (x int); CREATE TABLE b (x int); INSERT INTO a VALUES (1), (2)";
  await open(
    page,
    { version: 1, schema, query: "SELECT * FROM a JOIN b USING (x)" },
    "step=finish&tabs=pass-work",
  );
  await expect(view(page, "pass-work")).toContainText("No rows were loaded into b,");
});

test("Changes leads to the next change, and marks the columns that go, without red", async ({ page }) => {
  const schema = "CREATE TABLE a (x int, y int)";
  const query = "SELECT x FROM (SELECT x, y FROM a ORDER BY x LIMIT 5) AS few";
  await open(page, { version: 1, schema, query }, "step=bind");
  const changes = view(page, "changes");
  await changes.getByRole("button", { name: "Go to the next change" }).click();
  await expect(changes.locator(".role-changed, .role-dropped").first()).toBeVisible();
  await view(page, "passes")
    .getByRole("button", { name: /^unused_columns/ })
    .first()
    .click();
  await expect(changes.locator("del").last()).toHaveText(/^(a\.)?y$/);
  await expect(changes.locator(".role-bad")).toHaveCount(0);

  await changes.getByRole("button", { name: "Tree", exact: true }).first().click();
  await expect(changes.locator(".tree").last().locator(".rows").first()).toContainText("5");
});

test("Rules keeps the step's rule in sight", async ({ page }) => {
  await open(page, undefined, "example=final-grouping&tabs=rules");
  const current = view(page, "rules").locator(".current");
  await expect(current).toContainText("final grouping");
  await expect(current).toBeInViewport({ ratio: 0.95 });
});
