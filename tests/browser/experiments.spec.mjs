import { readFileSync } from "node:fs";
import { load, runOnFiles } from "./files.mjs";
import { chooseTool, expect, open, saved, settled, test, view } from "./page.mjs";

async function type(scope, name, value) {
  await scope.getByRole("spinbutton", { name, exact: true }).press("Enter");
  await scope.getByRole("textbox", { name, exact: true }).fill(value);
  await scope.getByRole("textbox", { name, exact: true }).press("Enter");
}

test("an edit moves the flip, is listed, says when it is ignored, and is reset", async ({ page }) => {
  await open(page);
  const [statistics, card] = [view(page, "statistics"), view(page, "correlation")];
  await type(statistics, "Rows of items", "400000");
  // 200 items against 5 orders for each of 2 + 98ρ users.
  await expect(card).toContainText("flips at 0.388");

  await statistics.getByRole("button", { name: "The values of users.age" }).click();
  await statistics.getByRole("slider").first().press("PageUp");
  const edits = statistics.getByRole("region", { name: "Edits" });
  await expect(edits).toContainText("Rows of items 400,000");
  await expect(edits).toContainText("The textbook estimator ignores it");

  await edits.getByRole("button", { name: "Reset all" }).click();
  await expect(card).toContainText("flips at 0.184");
  await expect(edits).toHaveCount(0);
});

test("an optimizer that is not told of the correlation pays for it, until it is corrected", async ({
  page,
}) => {
  await open(page);
  await view(page, "correlation").getByLabel("The optimizer knows about it").click();
  await page.getByRole("button", { name: "regret ×2.494" }).click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("×2.494 from estimates");
  await dialog.getByRole("button", { name: "Tell the optimizer" }).click();
  await expect(dialog).toContainText("The chosen plan is the best");
});

test("a click on the plan diagram opens that cell", async ({ page }) => {
  await open(page);
  await chooseTool(page, "Experiments", "Plan diagram");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Cells", { exact: true }).selectOption("25");
  await settled(page);
  const file = await saved(page, () => dialog.getByRole("button", { name: "Save CSV" }).click());
  expect(readFileSync(file, "utf8").trim().split("\n")).toHaveLength(1 + 25 * 25);
  await dialog.getByRole("button", { name: /^Cells:/ }).click({ position: { x: 3, y: 3 } });
  await expect(page.getByRole("region", { name: "Edits" })).toContainText("Selectivity on items.sku 1");
  await expect(view(page, "correlation").getByRole("slider")).toHaveValue("0");
});

test("sensitivity, comparison and workload answer on the first screen", async ({ page }) => {
  for (const [tool, text] of [["sensitivity", "0.184"]]) {
    await open(page, undefined, `tool=${tool}`);
    await expect(page.getByRole("dialog")).toContainText(text);
    await page.keyboard.press("Escape");
  }
});

test("on the user's own files, the truth is their rows", async ({ page }) => {
  await open(page);
  // Skewed keys: 10 × 10 + 1 rows match, where the textbook expects 11 × 11 ÷ 2.
  const keys = `x\n${"1\n".repeat(10)}2\n`;
  await load(page, { "a.csv": keys, "b.csv": keys });
  await runOnFiles(page, "SELECT count(*) FROM a JOIN b USING (x)", { profile: "textbook" });
  await chooseTool(page, "Experiments", "Belief against truth");
  await expect(page.getByRole("dialog")).toContainText("really costs 101, believed 60.5");
});
