import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { click } from "./files.mjs";
import { scenario } from "./hostile.mjs";
import {
  chooseExperiment,
  chooseTool,
  editor,
  expect,
  goToPlace,
  jobScenario,
  open,
  saved,
  settled,
  test,
  view,
} from "./page.mjs";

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

test("every experiment exports as a picture that holds its words", async ({ page }) => {
  await open(page, undefined, "example=shop&place=what-if");
  const tabs = page.locator(".slot-main .card-tabs");
  const titles = (await tabs.getByRole("button").allTextContents()).slice(0, -1);
  await click(tabs, "More");
  for (const item of await page.getByRole("menuitemradio").allInnerTexts()) titles.push(item.split("\n")[0]);
  await page.keyboard.press("Escape");
  expect(titles).toEqual(expect.arrayContaining(["Sweep", "Plan diagram", "Race"]));

  // It alone needs another profile, so it goes last.
  const OF_POSTGRES = "Why not my index?";
  for (const title of [...titles.filter((each) => each !== OF_POSTGRES), OF_POSTGRES]) {
    await chooseExperiment(page, title.replace("?", "\\?"));
    if (title === OF_POSTGRES) await click(page, "Plan as PostgreSQL");
    await settled(page);
    await click(page, `Export: ${title}`);
    const source = await page.getByRole("img", { name: "Preview" }).getAttribute("src");
    await page.keyboard.press("Escape");
    const missing = await page.locator(".slot-main").evaluate(async (view, source) => {
      const picture = new DOMParser().parseFromString(await (await fetch(source)).text(), "image/svg+xml");
      const bare = ({ textContent }) => textContent.replace(/\s/g, "");
      const drawn = [...picture.querySelectorAll("text")].map(bare).join("");
      const shown = [...view.querySelectorAll(".experiment-sentence, svg text, td")].filter(
        (each) => !each.closest(".no-export") && !each.querySelector("input, select, .no-export, .unseen"),
      );
      return shown.length > 0 ? shown.map(bare).filter((text) => !drawn.includes(text)) : ["everything"];
    }, source);
    expect(missing, title).toEqual([]);
  }
});

/** The words in the picture of the views that are in sight together. */
async function wordsTogether(page) {
  await chooseTool(page, "Export and more", "Picture");
  const source = await page.getByRole("img", { name: "Preview" }).getAttribute("src");
  await page.keyboard.press("Escape");
  const texts = decodeURIComponent(source).matchAll(/<text[^>]*>([^<]*)/g);
  return [...texts].map(([, text]) => text);
}

test("a picture of several views holds what each has scrolled away, or says what it lacks", async ({
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 600 });
  await open(page, undefined, "example=tpch-q10&tool=regret&pane=statistics");
  expect((await wordsTogether(page)).join(" ")).toContain("10 times wrong");

  await open(page, jobScenario("29a"), "step=search&pane=statistics");
  const boxes = () => page.locator(".view").evaluateAll((all) => all.map((each) => each.offsetHeight));
  const before = await boxes();
  const tables = await view(page, "graph").locator(".graph-node .title").allTextContents();
  const words = await wordsTogether(page);
  // Once in the graph, once over its column of the memo, and once in the plan.
  for (const table of tables)
    expect(words.filter((text) => text.split(", ").includes(table)).length, table).toBeGreaterThanOrEqual(3);
  expect(words.join(" ")).toMatch(/\d+ of [\d,]+ rows are shown/);
  expect(await boxes()).toEqual(before);
});

test("a picture has no empty band where the view had room to spare", async ({ page }) => {
  await open(page, undefined, "example=shop");
  await click(page, "Export: Query graph");
  const preview = page.getByRole("img", { name: "Preview" });
  await expect.poll(() => preview.evaluate((image) => image.naturalHeight)).toBeGreaterThan(0);
  const node = await view(page, "graph").locator(".graph-node").first().boundingBox();
  // A chain of three is one row of nodes, under the title.
  expect(await preview.evaluate((image) => image.naturalHeight)).toBeLessThan(node.height + 100);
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
