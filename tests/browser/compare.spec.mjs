import { chooseExperiment, chooseScenario, expect, open, settled, test, view } from "./page.mjs";

const button = (scope, name) => scope.getByRole("button", { name }).first();
const file = (name, text) => ({ name, mimeType: "application/json", buffer: Buffer.from(text) });

// Under this profile a join costs its rows, which are the product of the tables' and the selectivity.
const graph = (rows) => ({
  version: 1,
  title: `${rows} rows`,
  profile: "textbook",
  graph: { relations: { A: rows, B: 50 }, edges: [{ between: ["A", "B"], selectivity: 0.1 }] },
});

test("Compare names the step that its links open", async ({ page }) => {
  await open(page, undefined, "example=shop&tool=compare");
  const compare = view(page, "compare");
  await expect(compare).toContainText("“Profile Default” gives the same plan");
  await compare.getByRole("combobox").selectOption({ label: "Profile System R" });
  await settled(page);
  const [, step] = (await compare.getByText(/^step \d+$/).textContent()).split(" ");
  await button(compare, `Go to step ${step}`).click();
  await expect(page.locator("[aria-valuetext^='Step']")).toHaveAttribute("aria-valuenow", step);
});

test("a pinned scenario outlasts another example and a reload, until it is forgotten", async ({ page }) => {
  await open(page, graph(200), "tool=compare");
  const compare = view(page, "compare");
  await button(compare, "Pin this one").click();
  await chooseScenario(page, /^Q3:/);
  await chooseExperiment(page, "Compare");
  await page.waitForTimeout(900);
  await page.reload();
  await expect(compare.getByRole("region", { name: "Pinned 1: 200 rows" })).toContainText("cost 1,000");
  await button(compare, "Forget it").click();
  await expect(compare).not.toContainText("Pinned");
});

test("a file is compared, and one that is no scenario is named", async ({ page }) => {
  await open(page, graph(200), "tool=compare");
  const compare = view(page, "compare");
  await compare.locator("input[type=file]").setInputFiles(file("notes.json", "{ nope }"));
  await expect(compare.getByRole("alert")).toContainText(/^notes\.json is not a scenario/);
  await expect(compare.getByRole("alert")).toContainText("Share › Save the scenario");
  const broken = JSON.stringify({ version: 1, query: "SELECT * FROM nope" });
  await compare.locator("input[type=file]").setInputFiles(file("broken.json", broken));
  await expect(compare.getByRole("alert")).toContainText("“broken.json” cannot be planned. Unknown table");
  await compare.locator("input[type=file]").setInputFiles(file("other.json", JSON.stringify(graph(600))));
  await expect(compare.getByRole("region", { name: "other.json" })).toContainText("cost 3,000");
  await expect(compare.getByRole("alert")).toHaveCount(0);
});
