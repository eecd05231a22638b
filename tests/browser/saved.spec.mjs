// What users saved with a released version must keep opening. The files in `tests/saved` never change.

import { readFileSync } from "node:fs";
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
