import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { click } from "./files.mjs";
import { describeFault, legibilityFaults } from "./legibility.mjs";
import { chooseExperiment, editor, expect, goToPlace, open, saved, settled, test, view } from "./page.mjs";

test("a talk steps through its bookmarks with a clicker, and saves as one file", async ({
  page,
  context,
}) => {
  await open(page, undefined, "step=fork&tool=present");
  const bookmark = () => page.getByRole("button", { name: "Bookmark this moment" }).click();
  await bookmark();
  await page.getByLabel("Notes of bookmark 1").fill("Ask the room first.");
  await page.locator(".timeline").getByRole("button", { name: "Search", exact: true }).press("Enter");
  await editor(page).fill("SELECT * FROM users a, users b WHERE a.id = b.id");
  await page.getByLabel("The stage’s own views").uncheck();
  await page.getByRole("checkbox", { name: "Memo", exact: true }).check();
  await bookmark();
  const file = await saved(page, () => page.getByRole("button", { name: "Save the talk" }).click());

  const hall = await context.newPage();
  await hall.goto(pathToFileURL(file).href);
  await hall.getByRole("button", { name: "Start" }).click();
  await expect(view(hall, "relations")).toBeVisible();
  await expect(hall.getByRole("button", { name: "Share" })).toHaveCount(0);
  await hall.keyboard.press("n");
  await expect(hall.getByText("Ask the room first.")).toBeVisible();
  await hall.keyboard.press("PageDown");
  await expect(view(hall, "memo")).toContainText("10,000");
  await expect(view(hall, "memo")).not.toContainText("orders");
  await expect(view(hall, "graph")).toHaveCount(0);
  await hall.keyboard.press("PageUp");
  await expect(view(hall, "relations")).toBeVisible();
  await hall.keyboard.press("Escape");
  await expect(hall.getByRole("button", { name: "Share" })).toBeVisible();

  await page.locator("input[type=file][accept='.html']").setInputFiles(file);
  await expect(page.getByLabel("Notes of bookmark 3")).toHaveValue("Ask the room first.");
});

test("a view that is ticked after bookmarking is shown, and a deleted bookmark comes back", async ({
  page,
}) => {
  await open(page, undefined, "example=shop&tool=present");
  await click(page, "Bookmark this moment");
  await page.getByLabel("Notes of bookmark 1").fill("Pause");
  await click(page, "Delete bookmark 1");
  await page.getByRole("button", { name: /^Undo: bring back/ }).click();
  await expect(page.getByLabel("Notes of bookmark 1")).toHaveValue("Pause");
  await page.getByRole("checkbox", { name: "Query", exact: true }).check();
  await click(page, "Start");
  await expect(page.getByRole("region", { name: "Talk" })).toBeVisible();
  await expect(view(page, "query")).toBeVisible();
});

test("a bookmark of an experiment keeps what was set in it, through a file too", async ({ page }) => {
  await open(page, undefined, "example=shop&tool=robustness");
  await click(page, "20 orders");
  await click(page, "Present");
  await click(page, "Bookmark this moment");
  const file = await saved(page, () => click(page, "Save the talk"));
  await click(page, "Delete bookmark 1");
  await goToPlace(page, "Explore");
  await page.locator("input[accept='.html']").setInputFiles(file);
  await expect(page.locator(".bookmark")).toHaveCount(1);
  await click(page, "Start");
  await expect(page.getByRole("button", { name: "20 orders" })).toHaveAttribute("aria-pressed", "true");

  await page.keyboard.press("Escape");
  await click(page, "Present");
  const broken = readFileSync(file, "utf8").replaceAll('"place":"what-if"', '"place":"nowhere"');
  await page
    .locator("input[accept='.html']")
    .setInputFiles({ name: "my talk.html", mimeType: "text/html", buffer: Buffer.from(broken) });
  await expect(page.locator(".notice")).toContainText(
    "In bookmark 1 of my talk.html, “place” cannot be read",
  );
});

test("the first screen makes a plain slide that reads from afar, and the clicker turns it after a drag", async ({
  page,
}) => {
  await page.setViewportSize({ width: 1920, height: 1080 });
  await open(page);
  await click(page, "Present");
  await click(page, "Bookmark this moment");
  await chooseExperiment(page, "Sweep");
  await click(page, "Bookmark this moment");
  await click(page, "Start");
  await settled(page);
  await expect(page.getByRole("heading", { level: 2 })).toHaveText(["Shop: correlation flips the order"]);
  await expect(page.locator(".view").locator("input, select, textarea")).toHaveCount(1);
  expect((await legibilityFaults(page, 24)).map(describeFault)).toEqual([]);

  const chosen = view(page, "correlation").locator(".contender", { hasText: "chosen" });
  await expect(chosen).toContainText("Start with users");
  const { x, y, width, height } = await page.getByRole("slider").boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  await expect(chosen).toContainText("Start with items");
  await page.keyboard.press("PageDown");
  await expect(page.getByRole("region", { name: "Talk" }).getByRole("heading")).toHaveText(/Sweep$/);
  await expect(view(page, "sweep")).toBeVisible();
});
