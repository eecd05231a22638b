// Things that people do to the page, as fast-check arbitraries. Each picks among what is on the screen at the time.

import fc from "fast-check";
import { chooseExperiment, goToPlace, openInput, settled } from "./page.mjs";

const PLACES = ["Explore", "Explore", "What if", "What if", "Diagnose", "Learn"];
const INPUTS = ["Query", "Statistics", "Statistics", "Schema", "Settings"];
const KEYS = [
  "ArrowRight",
  "ArrowLeft",
  "PageDown",
  "Shift+ArrowRight",
  "Shift+ArrowLeft",
  "Home",
  "End",
  "Escape",
];
const EXAMPLES = [
  /^A? ?blank/i,
  /correlation flips/,
  /4,000 times/,
  /System R/,
  /^Q3:/,
  /^Q10:/,
  /crosses a join/,
];
const EXPERIMENTS = [
  "Two plans",
  "Sweep",
  "Plan diagram",
  "Sensitivity",
  "Belief against truth",
  "Compare",
  "Why not my plan",
  "Race",
  "Plan space",
  "Graph sandbox",
  "Bloom filter",
];
const NUMBERS = ["5k", "10,000", "7", "0.25", "0", "1", "0,5", "-3", "lots"];
const QUERIES = [
  "SELECT * FROM users u JOIN orders o ON u.id = o.user_id WHERE u.age > 30",
  "SELECT count(*) FROM users, orders, items WHERE users.id = user_id AND orders.id = order_id AND city = 3",
  "SELECT n_name FROM nation JOIN region ON n_regionkey = r_regionkey",
  "SELECT * FROM a JOIN b ON a.id = b.a",
  "SELECT 1",
  "SELECT * FROM",
  "",
];
const SCHEMAS = [
  "CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE b (a INT, x INT)",
  "CREATE TABLE orders (id INT, user_id INT)",
  "CREATE TABLE",
  "",
];
const TEXTS = [
  "users",
  "o",
  "(users JOIN orders) JOIN items",
  "12",
  "Seq Scan on users  (cost=0.00..9.00 rows=5 width=4)",
  "",
];

const PRESSABLE = ":is(button, summary, [role=button], input[type=checkbox]):not(:disabled)";
/** These save a file, ask for one, or go on by themselves, so there is no one screen to come back to. */
const LEFT_ALONE = /^(Save|Copy|Print|Export|Play|Open your own|Choose|Run |Measure|Undo)|file/i;

/** One of the visible elements that match, or nothing if there are none. */
async function pick(page, selector, choice) {
  const all = page.locator(`:is(.body, .timeline) ${selector}`).filter({ visible: true });
  const count = await all.count();
  return count > 0 ? all.nth(choice % count) : undefined;
}

const nameOf = (target) =>
  target.evaluate((element) =>
    (element.ariaLabel ?? (element.closest("label") ?? element).textContent).trim(),
  );

async function chooseFromMenu(page, choice) {
  const items = page.getByRole("menu").getByRole("menuitemradio");
  const count = await items.count();
  const item = items.nth(choice % Math.max(1, count));
  // A workload runs for many seconds.
  if (count === 0 || /^(Workload|Measure|Robustness|Techniques)/.test(await item.textContent()))
    await page.keyboard.press("Escape");
  else await item.click();
}

async function press(page, choice) {
  const target = await pick(page, PRESSABLE, choice);
  const name = target && (await nameOf(target));
  if (!target || LEFT_ALONE.test(name)) return "nothing";
  // By keyboard, since a control may lie outside the part of a drawing that is in sight.
  await target.press("Space");
  await settled(page);
  if (await page.getByRole("menu").count()) await chooseFromMenu(page, choice);
  if (await page.getByRole("dialog").count()) await page.keyboard.press("Escape");
  return name;
}

async function dragSlider(page, choice, share) {
  const slider = await pick(page, ":is(input[type=range], [role=slider])", choice);
  await slider?.scrollIntoViewIfNeeded();
  const box = await slider?.boundingBox();
  if (!box) return "nothing";
  const name = await nameOf(slider);
  await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2);
  await page.mouse.down();
  await page.mouse.move(box.x + box.width * share, box.y + box.height / 2, { steps: 4 });
  await page.mouse.up();
  return name;
}

async function typeNumber(page, choice, text) {
  const number = await pick(page, "[role=spinbutton]", choice);
  if (!number) return "nothing";
  const name = await nameOf(number);
  await number.press("Enter");
  await page.keyboard.insertText(text);
  await page.keyboard.press("Enter");
  // A number that is refused stays in its field until it is mended or given up.
  if (await page.locator("[aria-invalid=true]:focus").count()) await page.keyboard.press("Escape");
  return name;
}

async function typeText(page, choice, text) {
  const field = await pick(
    page,
    ":is(textarea, input[type=search], input[type=text]):not([readonly])",
    choice,
  );
  if (!field) return "nothing";
  const name = await nameOf(field);
  await field.fill(text);
  return name;
}

async function selectOption(page, choice) {
  const select = await pick(page, "select:not(:disabled)", choice);
  if (!select) return "nothing";
  const name = await nameOf(select);
  const values = await select
    .locator("option:not(:disabled)")
    .evaluateAll((all) => all.map(({ value }) => value));
  await select.selectOption(values[(choice >> 4) % values.length]);
  return name;
}

async function write(page, label, text) {
  const field = page.getByRole("textbox", { name: label });
  if ((await field.count()) === 0) return "nothing";
  await field.fill(text);
}

/** Does `action` only if the page has that control, which the first screen and an enlarged view may not. */
const given = (locate, action) => async (page) =>
  (await locate(page).count()) > 0 ? action(page) : "nothing";
const rail = (page) => page.getByRole("group", { name: "Inputs" });
const examples = (page) => page.getByRole("button", { name: /^Examples/ });
const profiles = (page) => page.getByRole("button", { name: /^Profile/ });
const experiments = (page) => page.locator("[data-place=what-if]");

async function openExample(page, name) {
  await examples(page).click();
  await page.getByRole("menuitemradio", { name }).first().click();
}

async function chooseProfile(page, choice) {
  await profiles(page).click();
  await chooseFromMenu(page, choice);
}

async function goBack(page) {
  if (!(await page.evaluate(() => navigation.canGoBack))) return "nothing";
  await page.evaluate(
    () => new Promise((resolve) => [addEventListener("popstate", () => resolve()), history.back()]),
  );
}

/** `act` is given the page and the values, and may return what it picked. */
function action(weight, verb, values, act) {
  const toAction = (chosen) => ({
    name: `${verb} ${chosen.join(", ")}`,
    act: (page) => act(page, ...chosen),
  });
  return { weight, arbitrary: fc.noShrink(fc.noBias(fc.tuple(...values))).map(toAction) };
}

const [choice, oneOf] = [fc.nat(9999), (values) => fc.constantFrom(...values)];

export const actions = fc.oneof(
  action(26, "press", [choice], press),
  action(8, "go to", [oneOf(PLACES)], (page, name) => goToPlace(page, name)),
  action(8, "key", [oneOf(KEYS)], (page, key) => page.keyboard.press(key)),
  action(6, "open", [oneOf(INPUTS)], (page, name) => given(rail, () => openInput(page, name))(page)),
  action(6, "drag", [choice, fc.nat(20).map((n) => n / 20)], dragSlider),
  action(7, "type", [choice, oneOf(NUMBERS)], typeNumber),
  action(3, "fill", [choice, oneOf(TEXTS)], typeText),
  action(4, "select", [choice], selectOption),
  action(4, "query", [oneOf(QUERIES)], (page, text) => write(page, "SQL query", text)),
  action(2, "schema", [oneOf(SCHEMAS)], (page, text) => write(page, "SQL schema", text)),
  action(5, "example", [oneOf(EXAMPLES)], (page, name) =>
    given(examples, () => openExample(page, name))(page),
  ),
  action(2, "profile", [choice], (page, n) => given(profiles, () => chooseProfile(page, n))(page)),
  action(8, "experiment", [oneOf(EXPERIMENTS)], (page, title) =>
    given(experiments, () => chooseExperiment(page, title))(page),
  ),
  action(3, "back", [], goBack),
);
