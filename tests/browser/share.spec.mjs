import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { inflateRawSync } from "node:zlib";
import { answer, cells, click, dialog, drop, load, runOnFiles } from "./files.mjs";
import { HOSTILE, scenario } from "./hostile.mjs";
import {
  caption,
  chooseExperiment,
  chooseTool,
  editor,
  expect,
  goToPlace,
  linkTo,
  open,
  saved,
  settled,
  test,
  view,
} from "./page.mjs";

const OFFLINE = new URL("../../pkg/planscope.html", import.meta.url).href;

test("a link carries the scenario, the step and the views", async ({ page, context }) => {
  await open(page, scenario);
  await page.keyboard.press("ArrowLeft");
  await view(page, "memo").getByRole("button", { name: "Enlarge: Memo" }).click();
  await settled(page);
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/#v=1&/);
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();

  const other = await context.newPage();
  await other.goto(link);
  await expect(caption(other)).toHaveText(await caption(page).textContent());
  await expect(view(other, "memo")).toHaveText(await view(page, "memo").textContent());
  await expect(view(other, "graph")).toHaveCount(0);
  await expect(other.getByRole("button", { name: HOSTILE })).toBeVisible();

  await page.getByLabel("Public address").fill("https://example.org/db/");
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(
    `https://example.org/db/${new URL(link).hash}`,
  );
});

test("Back, Forward and reload keep the scenario", async ({ page }) => {
  await open(page, undefined, "example=shop");
  await page.waitForURL(/s=/);
  const first = page.url();
  await editor(page).fill("SELECT * FROM users");
  await page.waitForURL(({ href }) => href !== first);
  await page.goBack();
  await expect(view(page, "query")).toContainText("items.sku = 42");
  await page.goForward();
  await expect(view(page, "query")).not.toContainText("items");
  await page.reload();
  await expect(view(page, "query")).toContainText("SELECT * FROM users");
});

test("a bad link says what is wrong, and leaves a working page", async ({ page }) => {
  const cases = [
    [linkTo(scenario).slice(0, -20), "damaged"],
    ["#v=2&s=abc", "version 2"],
    ["#step=serch", "not a step"],
    [linkTo({ ...scenario, qeury: "" }), "query"],
    [linkTo({ ...scenario, title: "x".repeat(17e6) }), "16 MB"],
  ];
  for (const [link, message] of cases) {
    await page.goto(`./${link}`);
    await expect(page.locator(".notice")).toContainText(message);
    await expect(view(page, "start")).toContainText("orders");
  }
});

test("a scenario too large for a link says so, offers a file, and survives a reload", async ({ page }) => {
  const large = { ...scenario, schema: `${scenario.schema}; -- ${randomBytes(40_000).toString("hex")}` };
  await open(page, large);
  await page.getByRole("button", { name: "Share" }).click();
  await expect(page.getByRole("dialog")).toContainText("too large for a link");
  const file = await saved(page, () => page.getByRole("button", { name: "Save the scenario" }).click());
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual(large);
  await page.reload();
  await expect(view(page, "graph")).toContainText("b2");
});

test("the offline file works with no network, and saves copies of itself", async ({ page, context }) => {
  await context.setOffline(true);
  await page.goto(OFFLINE);
  await expect(view(page, "start")).toContainText("orders");
  await page.goto(OFFLINE + linkTo(scenario, "step=fork"));
  await expect(view(page, "relations")).toContainText("1,200");

  const copy = await saved(page, () => chooseTool(page, "Export and more", "Save as HTML"));
  const other = await context.newPage();
  await other.goto(pathToFileURL(copy).href);
  await expect(view(other, "relations")).toContainText("1,200");
  await expect(editor(other)).toContainText(HOSTILE);
});

test("a link to files names those that it needs, and they load with the sender's choices", async ({
  page,
  browser,
  baseURL,
}) => {
  const files = { "sales.csv": "shop,day,zip\n1,01/02/2024,1234\n", "shops.csv": "id,city\n1,Lima\n" };
  const row = ["Lima", "2024-02-01", "4"];
  await open(page);
  await drop(page, { ...files, "private.csv": "a\n1\n" });
  await answer(page, "Day first: 2024-02-01");
  await dialog(page).getByLabel("zip").selectOption("TEXT");
  await expect(dialog(page).getByLabel("zip")).toHaveValue("TEXT");
  await runOnFiles(page, "SELECT city, day, length(zip) FROM sales JOIN shops ON id = shop");
  await click(page, "Share");
  await expect(page.getByRole("note")).toContainText(
    "does not carry your files. Send sales.csv and shops.csv with it",
  );
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/#v=1&/);
  const link = await page.getByRole("textbox", { name: "Link" }).inputValue();

  const receiver = await (await browser.newContext({ baseURL })).newPage();
  const needs = receiver.getByRole("region", { name: "Needed files" });
  await receiver.goto(link);
  await expect(needs.getByRole("listitem")).toHaveText([
    /sales\.csv.* is missing.*zip TEXT/,
    /shops\.csv.* is missing/,
  ]);
  await expect(receiver.getByRole("alert")).toContainText("needs sales.csv, shops.csv");
  await load(receiver, { "shops.csv": files["shops.csv"] });
  await receiver.reload();
  await expect(needs.getByRole("listitem")).toHaveText([/sales\.csv.* is missing/]);
  await load(receiver, { "sales.csv": files["sales.csv"] });
  await expect(cells(receiver)).toHaveText(row);
  await expect(needs).toHaveCount(0);

  // The receiver's own changes are no shortfall, until the link is opened again.
  await dialog(receiver).getByLabel("zip").selectOption("BIGINT");
  await expect(dialog(receiver).getByLabel("zip")).toHaveValue("BIGINT");
  await drop(receiver, { "shops.csv": "id,city\n1,Lima\n2,Oslo\n" });
  await answer(receiver, "Replace it");
  await expect(needs).toHaveCount(0);
  await receiver.goto("about:blank");
  await receiver.goto(link);
  await expect(needs).toContainText("sales.zip is BIGINT here, and was TEXT");
  await expect(needs).toContainText("shops.csv differs. It has 22 bytes here, and had 15.");
  await click(needs, "Read it as the scenario did");
  await expect(cells(receiver)).toHaveText(row);
  await click(needs, "Go on anyway");
  await expect(needs).toHaveCount(0);
  await receiver.context().close();
});

test("the address and a saved talk name the files too", async ({ page, context }) => {
  await open(page);
  await load(page, { "t.csv": "a\n1\n" });
  const named = () => page.evaluate(() => history.state.moment.scenario.files?.[0].name);
  await expect.poll(named).toBe("t.csv");
  await click(dialog(page), "Close");
  expect(await named()).toBe("t.csv");
  await click(page, "Present");
  await click(page, "Bookmark this moment");
  await expect(page.getByRole("note")).toContainText("Send t.csv with it");
  const hall = await context.newPage();
  await hall.goto(pathToFileURL(await saved(page, () => click(page, "Save the talk"))).href);
  await expect(hall.getByRole("region", { name: "Needed files" })).toContainText("t.csv (4 B) is missing");
  await expect(hall.getByRole("note")).toContainText("It needs t.csv");
});

const PLAN = "Seq Scan on secrets  (cost=0.00..18.50 rows=850 width=68)";

/** All that a link or an iframe's address holds, as text. */
function unpacked(link) {
  const parameters = new URLSearchParams(/#([^"]*)/.exec(link.replaceAll("&amp;", "&"))[1]);
  const parts = ["s", "d"].flatMap((name) => parameters.get(name) ?? []);
  return parts.map((part) => inflateRawSync(Buffer.from(part, "base64url"))).join();
}

const shared = async (page) => {
  await settled(page);
  return page.getByRole("dialog").getByRole("textbox").first().inputValue();
};

test("what the sender cannot see is sent only if it is ticked", async ({ page }) => {
  const PRIVATE = /first draft|on secrets/;
  const savedText = async (action) => readFileSync(await saved(page, action), "utf8");
  await open(page, { version: 1, query: "SELECT 'first draft'" });
  await editor(page).fill("SELECT 'second draft'");
  await drop(page, { "plan.txt": PLAN });
  await expect(view(page, "real-plan")).toContainText("secrets");
  await click(page, "Share");
  expect(unpacked(await shared(page))).toContain("on secrets");
  await page.getByLabel("The plan that you pasted").uncheck();
  expect(unpacked(await shared(page))).not.toMatch(PRIVATE);
  await page.keyboard.press("Escape");

  await goToPlace(page, "Explore");
  await page.waitForURL(/place=explore/);
  expect(unpacked(page.url())).not.toMatch(PRIVATE);
  expect(await savedText(() => chooseTool(page, "Export and more", "Save as HTML"))).not.toMatch(PRIVATE);
  await expect(page.locator(".notice")).toContainText("leaves out the plan that you pasted and the query");
  await click(page, "Present");
  await click(page, "Bookmark this moment");
  expect(await savedText(() => click(page, "Save the talk"))).not.toMatch(PRIVATE);

  // The page itself forgets none of it.
  await page.reload();
  await click(page, "Share");
  expect(unpacked(await shared(page))).not.toMatch(PRIVATE);
  await click(page, "Embed");
  expect(await shared(page)).not.toMatch(PRIVATE);
  await click(page, "iframe");
  expect(unpacked(await shared(page))).not.toMatch(PRIVATE);
  await page.getByText("More views").click();
  await page.getByRole("checkbox", { name: "A real plan" }).check();
  expect(unpacked(await shared(page))).toContain("on secrets");
  await click(page, "Link");
  await page.getByLabel("The plan that you pasted").check();
  await page.getByLabel("The query before your changes").check();
  expect(unpacked(await shared(page))).toMatch(/first draft.*on secrets/);
  expect(await savedText(() => click(page, "Save as HTML"))).toMatch(
    /first draft.*on secrets|on secrets.*first draft/,
  );
});

test("a link to Compare holds the scenario that it compares with, and no other", async ({ page }) => {
  await open(page, undefined, "example=shop&tool=compare");
  for (const name of ["kept", "shown"]) {
    const buffer = Buffer.from(JSON.stringify({ version: 1, query: `SELECT '${name} query'` }));
    await view(page, "compare")
      .locator("input[type=file]")
      .setInputFiles({ name: `${name}.json`, mimeType: "application/json", buffer });
    await expect(view(page, "compare").getByRole("combobox").first()).toHaveValue(`pinned ${name}.json`);
  }
  await click(page, "Share");
  expect(unpacked(await shared(page))).toContain("shown query");
  expect(unpacked(await shared(page))).not.toContain("kept");
  await page.keyboard.press("Escape");
  await chooseExperiment(page, "Race");
  await click(page, "Share");
  expect(unpacked(await shared(page))).not.toMatch(/kept|shown/);
});

test("Esc closes every dialog, wherever the focus is", async ({ page }) => {
  for (const tool of ["open", "share", "present", "picture", "frames", "findings"]) {
    for (const focus of ["last", "lost"]) {
      await open(page, undefined, `example=shop&tool=${tool}&${focus}`);
      const control = page
        .getByRole("dialog")
        .locator("input, select, textarea")
        .filter({ visible: true })
        .last();
      await control.focus();
      if (focus === "lost") await control.blur();
      await page.keyboard.press("Escape");
      await expect(page.getByRole("dialog"), tool).toHaveCount(0);
    }
  }
});
