// Edits of what the optimizer believes: typed, listed, kept, reset and set aside.

import { legibilityFaults } from "./legibility.mjs";
import {
  caption,
  chooseScenario,
  editor,
  expect,
  jobScenario,
  open,
  openInput,
  settled,
  test,
  view,
} from "./page.mjs";

/** Longer than it takes the address to be written, and a burst of changes to end. */
const pause = (page) => page.waitForTimeout(900);

const pane = (page) => page.locator(".pane");
const number = (page, name) => pane(page).getByRole("spinbutton", { name, exact: true });
const edits = (page) => page.getByRole("region", { name: "Edits" }).getByRole("listitem");
const setAside = (page) => page.getByRole("region", { name: "Set aside" });

async function type(page, name, text) {
  await number(page, name).click();
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
  await settled(page);
}

async function write(page, box, text) {
  await box.click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
  await pause(page);
  await settled(page);
}

const openShop = (page) => open(page, undefined, "example=shop&tool=statistics");

test("an edit is still an edit after a reload, after Back, and for whoever gets the address", async ({
  page,
  context,
}) => {
  await openShop(page);
  await type(page, "Rows of users", "4.1m");
  await pause(page);
  const listed = [/Rows of users10,000 → 4,100,000/];
  await page.reload();
  await expect(edits(page)).toHaveText(listed);

  const other = await context.newPage();
  await other.goto(page.url());
  await expect(edits(other)).toHaveText(listed);
  await other.close();

  await chooseScenario(page, "System R");
  await expect(number(page, "Rows of students")).toBeVisible();
  await pause(page);
  await page.goBack();
  await expect(edits(page)).toHaveText(listed);
  await page.getByRole("button", { name: "Reset: Rows of users" }).click();
  await expect(number(page, "Rows of users")).toHaveText("10,000");
  await expect(edits(page)).toHaveCount(0);
});

test("after another example is undone, Reset all returns to the one that is shown", async ({ page }) => {
  await open(page, undefined, "example=tpch-q10&tool=statistics");
  const plan = await caption(page).textContent();
  await chooseScenario(page, "Shop: correlation");
  await expect(number(page, "Rows of users")).toBeVisible();
  await pause(page);
  await page.getByRole("button", { name: /^Undo/ }).click();
  await type(page, "Rows of lineitem", "5m");
  await expect(caption(page)).not.toHaveText(plan);
  await pause(page);
  await page.getByRole("button", { name: "Reset all" }).click();
  await expect(caption(page)).toHaveText(plan);
  await expect(number(page, "Rows of lineitem")).toHaveText("600,572");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a distinct count outlasts changes to its table's rows", async ({ page }) => {
  await openShop(page);
  const distinct = number(page, "Distinct values of users.city");
  await type(page, "Distinct values of users.city", "5k");
  await pause(page);
  await type(page, "Rows of users", "200");
  await expect(distinct).toHaveText("200");
  await expect(edits(page).last()).toContainText("The table's rows make it 200 for now.");
  await pause(page);
  await page.getByRole("button", { name: "Reset: Rows of users" }).click();
  await expect(distinct).toHaveText("5,000");
  await expect(edits(page)).toHaveText([/users.city100 → 5,000$/]);
});

test("the numbers of a deleted index are set aside, and return with it", async ({ page }) => {
  await open(page, undefined, "example=system-r&tool=schema");
  const plan = await caption(page).textContent();
  const schema = page.getByRole("textbox", { name: "SQL schema" });
  const whole = await schema.locator(".cm-line").allTextContents();
  await write(page, schema, whole.filter((line) => !line.includes("grades_student")).join("\n"));
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(caption(page)).not.toHaveText(plan);

  await pane(page).getByRole("status").getByRole("button", { name: "3 edits" }).click();
  await expect(setAside(page)).toContainText('The schema has no index "grades_student".');
  await expect(setAside(page).getByRole("listitem")).toHaveText([/Height.*2/, /Leaves.*400/, /clustered/]);
  await setAside(page).getByRole("button", { name: "Remove all" }).click();
  await expect(setAside(page)).toHaveCount(0);
  await expect(edits(page)).toHaveCount(0);
  await page.keyboard.press("Control+z");
  await expect(setAside(page)).toBeVisible();

  await openInput(page, "Schema");
  await write(page, schema, whole.join("\n"));
  await expect(caption(page)).toHaveText(plan);
  await expect(pane(page).getByRole("status")).toHaveCount(0);
});

test("a forced order and stated counts are set aside while the query does not fit them", async ({ page }) => {
  const query = "SELECT * FROM users u, orders o, items i WHERE u.id = user_id AND o.id = order_id";
  await open(page, { version: 1, dataset: "shop", query, profile: "textbook" }, "tool=settings&tabs=why");
  await page.getByRole("textbox", { name: "search.tree" }).fill("i JOIN o JOIN u");
  await page.keyboard.press("Enter");
  await settled(page);
  await view(page, "why").getByRole("spinbutton").click();
  await page.keyboard.type("77");
  await page.keyboard.press("Enter");
  await openInput(page, "Query");
  const plan = await caption(page).textContent();

  await write(page, editor(page), "SELECT * FROM users u, orders o WHERE u.id = user_id");
  await expect(page.getByRole("alert")).toHaveCount(0);
  await expect(view(page, "why").getByRole("spinbutton")).toHaveText("50,000");
  await openInput(page, "Statistics");
  await expect(setAside(page).getByRole("listitem")).toHaveText([/Forced join order/, /u ⋈ o ⋈ i77/]);

  await openInput(page, "Query");
  await write(page, editor(page), query);
  await expect(caption(page)).toHaveText(plan);
  await expect(view(page, "why").getByRole("spinbutton")).toHaveText("77");
  await page.getByRole("button", { name: "Estimate it again" }).click();
  await expect(view(page, "why").getByRole("spinbutton")).toHaveText("200,000");
  await expect(view(page, "why").locator(".why-line > .num")).toHaveText([
    "10,000",
    "× 50,000",
    "× 200,000",
    "÷ 10,000",
    "÷ 50,000",
  ]);
});

test("buffer pages are an edit like any other", async ({ page }) => {
  await open(page, undefined, "example=system-r&tool=storage");
  await type(page, "Buffer pages", "1k");
  await expect(edits(page)).toHaveText([/Buffer pages12 → 1,000/]);
  await page.getByRole("button", { name: "Reset all" }).click();
  await expect(number(page, "Buffer pages")).toHaveText("12");
});

test("a bar that one's own selectivity masks says so", async ({ page }) => {
  const query = "SELECT * FROM users WHERE age < 20";
  await open(page, { version: 1, dataset: "shop", query }, "tool=statistics");
  await page.getByRole("button", { name: "The values of users.age" }).click();
  await pane(page).getByRole("slider").first().press("Shift+ArrowUp");
  await expect(edits(page)).toHaveText([/a histogram$/]);
  await type(page, "Selectivity on users.age", "10%");
  await expect(edits(page)).toHaveText([/The stated selectivity on users.age takes its place/, /0\.1$/]);
});

test("a number is read as people write it, and a doubtful one changes nothing until it is answered", async ({
  page,
}) => {
  await openShop(page);
  await number(page, "Rows of items").click();
  await page.keyboard.press("Enter");
  await settled(page);
  await expect(edits(page)).toHaveCount(0);
  for (const [text, shown] of Object.entries({ "10,000": "10,000", "5k": "5,000", "4.1m": "4,100,000" })) {
    await type(page, "Rows of items", text);
    await expect(edits(page)).toHaveText([`Rows of items200,000 → ${shown}`]);
  }
  await page.getByRole("button", { name: "Reset all" }).click();

  const correlation = "Correlation of city and age";
  await type(page, correlation, "0,5");
  await expect(page.getByRole("alert")).toHaveText("Did you mean 0.5?");
  await expect(edits(page)).toHaveCount(0);
  await page.getByRole("button", { name: "Yes" }).click();
  await expect(edits(page)).toHaveText([/0\.49 → 0\.5$/]);

  await type(page, "Distinct values of users.city", "1m");
  await expect(page.getByRole("alert")).toContainText("Type at most 10,000. The table has no more rows");
  await page.keyboard.press("Escape");
  await expect(number(page, "Distinct values of users.city")).toBeFocused();

  await openInput(page, "Settings");
  const weight = page.getByRole("textbox", { name: "cost.buildWeight" });
  await weight.fill("0,5");
  await weight.press("Enter");
  await expect(page.getByRole("alert")).toHaveText("Did you mean 0.5?");
  await weight.fill("10%");
  await weight.press("Enter");
  await expect(weight).toHaveValue("0.1");
});

test("every nudge of a number counts, though planning lags behind", async ({ page }) => {
  await open(page, jobScenario("29a"), "tool=statistics");
  await number(page, "Rows of comp_cast_type").focus();
  for (let nudge = 0; nudge < 5; nudge++) await page.keyboard.press("ArrowUp");
  await expect(edits(page)).toHaveText([/comp_cast_type4 → 9/]);
});

test("no text of an input is small, cut or overlapping, in the narrowest pane or on a phone", async ({
  page,
}) => {
  await open(page, {
    ...jobScenario("29a"),
    profile: "system-r",
    settings: { "search.algorithm": "greedy" },
  });
  await openInput(page, "Statistics");
  await type(page, "Rows of movie_companies", "123456789012");
  await page.getByRole("button", { name: "The values of title.production_year" }).click();
  const edge = page.getByRole("separator", { name: "Width of the pane" });
  for (let step = 0; step < 2; step++) await edge.press("ArrowLeft");
  for (const width of [1280, 390]) {
    await page.setViewportSize({ width, height: 720 });
    for (const input of ["Query", "Statistics", "Pages", "Schema", "Settings"]) {
      await openInput(page, input);
      const id = await pane(page).locator(".view").getAttribute("data-view");
      expect((await legibilityFaults(page)).filter(({ where }) => where.includes(id))).toEqual([]);
    }
  }
});

for (const example of ["shop", "tpch-q10"]) {
  test(`hiding a number of ${example} from the optimizer and telling it again leaves no edit`, async ({
    page,
  }) => {
    await open(page, undefined, `example=${example}&tool=correlation`);
    await openInput(page, "Statistics");
    const knows = page.getByLabel("The optimizer knows about it");
    for (const checked of [false, true]) {
      await knows.click();
      await expect(knows).toBeChecked({ checked });
      await settled(page);
    }
    await expect(edits(page)).toHaveCount(0);
  });
}
