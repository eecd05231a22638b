import { expect, open, settled, test, view } from "./page.mjs";

const UNAWARE = {
  version: 1,
  dataset: "shop",
  profile: "textbook",
  truth: { users: { correlations: [{ columns: ["city", "age"], strength: 1 }] } },
  query: "SELECT count(*) FROM users JOIN orders ON user_id = users.id WHERE city = 7 AND age = 30",
};

test("the Run stage points at the first bad estimate, and true counts mend it", async ({ page }) => {
  await open(page, UNAWARE, "step=run");
  await expect(view(page, "result").getByRole("cell")).toHaveText("500");
  await expect(view(page, "caption")).toContainText(
    "the filter on users: 2 rows expected, 100 found, 50 times too low",
  );

  await page.getByRole("button", { name: "True counts", exact: true }).click();
  await page.getByLabel("Plan on the true counts").check();
  await expect(view(page, "caption")).toContainText("every estimate was right.");
});

test("a runaway join can be cancelled, and the work stays", async ({ page }) => {
  const query = "SELECT count(*) FROM items a, items b, items c WHERE a.sku + b.sku <> c.sku";
  await open(page, { version: 1, dataset: "shop", query }, "step=finish");
  await page.keyboard.press("End");
  await view(page, "operators").getByRole("button", { name: "Cancel" }).click();
  await expect(view(page, "operators")).toContainText("The run was cancelled.");
  await settled(page);
  await expect(view(page, "query")).toContainText("a.sku + b.sku");
});
