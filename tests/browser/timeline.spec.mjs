import { caption, expect, open, settled, test, view } from "./page.mjs";

// AB has 100 rows, BC 2,000 and ABC 4,000. DPhyp finds the plan for 6,000 before the one for 4,100.
const chain = {
  version: 1,
  profile: "textbook",
  graph: {
    relations: { A: 200, B: 50, C: 400 },
    edges: [
      { between: ["A", "B"], selectivity: 0.01 },
      { between: ["B", "C"], selectivity: 0.1 },
    ],
  },
};

const timeline = (page) => page.getByRole("region", { name: "Timeline" });
const button = (page, name) => timeline(page).getByRole("button", { name, exact: true });
const slider = (page) => timeline(page).getByRole("slider");

test("a stage's name leads to its result, and the timeline says where that is", async ({ page }) => {
  await open(page, chain, "step=0");
  await button(page, "Fork").click();
  await expect(timeline(page)).toContainText("Fork · 6 of 6");
  await expect(timeline(page)).toContainText("best full plan: none yet");
  await button(page, "Search").click();
  await expect(caption(page)).toContainText("After 4 pairs");

  await button(page, "By step").click();
  await page.getByRole("menuitemradio", { name: "full plan" }).click();
  await button(page, "Step back").click();
  await expect(timeline(page)).toContainText("Search · pair 4 of 4");
  await expect(timeline(page)).toContainText("best full plan: 4,100");
  await page.waitForTimeout(600);
  await page.reload();
  await settled(page);
  await button(page, "Step back").click();
  await expect(timeline(page)).toContainText("best full plan: 6,000");
  await page.getByLabel("Go to step").fill(String((await slider(page).getAttribute("aria-valuenow")) - 1));
  await page.keyboard.press("Enter");
  await expect(view(page, "best")).toContainText("Being tried for all tables");
  await expect(timeline(page)).toContainText("best full plan: none yet");
});

test("a step can be typed or dragged to, on a phone too", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await open(page, chain, "step=0");
  const field = page.getByLabel("Go to step");
  await field.fill("0,5");
  await field.press("Enter");
  expect(await field.evaluate((input) => input.validationMessage)).toContain("Which step?");
  await field.fill("12");
  await field.press("Enter");
  await expect(slider(page)).toHaveAttribute("aria-valuenow", "12");

  const { x, y, width } = await slider(page).boundingBox();
  await page.mouse.move(x + 2, y + 12);
  await page.mouse.down();
  await page.mouse.move(x + width + 5, y + 30, { steps: 5 });
  await page.mouse.up();
  await expect(caption(page)).toContainText("The plan is ready");
  expect(await page.evaluate(() => String(getSelection()))).toBe("");
});

test("a fallback is named on the timeline and beside the algorithm's menu", async ({ page }) => {
  await open(page, { ...chain, settings: { "search.pairBudget": 2, "search.fallback": "greedy" } });
  await expect(timeline(page)).toContainText(/Greedy.* took over: the budget is 2 pairs/);
  await expect(view(page, "graph")).toContainText(/Greedy.* took over from/);
  await slider(page).locator(".fallback").click();
  await expect(caption(page)).toContainText("stops at its budget of 2 pairs");
});

test("a query with two join blocks says which is shown, and leads to the other", async ({ page }) => {
  await open(page, {
    version: 1,
    profile: "textbook",
    schema: ["a", "b", "c", "d"].map((table) => `CREATE TABLE ${table} (x INTEGER);`).join(""),
    query: "SELECT a.x FROM a, b WHERE a.x = b.x UNION ALL SELECT c.x FROM c, d WHERE c.x = d.x",
  });
  await button(page, "Join block 2 of 2: c, d").click();
  await page.getByRole("menuitemradio", { name: "Join block 1 of 2" }).click();
  await expect(view(page, "graph").locator(".graph-node .title")).toHaveText(["a", "b"]);
  await button(page, "Fork").click();
  await expect(caption(page)).toContainText("becomes an edge between a and b");
  await button(page, "Bind").click();
  await expect(timeline(page).getByText("Join block")).toBeHidden();
});

/** Drags the thumb to a share of the track, with a rest on the way. Gives the step that it ends on. */
async function dragTo(page, share) {
  const { x, y, width } = await slider(page).boundingBox();
  await page.mouse.move(x + width / 2, y + 12);
  await page.mouse.down();
  await page.waitForTimeout(900);
  await page.mouse.move(x + share * width, y + 12, { steps: 5 });
  await page.mouse.up();
  await settled(page);
  return Number(await slider(page).getAttribute("aria-valuenow"));
}

const expectStep = (page, step) => expect(slider(page)).toHaveAttribute("aria-valuenow", String(step));

test("each drag is one undo step and one Back entry, and leaves the keys to the page", async ({ page }) => {
  await open(page, chain, "step=0");
  const entries = await page.evaluate(() => history.length);
  const [first, second] = [await dragTo(page, 0.7), await dragTo(page, 0.6)];
  expect(second).toBeLessThan(first);
  expect(await page.evaluate(() => history.length)).toBe(entries + 2);
  await page.waitForTimeout(600);
  await page.goBack();
  await expectStep(page, first);
  await page.goForward();
  await expectStep(page, second);

  const third = await dragTo(page, 0.65);
  await page.keyboard.press("PageDown");
  await expectStep(page, third + 1);
  await page.keyboard.press("Control+z");
  await expectStep(page, third);
  await page.keyboard.press("Control+z");
  await expectStep(page, second);

  // Undo ends the playing, or the next step would take the undone one's place.
  await page.keyboard.press("Space");
  await expectStep(page, second + 1);
  await page.keyboard.press("Control+z");
  await expect(button(page, "Play")).toBeVisible();
  await expectStep(page, second);
});

test("a step that was typed can be undone from its field", async ({ page }) => {
  await open(page, chain, "step=3");
  const field = page.getByLabel("Go to step");
  await field.fill("12");
  await field.press("Enter");
  await expectStep(page, 12);
  await field.press("Control+z");
  await expectStep(page, 3);
  await expect(field).toHaveValue("3");
});

test("the algorithm is chosen by its title, and a forced tree stands in its place", async ({ page }) => {
  await open(page, { ...chain, settings: { "search.tree": "A ⋈ (B ⋈ C)" } });
  await expect(button(page, "Search")).toHaveAttribute("title", /Forced tree/);
  await page.getByRole("button", { name: "Release the forced tree" }).click();
  await page.getByRole("button", { name: "Algorithm: DPhyp" }).click();
  await page.getByRole("menuitemradio", { name: /^IKKBZ/ }).click();
  await expect(view(page, "ikkbz").getByRole("table")).toContainText("rank");
});
