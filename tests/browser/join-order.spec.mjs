// The experiments on join order: Why not my plan?, Race, Plan space and the graph sandbox.

import { caption, chooseExperiment, chooseScenario, expect, open, settled, test, view } from "./page.mjs";

// AB has 100 rows, BC 2,000 and ABC 4,000.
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

const button = (scope, name) => scope.getByRole("button", { name, exact: true }).first();

async function reload(page) {
  await page.waitForTimeout(900);
  await page.reload();
  await settled(page);
}

test("a tree is dragged together, shown where it lost, and forced", async ({ page }) => {
  await open(page, chain, "tool=why-not");
  const whyNot = view(page, "why-not");
  await button(whyNot, "C").dragTo(button(whyNot, "B"));
  await reload(page);
  await button(whyNot, "A").click();
  await button(whyNot, "B ⋈ C").click();
  await expect(whyNot).toContainText("It costs 6,000 against the chosen plan's 4,100");

  await button(whyNot, "Show where it lost").click();
  await expect(caption(page)).toContainText("6,000");
  await expect(view(page, "pairs")).toContainText("A, B, C");

  await chooseExperiment(page, "Why not my plan?");
  await button(whyNot, "Force it").click();
  await expect(caption(page)).toContainText(/A ⋈ \(B ⋈ C\).* 6,000/);
});

test("a typed tree survives a reload, and starting again takes its verdict away", async ({ page }) => {
  await open(page, chain, "tool=why-not");
  const whyNot = view(page, "why-not");
  const text = whyNot.getByLabel("Your join tree", { exact: true });
  await text.fill("A JOIN (B JOIN C)");
  await reload(page);
  await expect(whyNot).toContainText("It costs 6,000");
  await text.fill("A JOIN (B JOIN");
  await expect(whyNot.getByRole("alert")).toBeVisible();
  await expect(whyNot).not.toContainText("6,000");

  await page.waitForTimeout(900);
  await button(whyNot, "Start from this order").click();
  await expect(whyNot).toContainText("It costs 4,100");
  await button(whyNot, "Start again").click();
  await expect(whyNot).not.toContainText("It costs");
  await expect(text).toHaveValue("");
  await button(page, "Undo").click();
  await expect(whyNot).toContainText("It costs 4,100");
});

test("a race shows each algorithm's plan and its cost", async ({ page }) => {
  // As written, C is joined with B first.
  const { A, B, C } = chain.graph.relations;
  await open(page, { ...chain, graph: { ...chain.graph, relations: { C, B, A } } }, "tool=race");
  const race = view(page, "race");
  const written = race.getByRole("row", { name: /^Written order/ });
  await expect(written).toContainText(`${(6000 / 4100).toFixed(2)}×`);
  const letter = await written.locator(".chip").textContent();
  const plans = race.getByRole("table", { name: "The plans that were found" });
  await expect(plans.getByRole("row", { name: new RegExp(`^${letter} `) })).toContainText(/⋈.*6,000/);
  await expect(plans.getByRole("row", { name: /^A / })).toContainText("4,100");
});

test("in a query with two groups of joins, either can be chosen, and the choice is kept", async ({
  page,
}) => {
  const tables = [..."abcdefg"].map((name) => `CREATE TABLE ${name} (${name}1 INT, ${name}2 INT);`);
  const query = `SELECT a1 FROM a, b, c WHERE a2 = b1 AND b2 = c1
    UNION ALL SELECT d1 FROM d, e, f, g WHERE d2 = e1 AND e2 = f1 AND f2 = g1`;
  await open(page, { version: 1, schema: tables.join(""), query }, "tool=plan-space");
  // A chain of n tables has the Catalan number C(n - 1) of trees.
  await expect(view(page, "plan-space")).toContainText("joined in 5 orders");
  await page.getByLabel("Group of joins").selectOption({ label: "1: a, b, c" });
  await reload(page);
  await expect(view(page, "plan-space")).toContainText("joined in 2 orders");

  // Each group has a tree of its own in Why not.
  await chooseExperiment(page, "Why not my plan?");
  const text = page.getByLabel("Your join tree", { exact: true });
  await text.fill("a JOIN (b JOIN c)");
  await page.getByLabel("Group of joins").selectOption({ label: "2: d, e, f, g" });
  await expect(text).toHaveValue("");
  await page.getByLabel("Group of joins").selectOption({ label: "1: a, b, c" });
  await expect(text).toHaveValue("a JOIN (b JOIN c)");
});

const pairs = (page) => view(page, "sandbox").getByRole("row", { name: /^pairs/ });

test("a graph drawn in the sandbox is counted, planned and raced", async ({ page }) => {
  await open(page, chain, "tool=sandbox");
  const sandbox = view(page, "sandbox");
  await expect(pairs(page)).toContainText("20");
  // Joining its ends makes the chain of five a cycle.
  for (const name of ["A", "E"]) await button(sandbox, name).click();
  await expect(pairs(page)).toContainText("40");
  await button(sandbox, "Plan this graph").click();
  await expect(caption(page)).toContainText("40 pairs");

  await chooseExperiment(page, "Race");
  await expect(page.getByRole("table", { name: "Race" }).getByRole("row")).toHaveCount(13);
  await button(view(page, "race"), "IKKBZ").click();
  await expect(view(page, "ikkbz").getByRole("table")).toContainText("rank");
});

test("a sandbox graph survives a reload, another example and another shape", async ({ page }) => {
  await open(page, chain, "tool=sandbox");
  const sandbox = view(page, "sandbox");
  await button(sandbox, "star").click();
  await sandbox.getByLabel("Name of A").fill("constructor");
  await sandbox.getByLabel("Selectivity of constructor – B").fill("1/7");
  await button(sandbox, "Remove E").click();
  const expectMine = async () => {
    await expect(sandbox.getByLabel("Selectivity of constructor – B")).toHaveValue("1/7");
    // A star of n tables has (n - 1) × 2^(n - 2) pairs.
    await expect(pairs(page)).toHaveText("pairs12");
  };
  await reload(page);
  await expectMine();

  await chooseScenario(page, /^Q3:/);
  await chooseExperiment(page, "Graph sandbox");
  await expectMine();
  await button(sandbox, "chain").click();
  await reload(page);
  await expect(pairs(page)).toHaveText("pairs20");
  await button(sandbox, "my graph").click();
  await expectMine();
});

test("0,5 in the sandbox is a question, and what was typed last is what is planned", async ({ page }) => {
  await open(page, chain, "tool=sandbox");
  const sandbox = view(page, "sandbox");
  async function type(label, text) {
    await sandbox.getByLabel(label).selectText();
    await page.keyboard.type(text, { delay: 40 });
  }
  await sandbox.getByRole("slider", { name: "Tables" }).fill("2");
  await expect(pairs(page)).toHaveText("pairs1");
  await type("Rows of A", "10,000");
  await type("Selectivity of A – B", "0,5");
  await page.waitForTimeout(900);
  await expect(button(sandbox, "Plan this graph")).toBeDisabled();
  await expect(sandbox.getByRole("alert")).toContainText("Did you mean 0.5?");
  await button(sandbox, "Use 0.5").click();

  await type("Rows of B", "5k");
  await button(sandbox, "Plan this graph").click();
  await expect(caption(page)).toContainText((10_000 * 5_000 * 0.5).toLocaleString("en-US"));
});

test("on a phone, every table of the sandbox has its rows", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await open(page, undefined, "example=shop&tool=sandbox");
  await expect(view(page, "sandbox").locator(".graph-node text:not(.title)")).toHaveCount(5);
});
