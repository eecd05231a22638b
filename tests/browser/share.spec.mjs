import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { answer, cells, click, dialog, drop, load, runOnFiles } from "./files.mjs";
import { caption, chooseTool, editor, expect, linkTo, open, saved, settled, test, view } from "./page.mjs";

const OFFLINE = new URL("../../pkg/planscope.html", import.meta.url).href;
const HOSTILE = "</script><img src=x onerror=alert(1)> é=1+1";
const scenario = {
  version: 1,
  title: HOSTILE,
  schema: `CREATE TABLE a (x INTEGER); CREATE TABLE "=b_%" (x INTEGER)`,
  statistics: { a: { rows: 1200 } },
  query: `SELECT 1 FROM a, "=b_%" b2, "=b_%" WHERE a.x = "=b_%".x AND a.x = b2.x -- ${HOSTILE}`,
  profile: "textbook",
};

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
  await open(page);
  await editor(page).fill("SELECT * FROM users");
  await page.waitForURL(/s=/);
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
    await expect(view(page, "graph")).toContainText("orders");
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
  await expect(view(page, "memo")).toContainText("100.5");
  await page.goto(OFFLINE + linkTo(scenario, "step=fork"));
  await expect(view(page, "relations")).toContainText("1,200");

  const copy = await saved(page, () => chooseTool(page, "Export", "Save as HTML"));
  const other = await context.newPage();
  await other.goto(pathToFileURL(copy).href);
  await expect(view(other, "relations")).toContainText("1,200");
  await expect(editor(other)).toContainText(HOSTILE);
});

test("a talk steps through its bookmarks with a clicker, and saves as one file", async ({
  page,
  context,
}) => {
  await open(page, undefined, "step=fork&tool=present");
  const bookmark = () => page.getByRole("button", { name: "Bookmark this moment" }).click();
  await bookmark();
  await page.getByLabel("Notes of bookmark 1").fill("Ask the room first.");
  await page.locator(".stages").getByRole("button", { name: "Search" }).click();
  await view(page, "correlation").getByRole("slider").fill("0");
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
  await expect(view(hall, "memo").locator("tbody tr").last()).toContainText("10");
  await expect(view(hall, "memo").locator("tbody tr").last()).not.toContainText("100.5");
  await expect(view(hall, "graph")).toHaveCount(0);
  await hall.keyboard.press("PageUp");
  await expect(view(hall, "relations")).toBeVisible();
  await hall.keyboard.press("Escape");
  await expect(hall.getByRole("button", { name: "Share" })).toBeVisible();

  await page.locator("input[type=file][accept='.html']").setInputFiles(file);
  await expect(page.getByLabel("Notes of bookmark 3")).toHaveValue("Ask the room first.");
});

test("a view exports as a standalone SVG and a PNG", async ({ page, context }) => {
  await open(page, scenario);
  await view(page, "memo").getByRole("button", { name: "Export: Memo" }).click();
  const svg = await saved(page, () => page.getByRole("button", { name: "Save SVG" }).click());
  const png = readFileSync(await saved(page, () => page.getByRole("button", { name: "Save PNG" }).click()));
  expect(readFileSync(svg, "utf8")).not.toMatch(/foreignObject|var\(|class=/);

  const viewer = await context.newPage();
  await viewer.goto(pathToFileURL(svg).href);
  await expect(viewer.locator("parsererror")).toHaveCount(0);
  expect(await viewer.locator("text").allTextContents()).toEqual(
    expect.arrayContaining(["Memo", '"=b_%"', "1,200"]),
  );
  expect(png.readUInt32BE(16)).toBe(2 * Number(await viewer.locator("svg").getAttribute("width")));
});

test("a plan and a memo export as text, in which names stay names", async ({ page }) => {
  await open(page, scenario);
  const text = async (tool) =>
    readFileSync(await saved(page, () => chooseTool(page, "Export", tool)), "utf8");
  const csv = await text("Memo as CSV");
  expect(csv).toContain("\na,a,1200,0\n");
  expect(csv).toContain("\n'=b_%,");
  expect(await text("Memo as LaTeX")).toContain("=b\\_\\% & ");
  const tikz = await text("Plan as TikZ");
  expect(tikz.match(/\\draw/g).length).toBe(tikz.match(/\\node\[operator/g).length - 1);
  expect(tikz).not.toMatch(/[^\p{ASCII}]|[^\\]_/u);
});

test("steps export as a PDF and a sweep as a GIF, and the page is left as it was", async ({ page }) => {
  await open(page, undefined, "tool=frames");
  const before = await view(page, "memo").textContent();
  await page.getByLabel("From step").fill("0");
  await page.getByLabel("To step", { exact: true }).fill("2");
  const pdf = readFileSync(
    await saved(page, () => page.getByRole("button", { name: "Save PDF" }).click()),
    "latin1",
  );
  expect(pdf.match(/\/Type \/Page /g)).toHaveLength(3);
  for (const [index, [, offset]] of [...pdf.matchAll(/^(\d{10}) 00000 n/gm)].entries()) {
    expect(pdf.startsWith(`${index + 1} 0 obj`, Number(offset))).toBe(true);
  }

  await page.getByLabel("Frames are").selectOption({ index: 1 });
  await page.getByLabel("Number of frames").fill("3");
  const gif = readFileSync(await saved(page, () => page.getByRole("button", { name: "Save GIF" }).click()));
  const frames = await page.evaluate(async (base64) => {
    const decoder = new ImageDecoder({
      type: "image/gif",
      data: Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)),
    });
    await decoder.tracks.ready;
    return decoder.tracks.selectedTrack.frameCount;
  }, gif.toString("base64"));
  expect(frames).toBe(3);
  await expect(view(page, "memo")).toHaveText(before);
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
  await expect(view(receiver, "query")).toContainText("needs sales.csv, shops.csv");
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
  await click(dialog(page), "Close");
  await expect.poll(() => page.evaluate(() => history.state.moment.scenario.files?.[0].name)).toBe("t.csv");
  await click(page, "Present");
  await click(page, "Bookmark this moment");
  await expect(page.getByRole("note")).toContainText("Send t.csv with it");
  const hall = await context.newPage();
  await hall.goto(pathToFileURL(await saved(page, () => click(page, "Save the talk"))).href);
  await expect(hall.getByRole("region", { name: "Needed files" })).toContainText("t.csv (4 B) is missing");
  await expect(hall.getByRole("note")).toContainText("It needs t.csv");
});
