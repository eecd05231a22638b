import { caption, expect, open, settled, test, view } from "./page.mjs";

const names = (page) => view(page, "passes").locator(".pass-name code").allTextContents();

test("a pass shows its diff, and switching it off shows the loss", async ({ page }) => {
  await open(page, undefined, "step=rewrite");
  const passes = view(page, "passes");
  await passes.getByRole("button", { name: /^filter_pushdown/ }).click();
  await expect(view(page, "changes").locator(".role-bad").filter({ hasText: "CrossProduct" })).toHaveCount(2);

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
  for (const result of results) expect(result).toMatch(/^same \d+$/);
});

test("a step that rests on keys draws its chain of dependencies", async ({ page }) => {
  await open(page, undefined, "example=final-grouping");
  await expect(view(page, "changes").locator(".chain li").first()).toContainText("a key of o");
});
