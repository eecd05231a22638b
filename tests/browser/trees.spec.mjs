import { readFileSync } from "node:fs";
import { load } from "planscope";
import { legibilityFaults } from "./legibility.mjs";
import { caption, chooseScenario, chooseTool, expect, open, saved, settled, test, view } from "./page.mjs";

/** Fourteen tables in a chain, each with a filter. */
const TABLES = Array.from({ length: 14 }, (_, index) => `t${index}`);
const CHAIN = {
  version: 1,
  schema: TABLES.map((table) => `CREATE TABLE ${table} (id int, next int, kind int);`).join("\n"),
  query: `SELECT count(*) FROM ${TABLES} WHERE ${[
    ...TABLES.slice(1).map((table, index) => `t${index}.next = ${table}.id`),
    ...TABLES.map((table, index) => `${table}.kind > ${100 + index}`),
  ].join(" AND ")}`,
};

const plan = (page) => view(page, "plan");
const choose = (page, name) => plan(page).getByRole("button", { name, exact: true }).click();
const operatorsOf = (node) => [node, ...node.children.flatMap(operatorsOf)];

/** Where each node is drawn, and how faded it is. */
const drawing = (page) =>
  plan(page)
    .locator("g.tree-node")
    .evaluateAll((nodes) =>
      nodes
        .map((node) => ["data-node", "transform", "opacity"].map((name) => node.getAttribute(name)).join())
        .sort(),
    );

test("a plan that does not fit becomes a list, which unfolds to every operator and its rows", async ({
  page,
}) => {
  const run = (await load()).optimize(CHAIN);
  const last = run.outline().stepCount - 1;
  const operators = operatorsOf(run.planAt(last).root);
  await open(page, CHAIN, `step=${last}&tabs=plan`);
  const rows = plan(page).getByRole("listitem");
  expect(await rows.count()).toBeLessThan(operators.length);
  for (const table of TABLES) await expect(plan(page)).toContainText(table);

  await choose(page, "Unfold all");
  await expect(rows).toHaveCount(operators.length);
  for (const { id, op, details, rows } of operators) {
    const row = plan(page).locator(`[data-node="${id}"]`);
    const shown = Number((await row.locator(".rows").getAttribute("title")).replaceAll(",", ""));
    expect(shown / rows).toBeCloseTo(1);
    if (op === "Filter" || op === "HashJoin") expect(await row.textContent()).toContain(details[0].text);
  }

  await page.waitForTimeout(600);
  await page.reload();
  await expect(rows).toHaveCount(operators.length);
});

test("every step's subject is in sight, in the list and in the tree", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.setViewportSize({ width: 1280, height: 720 });
  const run = (await load()).optimize(CHAIN);
  const { first, last } = run.outline().passes.find(({ name }) => name === "filter_pushdown");
  for (const form of ["List", "Tree"]) {
    await open(page, CHAIN, `step=${first}`);
    await choose(page, form);
    for (let step = first + 1; step < last; step++) {
      await page.keyboard.press("ArrowRight");
      await settled(page);
      const subjects = plan(page).locator(".tree-node:is(.role-changed, .role-complement)");
      const present = operatorsOf(run.planAt(step).root).filter(({ id }) =>
        run.step(step).nodes.includes(id),
      );
      for (const { id } of present)
        await expect(subjects.and(page.locator(`[data-node="${id}"]`))).toHaveCount(1);
      for (const subject of await subjects.all()) await expect(subject).toBeInViewport({ ratio: 0.95 });
    }
  }
});

test("an operator that is selected elsewhere is unfolded and brought into sight", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await open(page, CHAIN, "step=run&tabs=plan");
  for (const table of ["t0", "t7", "t13"]) {
    await view(page, "operators").getByRole("button", { name: table, exact: true }).click();
    const selected = plan(page).locator(".selected");
    await expect(selected).toContainText(`Scan ${table}`);
    await expect(selected).toBeInViewport({ ratio: 0.95 });
  }
});

test("pointing at a filter lights the fold that holds it", async ({ page }) => {
  await page.setViewportSize({ width: 1280, height: 720 });
  await open(page, CHAIN, "step=run&tabs=plan");
  const fold = plan(page).locator(".tree-folded").filter({ hasText: "σ" }).first();
  const [, table] = /t(\d+)/.exec(await fold.getAttribute("aria-label"));
  await view(page, "operators")
    .getByRole("button", { name: `σ kind > ${100 + Number(table)}` })
    .hover();
  await expect(fold).toHaveClass(/lit/);
  await expect(plan(page).locator(".lit")).toHaveCount(1);
});

test("a set of tables and the operator that joins them select each other", async ({ page }) => {
  await open(page, undefined, "example=shop&step=run&tabs=counts");
  const [tree, counts] = [view(page, "actual"), view(page, "counts")];
  await counts
    .getByRole("row", { name: /^orders, items / })
    .getByRole("button")
    .click();
  await expect(tree.locator(".selected")).toContainText("orders.id = items.order_id");
  await tree.getByRole("button", { name: /HashJoin, users.id = orders.user_id/ }).press("Enter");
  await expect(counts.locator(".selected")).toContainText("users, orders, items");
});

test("a filter on its way down is drawn where it has come to, with its conditions", async ({ page }) => {
  await open(page, undefined, "example=shop&step=7");
  await expect(caption(page)).toContainText("items.sku = 42");
  await expect(plan(page).locator(".provisional.role-changed")).toContainText("sku = 42");
  await expect(plan(page).locator(".provisional:not(.role-changed)")).toContainText("city = 7");
  await choose(page, "Pushing down 4 filters");
  await expect(plan(page).locator("code")).toHaveCount(4);
});

test("a drag selects no text", async ({ page }) => {
  await open(page, undefined, "example=shop&step=rewrite");
  const grip = page.getByRole("button", { name: "Move filter_pushdown" });
  // Safari asks this of the page when a drag passes over text. Chromium does not, so the test asks.
  const maySelect = () =>
    grip.evaluate((each) =>
      each.dispatchEvent(new Event("selectstart", { bubbles: true, cancelable: true })),
    );
  await grip.hover();
  await page.mouse.down();
  expect(await maySelect()).toBe(false);
  await page.mouse.up();
  expect(await maySelect()).toBe(true);
});

test("a count of rows opens its arithmetic, in the tree and in the list", async ({ page }) => {
  for (const form of ["Tree", "List"]) {
    await open(page, undefined, "example=shop&step=finish");
    await choose(page, form);
    await choose(page, "Explain 50 rows");
    await expect(view(page, "why")).toContainText(/50 rows.*city = 7/s);
  }
});

test("a list can be read in a small companion, and is exported as a list", async ({ page }) => {
  await open(page, CHAIN, "step=finish");
  await plan(page)
    .locator(".tree")
    .evaluate((tree) => {
      tree.style = "flex: none; width: 300px; height: 200px";
    });
  await expect(plan(page).locator(".tree-list.narrow")).toBeVisible();
  expect((await legibilityFaults(page)).filter(({ where }) => where.startsWith("plan "))).toEqual([]);

  const counts = await plan(page).locator(".rows").count();
  const tikz = readFileSync(
    await saved(page, () => chooseTool(page, "Export and more", "Plan as TikZ")),
    "utf8",
  );
  expect(tikz.match(/\\node\[dot\]/g)).toHaveLength(counts);
  expect(tikz.match(/ rows?\};/g)).toHaveLength(counts);
  for (const table of TABLES) expect(tikz).toContain(table);
});

test("after ← is pressed 60 times quickly, the tree comes to rest", async ({ page }) => {
  // A busy or private browser gives frames that follow each other the same time.
  await page.addInitScript(() => {
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (callback) => request((time) => callback(time - (time % 100)));
  });
  await open(page, undefined, "example=tpch-q5&step=70&views=plan,timeline");
  await choose(page, "Tree");
  for (let presses = 0; presses < 60; presses++) await page.keyboard.press("ArrowLeft");
  await page.waitForTimeout(1500);
  await settled(page);
  const atRest = await drawing(page);
  expect(atRest.length).toBeGreaterThan(5);
  await page.reload();
  await expect.poll(() => drawing(page)).toEqual(atRest);
});

test("with reduced motion, no node is ever drawn on its way", async ({ page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await open(page, undefined, "example=shop&step=bind");
  const before = await drawing(page);
  await plan(page).evaluate((view) => {
    window.opacities = new Set();
    const note = () => {
      for (const node of view.querySelectorAll("g.tree-node")) opacities.add(node.getAttribute("opacity"));
    };
    new MutationObserver(note).observe(view, { subtree: true, attributes: true, childList: true });
  });
  for (let presses = 0; presses < 12; presses++) await page.keyboard.press("ArrowRight", { delay: 30 });
  await settled(page);
  expect(await drawing(page)).not.toEqual(before);
  expect(await page.evaluate(() => [...opacities])).toEqual(["1"]);
});

test("after a large tree is panned and zoomed, another example shows its own tree", async ({ page }) => {
  await open(page, CHAIN, "step=finish");
  await choose(page, "Tree");
  await choose(page, "Unfold all");
  await choose(page, "Zoom in");
  await page.waitForTimeout(400);
  const root = plan(page).locator(".tree-node").filter({ hasText: "Aggregate" });
  const before = await root.boundingBox();
  const { x, y, height } = await plan(page).locator(".viewport").boundingBox();
  await page.mouse.move(x + 20, y + height - 40);
  await page.mouse.down();
  await page.mouse.move(x + 20, y - 150, { steps: 4 });
  await page.mouse.up();
  expect((await root.boundingBox()).y).toBeLessThan(before.y);
  await expect(root).not.toBeInViewport();

  await chooseScenario(page, "Shop: correlation flips the order");
  await settled(page);
  await page.getByRole("button", { name: /^Finish/ }).click();
  await expect(plan(page).locator("g.tree-node")).toHaveCount(9);
  for (const node of await plan(page).locator("g.tree-node").all())
    await expect(node).toBeInViewport({ ratio: 1 });
});
