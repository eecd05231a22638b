import { needsShared } from "../support/shared.mjs";
import { describeFault, legibilityFaults } from "./legibility.mjs";
import { caption, expect, jobScenario, open, settled, test, tpcdsScenario, view } from "./page.mjs";

/** A chain has a set for each stretch of it. */
const chainOf = (names) => ({
  version: 1,
  profile: "textbook",
  graph: {
    relations: Object.fromEntries(names.map((name, index) => [name, 100 * (index + 1)])),
    edges: names.slice(1).map((name, index) => ({ between: [names[index], name], selectivity: 0.01 })),
  },
});

const memo = (page) => view(page, "memo");
const rows = (page) => memo(page).locator("tbody .memo-row");
const rowOf = (page, set) => rows(page).filter({ has: page.getByRole("img", { name: set, exact: true }) });
const node = (page, name) => view(page, "graph").getByRole("button", { name, exact: true });
const searchField = (page) => page.getByLabel("Sets with these tables");

test("the memo is searched by typing or clicking, and sorted, and a reload keeps both", async ({ page }) => {
  await open(page, chainOf([..."ABCDE"]));
  await expect(memo(page)).toContainText("15 sets");
  await searchField(page).pressSequentially("b, nope");
  await expect(memo(page)).toContainText("8 of 15");
  await expect(memo(page)).toContainText("No table of this join is called “nope”");
  await searchField(page).fill("B");
  await node(page, "C").click();
  await expect(searchField(page)).toHaveValue("B, C");
  await expect(memo(page)).toContainText("6 of 15");
  await expect(view(page, "best")).toContainText(
    "In the memo for B, C: cost 0 + 0 for the inputs + 600 for this join = 600",
  );

  // Each table multiplies the rows by a hundredth of its own.
  await memo(page).getByRole("button", { name: "rows" }).click();
  await memo(page).getByRole("button", { name: "rows" }).click();
  const descending = [/12,000/, /12,000/, /2,400/, /2,400/, /600/, /600/];
  const counts = rows(page).locator("td > button.num");
  await expect(counts).toHaveText(descending);
  await page.waitForTimeout(600);
  await page.reload();
  await expect(counts).toHaveText(descending);
  await expect(node(page, "C")).toHaveAttribute("aria-pressed", "true");
});

test("a number in the memo opens its arithmetic", async ({ page }) => {
  await open(page, chainOf([..."ABC"]));
  await rowOf(page, "A, B").getByRole("button").first().click();
  await expect(view(page, "why")).toContainText("200 rows");
  await rowOf(page, "A, B, C").getByRole("button").last().click();
  await expect(view(page, "best")).toContainText("200 + 0 for the inputs + 600 for this join = 800");
});

test("a set that has no plan says so, and a click in the plan leaves the plan whole", async ({ page }) => {
  await open(page, chainOf([..."ABC"]));
  await view(page, "best").getByRole("button", { name: /^C,/ }).click();
  await expect(rowOf(page, "C")).toHaveClass(/selected/);
  await expect(view(page, "best")).toContainText("Chosen for all tables");
  await node(page, "A").click();
  await node(page, "C").click();
  await expect(view(page, "best")).toContainText("The memo has no plan for A, C.");
});

test("the chosen plan's row is in sight when the search ends, though it was found early", async ({
  page,
}) => {
  await open(page, undefined, "example=tpch-q5");
  const cost = await caption(page).locator(".strong").first().textContent();
  await expect(rows(page).filter({ hasText: "chosen" }).locator(".memo-cost")).toHaveText(cost);
});

test("Inside DPhyp scrolls to the line that is running", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 600 });
  await open(page, chainOf([..."ABC"]), "step=search.8&tabs=dphyp");
  const line = view(page, "dphyp").locator("[aria-current]");
  await expect(line).toContainText("S₂ ∪ N can join");
  await expect(line).toBeInViewport({ ratio: 1 });
});

test("sixty tables and long names are legible, with the step's columns in sight", async ({ page }) => {
  await page.setViewportSize({ width: 1100, height: 720 });
  const long = ["customer_demographics_of_the_billing_party", "averylongaliaswithoutanyunderscores", "d"];
  for (const names of [long, Array.from({ length: 60 }, (_, index) => `t${index}`)]) {
    await open(page, chainOf(names), `step=search.${names.length + 2}`);
    const lines = await view(page, "graph").locator(".graph-node .title").allTextContents();
    expect(lines.join("")).toBe(names.join(""));
    await memo(page)
      .getByRole("button", { name: `Sets with ${names.at(-1)}` })
      .click({ trial: true });
    expect((await legibilityFaults(page)).map(describeFault)).toEqual([]);
  }
});

/** The labels that touch a node. */
const coveredLabels = (page) =>
  view(page, "graph").evaluate((graph) => {
    const nodes = [...graph.querySelectorAll(".graph-node path")].map((path) => path.getBoundingClientRect());
    return [...graph.querySelectorAll(".graph-labels text")].flatMap((label) => {
      const a = label.getBoundingClientRect();
      const meets = (b) =>
        a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 1 && b.top < a.bottom - 1;
      return nodes.some(meets) ? label.textContent : [];
    });
  });

for (const [title, scenario, tables] of [
  ["JOB 29a", () => jobScenario("29a"), 17],
  ["TPC-DS Q64", () => tpcdsScenario(64), 18],
]) {
  test(`in ${title}, the graph holds still, the step's rows are in sight, and every view can be read`, async ({
    page,
  }) => {
    test.skip(Boolean(needsShared.skip), needsShared.skip || "");
    await page.setViewportSize({ width: 1280, height: 720 });
    await open(page, scenario(), "step=1000");
    const nodes = view(page, "graph").locator(".graph-node path");
    const outlines = () => nodes.evaluateAll((paths) => paths.map((path) => path.getAttribute("d")));
    await expect(nodes).toHaveCount(tables);
    const before = await outlines();
    const step = page.getByLabel("Go to step");
    for (const [typed, index] of [
      ["300,001", 300_001],
      ["1234", 1234],
      ["444k", 444_000],
    ]) {
      await step.fill(typed);
      await step.press("Enter");
      await expect(caption(page)).toHaveAttribute("data-step", String(index));
      await settled(page);
      for (const role of ["subgraph", "complement"])
        await expect(memo(page).locator(`tbody .role-${role}`)).toBeInViewport({ ratio: 0.9 });
      expect(await memo(page).locator("tr").count()).toBeLessThan(30);
      expect(await outlines()).toEqual(before);
      expect(await coveredLabels(page)).toEqual([]);
      expect((await legibilityFaults(page)).map(describeFault)).toEqual([]);
    }

    // The memo stays where it is scrolled to, and the step's rows keep to its edge.
    await memo(page)
      .getByRole("group", { name: "Memo entries" })
      .evaluate((list) => list.scrollTo(0, 0));
    const firstTable = await view(page, "graph").locator(".graph-node").first().getAttribute("aria-label");
    await expect(rows(page).first().getByRole("img")).toHaveAccessibleName(firstTable);
    await expect(memo(page).locator("tbody .role-subgraph")).toHaveCount(1);

    for (const tab of ["Inside DPhyp", "Lattice", "Pairs"]) {
      await page.getByRole("button", { name: tab, exact: true }).click();
      for (const [width, height] of [
        [1440, 900],
        [390, 844],
        [1280, 720],
      ]) {
        await page.setViewportSize({ width, height });
        await settled(page);
        expect((await legibilityFaults(page)).map(describeFault), `${tab} at ${width}`).toEqual([]);
      }
    }
  });
}

test("on a phone, the graph holds still while DPhyp's calls come and go", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await open(page, chainOf([..."ABC"]), "step=search.0&tabs=dphyp");
  const before = await node(page, "C").boundingBox();
  for (let step = 0; step < 6; step++) await page.keyboard.press("ArrowRight");
  await expect(view(page, "dphyp").locator("[aria-current]")).toHaveCount(1);
  await settled(page);
  expect(await node(page, "C").boundingBox()).toEqual(before);
});

test("a row that scrolls from under the pointer no longer lights its tables", async ({ page }) => {
  await open(page, chainOf([..."ABCDEFGH"]));
  const lit = view(page, "graph").locator(".graph-node.lit");
  await rows(page).nth(1).hover();
  await expect(lit).not.toHaveCount(0);
  await page.mouse.wheel(0, -2000);
  await expect(rows(page).first().getByRole("img")).toHaveAccessibleName("A");
  await expect(lit).toHaveCount(0);
});
