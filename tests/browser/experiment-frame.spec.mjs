// What all experiments share: progress, cancelling, saving, old results, and being a view.

import { readFileSync } from "node:fs";
import { describeFault, legibilityFaults } from "./legibility.mjs";
import {
  chooseExperiment,
  chooseTool,
  editor,
  expect,
  linkTo,
  open,
  openInput,
  saved,
  settled,
  test,
  view,
} from "./page.mjs";

const button = (scope, name) => scope.getByRole("button", { name, exact: true });
const save = async (page, format) =>
  readFileSync(await saved(page, () => button(page, `Save ${format}`).click()), "utf8");

const filled = {
  version: 1,
  schema: `CREATE TABLE small AS SELECT i AS id FROM range(10) t(i);
    CREATE TABLE large AS SELECT i % 100 AS id FROM range(1000) t(i);`,
  query: "SELECT count(*) FROM small JOIN large USING (id)",
};

async function expectOld(experiment) {
  await expect(experiment.getByText("These results are old.")).toBeVisible();
  await expect(experiment.locator(".experiment-results")).toHaveCSS("opacity", /^0\./);
  for (const format of ["CSV", "JSON"]) await expect(button(experiment, `Save ${format}`)).toBeDisabled();
}

async function expectCurrent(experiment) {
  await expect(button(experiment, "Save CSV")).toBeEnabled();
  await expect(experiment.locator(".stale")).toHaveCount(0);
  await expect(experiment).not.toContainText("These results are old.");
}

test("after a change of setting, results that are made on demand are old until they are made again", async ({
  page,
}) => {
  await open(page, filled, "tool=measure");
  const measure = view(page, "measure");
  await button(measure, "Run 1 query").click();
  await expectCurrent(measure);
  const before = await save(page, "JSON");

  await openInput(page, "Settings");
  await view(page, "settings").getByLabel("transfer.filter", { exact: true }).selectOption("exact");
  await page.waitForTimeout(900);
  await expectOld(measure);
  await button(page, "Undo").click();
  await expectCurrent(measure);
  expect(await save(page, "JSON")).toBe(before);

  await measure.getByLabel("transfer.mode after").selectOption("bloom-join");
  await expectOld(measure);
  await button(measure, "Start again").click();
  await expectCurrent(measure);
  expect(JSON.parse(await save(page, "JSON")).means[1].settings).toEqual({ "transfer.mode": "bloom-join" });
});

test("while the query is broken, an experiment's results are old and cannot be saved", async ({ page }) => {
  await open(page, filled, "tool=race&pane=query");
  const race = view(page, "race");
  await expectCurrent(race);
  await editor(page).press("ControlOrMeta+End");
  await editor(page).pressSequentially(" )", { delay: 50 });
  await page.waitForTimeout(900);
  await expectOld(race);
  await editor(page).press("Backspace");
  await expectCurrent(race);
});

test("results are old while new ones are made, and a cancelled experiment keeps what it has found", async ({
  page,
}) => {
  // Each distinct order is run once, and these tables have so many that the work far outlasts a click.
  const query = `SELECT count(*) FROM lineitem, orders, part, supplier, customer, nation a, nation b, region
    WHERE l_orderkey = o_orderkey AND l_partkey = p_partkey AND l_suppkey = s_suppkey AND o_custkey = c_custkey
    AND s_nationkey = a.n_nationkey AND c_nationkey = b.n_nationkey AND b.n_regionkey = r_regionkey`;
  await open(page, { version: 1, dataset: "tpch", query });
  await chooseExperiment(page, "Robustness");
  const robustness = view(page, "robustness");
  await button(robustness, "200 orders").click();
  await robustness.locator(".experiment-results:not(.stale) .chart-dot").first().waitFor({ timeout: 30_000 });
  await button(robustness, "Cancel").click();
  await expect(robustness).toContainText("these findings are incomplete");
  const { series } = JSON.parse(await save(page, "JSON")).robustness;
  expect(series[0].orders.length).toBeLessThan(200);
  await expect(robustness.locator(".chart-dot")).toHaveCount(series.flatMap(({ orders }) => orders).length);

  // The old results may stand for only a moment, so the page itself watches for them.
  const dimmed = robustness.evaluate(
    (root) =>
      new Promise((resolve) => {
        const check = () =>
          root.querySelector(".experiment-results.stale .chart-dot") && resolve(root.textContent);
        new MutationObserver(check).observe(root, { subtree: true, attributes: true });
      }),
  );
  await button(robustness, "50 orders").click();
  expect(await dimmed).toContain("These results are old.");
  await button(robustness, "Cancel").click();
  await button(robustness, "Start again").click();
  await expect(button(robustness, "Cancel")).toBeVisible();
});

test("a race's CSV and JSON hold the same times, so saving does not race again", async ({ page }) => {
  await open(page, filled, "tool=race");
  const [header, ...rows] = (await save(page, "CSV")).trim().split("\n");
  const column = header.split(",").indexOf("ms");
  const { entries } = JSON.parse(await save(page, "JSON"));
  const times = rows.map((row) => Number(row.split(",")[column]));
  expect(times).toHaveLength(entries.length);
  for (const [index, time] of times.entries()) expect(time).toBeCloseTo(entries[index].milliseconds, 9);
});

test("with no query, an experiment says what it lacks, and leads there", async ({ page }) => {
  await open(page, { version: 1, dataset: "shop", query: "" }, "tool=race");
  await expect(view(page, "race")).toContainText("Write a query first");
  await button(view(page, "race"), "Open the query").click();
  await expect(editor(page)).toBeVisible();
});

test("experiments that run the query say when its tables hold no rows", async ({ page }) => {
  const query = "SELECT count(*) FROM small JOIN hollow USING (id)";
  const halfFilled = { ...filled, schema: `${filled.schema} CREATE TABLE hollow (id INT)`, query };
  for (const id of ["robustness", "techniques"]) {
    await open(page, halfFilled, `tool=${id}`);
    await expect(view(page, id)).toContainText("No rows were loaded into hollow,");
    await open(page, filled, `tool=${id}`);
    await expect(view(page, id)).not.toContainText("No rows");
  }
});

/** Words that only each one's results have, or else its first question. */
const EMBEDDED = {
  correlation: /\d/,
  sweep: /\d/,
  diagram: /⋈/,
  sensitivity: /\d/,
  regret: /\d/,
  compare: "Profile",
  "why-not": "The order to beat",
  race: "DPhyp",
  "plan-space": "can be joined in",
  robustness: "With transfer",
  techniques: "Join order alone",
  workload: "geometric mean",
  measure: "Run ",
  sandbox: "bushy trees",
  bloom: "block 7",
  "real-plan": "Paste a slow plan",
};

test("every experiment can be embedded on its own, in an iframe or as an element", async ({ page }) => {
  test.slow();
  const expectShown = async (scope, id) => {
    const body = view(scope, id).locator(".card-body").first();
    await expect(body, id).toContainText(EMBEDDED[id]);
    expect((await body.boundingBox()).height, id).toBeGreaterThan(300);
  };
  for (const id of Object.keys(EMBEDDED)) {
    await page.goto("about:blank");
    await page.goto(`./${linkTo(undefined, `example=shop&views=${id}&embed=1`)}`);
    await expectShown(page, id);
  }

  const scenario = JSON.stringify({
    version: 1,
    dataset: "shop",
    query:
      "SELECT count(*) FROM users, orders, items WHERE users.id = user_id AND orders.id = order_id AND city = 7 AND age = 30",
  });
  const body = `<!doctype html><link rel="icon" href="data:,"><script src="element.js"></script>
    <plan-scope views="query"><script type="application/json">${scenario}</script></plan-scope>`;
  await page.route("**/host.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.goto("host.html");
  const scope = page.locator("plan-scope");
  await settled(scope);
  for (const id of Object.keys(EMBEDDED)) {
    await scope.evaluate((element, id) => element.setAttribute("views", id), id);
    await expectShown(scope, id);
  }
});

const ON_ORDER_AND_WORK = [
  "compare",
  "why-not",
  "race",
  "plan-space",
  "robustness",
  "techniques",
  "workload",
  "sandbox",
  "bloom",
];

test("the experiments on order and work can be read on a laptop and a phone, and saved as pictures", async ({
  page,
}) => {
  test.slow();
  await page.emulateMedia({ reducedMotion: "reduce" });
  for (const id of ON_ORDER_AND_WORK) {
    await open(page, undefined, `example=shop&tool=${id}`);
    for (const [width, height] of [
      [390, 844],
      [1280, 720],
    ]) {
      await page.setViewportSize({ width, height });
      await settled(page);
      expect.soft((await legibilityFaults(page)).map(describeFault), `${id} at ${width}`).toEqual([]);
    }
    await chooseTool(page, "Export and more", "Picture…");
    const file = await saved(page, () => page.getByRole("button", { name: /SVG/ }).click());
    expect(readFileSync(file, "utf8").replace(/<[^>]*>/g, " "), id).toContain(EMBEDDED[id].split(" ").at(-1));
    await page.keyboard.press("Escape");
  }
});

test("after a change of setting, an experiment is made again with it", async ({ page }) => {
  await open(page, filled, "tool=plan-space&pane=settings");
  const cost = async () => JSON.parse(await save(page, "JSON")).best.cost;
  await view(page, "settings").getByLabel("cost.model", { exact: true }).selectOption("cout");
  await page.waitForTimeout(900);
  await expectCurrent(view(page, "plan-space"));
  // Cout counts only the rows that a join makes, and the other model its inputs too.
  const rows = await cost();
  await view(page, "settings").getByLabel("cost.model", { exact: true }).selectOption("hash");
  await page.waitForTimeout(900);
  await expectCurrent(view(page, "plan-space"));
  expect(await cost()).toBeGreaterThan(rows);
});
