import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { inflateRawSync } from "node:zlib";
import { answer, cells, click, dialog, drop, load, runOnFiles } from "./files.mjs";
import {
  caption,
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
  await open(page, undefined, "example=shop");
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

test("a talk steps through its bookmarks with a clicker, and saves as one file", async ({
  page,
  context,
}) => {
  await open(page, undefined, "step=fork&tool=present");
  const bookmark = () => page.getByRole("button", { name: "Bookmark this moment" }).click();
  await bookmark();
  await page.getByLabel("Notes of bookmark 1").fill("Ask the room first.");
  await page.locator(".timeline").getByRole("button", { name: "Search", exact: true }).press("Enter");
  await editor(page).fill("SELECT * FROM users a, users b WHERE a.id = b.id");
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
  await expect(view(hall, "memo")).toContainText("10,000");
  await expect(view(hall, "memo")).not.toContainText("orders");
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
    readFileSync(await saved(page, () => chooseTool(page, "Export and more", tool)), "utf8");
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

  await expect(view(page, "memo")).toHaveText(before);
  await page.getByLabel("To step", { exact: true }).fill("0");
  expect(readFileSync(await saved(page, () => click(page, "Save PDF")), "latin1")).toContain("/Count 1 ");

  await page.keyboard.press("Escape");
  await goToPlace(page, "What if");
  const value = await view(page, "correlation").getByRole("slider").inputValue();
  await chooseTool(page, "Export and more", "Steps or a sweep");
  await page.getByLabel("Number of frames").fill("3");
  const gif = readFileSync(await saved(page, () => page.getByRole("button", { name: "Save GIF" }).click()));
  const frames = await page.evaluate(async (base64) => {
    const decoder = new ImageDecoder({
      type: "image/gif",
      data: Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)),
    });
    await decoder.tracks.ready;
    const { image } = await decoder.decode();
    const context = new OffscreenCanvas(1, 1).getContext("2d");
    context.drawImage(image, 0, 0);
    return [decoder.tracks.selectedTrack.frameCount, ...context.getImageData(0, 0, 1, 1).data];
  }, gif.toString("base64"));
  expect(frames).toEqual([3, 255, 255, 255, 255]);
  await expect(view(page, "correlation").getByRole("slider")).toHaveValue(value);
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

const PLAN = "Seq Scan on secrets  (cost=0.00..18.50 rows=850 width=68)";

/** All that a link or an iframe's address holds, as text. */
function unpacked(link) {
  const parameters = new URLSearchParams(/#([^"]*)/.exec(link.replaceAll("&amp;", "&"))[1]);
  const parts = ["s", "d"].flatMap((name) => parameters.get(name) ?? []);
  return parts.map((part) => inflateRawSync(Buffer.from(part, "base64url"))).join();
}

test("Share names what it carries that is out of sight, and can leave it out", async ({ page }) => {
  const shared = async () => {
    await settled(page);
    return page.getByRole("dialog").getByRole("textbox").first().inputValue();
  };
  await open(page, { version: 1, query: "SELECT 'first draft'" });
  await editor(page).fill("SELECT 'second draft'");
  await drop(page, { "plan.txt": PLAN });
  await expect(view(page, "real-plan")).toContainText("secrets");
  await goToPlace(page, "Explore");
  await click(page, "Share");
  expect(unpacked(await shared())).toMatch(/first draft.*secrets/);
  await page.getByLabel("The plan that you pasted").uncheck();
  expect(unpacked(await shared())).not.toContain("secrets");
  await page.getByLabel("edited from, with its earlier query").uncheck();
  expect(unpacked(await shared())).not.toContain("first draft");
  const file = readFileSync(await saved(page, () => click(page, "Save as HTML")), "utf8");
  expect(file).toContain("second draft");
  expect(file).not.toMatch(/first draft|on secrets/);

  await page.keyboard.press("Escape");
  await click(page, "Share");
  await click(page, "Embed");
  expect(await shared()).not.toMatch(/first draft|secrets/);
  await click(page, "iframe");
  expect(unpacked(await shared())).not.toMatch(/first draft|secrets/);
  await page.getByText("More views").click();
  await page.getByRole("checkbox", { name: "A real plan" }).check();
  expect(unpacked(await shared())).toContain("secrets");
  await expect(page.getByLabel("The plan that you pasted")).toBeChecked();
});

test("a view that is ticked after bookmarking is shown, and a deleted bookmark comes back", async ({
  page,
}) => {
  await open(page, undefined, "example=shop&tool=present");
  await click(page, "Bookmark this moment");
  await page.getByLabel("Notes of bookmark 1").fill("Pause");
  await click(page, "Delete bookmark 1");
  await page.getByRole("button", { name: /^Undo: bring back/ }).click();
  await expect(page.getByLabel("Notes of bookmark 1")).toHaveValue("Pause");
  await page.getByRole("checkbox", { name: "Query", exact: true }).check();
  await click(page, "Start");
  await expect(page.getByRole("region", { name: "Talk" })).toBeVisible();
  await expect(view(page, "query")).toBeVisible();
});

test("a bookmark of an experiment keeps what was set in it, through a file too", async ({ page }) => {
  await open(page, undefined, "example=shop&tool=robustness");
  await click(page, "20 orders");
  await click(page, "Present");
  await click(page, "Bookmark this moment");
  const file = await saved(page, () => click(page, "Save the talk"));
  await click(page, "Delete bookmark 1");
  await goToPlace(page, "Explore");
  await page.locator("input[accept='.html']").setInputFiles(file);
  await expect(page.locator(".bookmark")).toHaveCount(1);
  await click(page, "Start");
  await expect(page.getByRole("button", { name: "20 orders" })).toHaveAttribute("aria-pressed", "true");

  await page.keyboard.press("Escape");
  await click(page, "Present");
  const broken = readFileSync(file, "utf8").replaceAll('"place":"what-if"', '"place":"nowhere"');
  await page
    .locator("input[accept='.html']")
    .setInputFiles({ name: "my talk.html", mimeType: "text/html", buffer: Buffer.from(broken) });
  await expect(page.locator(".notice")).toContainText(
    "In bookmark 1 of my talk.html, “place” cannot be read",
  );
});

test("with a broken query, an export is refused or says that it is old", async ({ page }) => {
  await open(page, undefined, "example=shop");
  const csv = readFileSync(
    await saved(page, () => chooseTool(page, "Export and more", "Memo as CSV")),
    "utf8",
  );
  expect(csv).toContain(",50.02,");
  await editor(page).fill("SELECT * FROM nowhere");
  await page.waitForTimeout(500);
  page.on("download", () => expect.soft("a download").toBe("none"));
  for (const tool of ["Memo as CSV", "Memo as LaTeX", "Plan as TikZ"]) {
    await chooseTool(page, "Export and more", tool);
    await expect(page.locator(".notice")).toContainText(/Nothing is exported.*nowhere/);
    await click(page, "Dismiss");
  }
  for (const tool of ["SQL, hints", "Steps or a sweep"]) {
    await chooseTool(page, "Export and more", tool);
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText(/Nothing is exported.*nowhere/);
    await expect(
      page.getByRole("dialog").getByRole("button", { name: /Save|Copy/, disabled: false }),
    ).toHaveCount(0);
    await click(page.getByRole("dialog"), "Open the query");
  }
  await click(page, "Export: Memo");
  await expect(page.getByRole("img", { name: "Preview" })).toHaveAttribute("src", /Out%20of%20date/);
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
