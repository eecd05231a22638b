import { editor, expect, linkTo, open, settled, test, view } from "./page.mjs";

const DECK = new URL("../../examples/deck/index.html", import.meta.url).href;

/** Shows `body` as a page of the site's own origin. */
async function host(page, body) {
  await page.route("**/host.html", (route) =>
    route.fulfill({
      contentType: "text/html; charset=utf-8",
      body: `<!doctype html><link rel="icon" href="data:,">${body}`,
    }),
  );
  await page.goto("host.html");
}

test("the deck's three instances follow its fragments, from a file", async ({ page, context }) => {
  await context.setOffline(true);
  await page.goto(DECK);
  const [rewrite, search, slider] = await page.locator("plan-scope").all();
  const slide = () => page.evaluate(() => Reveal.getIndices().h);
  const stepOf = (scope) => scope.evaluate((element) => element.step);
  await expect(slider.locator(".planscope")).toHaveCount(0);

  await page.keyboard.press("ArrowRight");
  await expect(view(rewrite, "caption").locator("p")).toHaveAttribute("data-step", "0");
  await page.keyboard.press("ArrowRight");
  await expect.poll(() => stepOf(rewrite)).toBeGreaterThan(0);
  await page.keyboard.press("ArrowRight");
  await view(search, "graph").getByRole("button", { name: "users" }).click();
  const start = await stepOf(search);
  for (let fragment = 1; fragment <= 4; fragment++) {
    await page.keyboard.press("PageDown");
    await expect.poll(() => stepOf(search)).toBe(start + fragment);
  }
  await page.keyboard.press("PageUp");
  await expect.poll(() => stepOf(search)).toBe(start + 3);
  for (let press = 0; press < 2; press++) await page.keyboard.press("PageDown");
  await expect(view(search, "memo")).toContainText(/101|100\.5/);
  expect(await slide()).toBe(2);
  await page.keyboard.press("PageDown");
  expect(await slide()).toBe(3);

  // The slider's keys are its own, and do not turn the slide.
  const chosen = view(slider, "correlation").locator(".contender", { hasText: "chosen" });
  await expect(chosen).toContainText("Start with users");
  await view(slider, "correlation").getByRole("slider").press("End");
  await expect(chosen).toContainText("Start with items");
  expect(await slide()).toBe(3);
  expect(page.workers().length).toBeLessThanOrEqual(2);
});

test("copied embed code works under hostile styles and CSS scaling", async ({ page }) => {
  await open(page, undefined, "tool=share");
  await page.getByRole("button", { name: "Embed", exact: true }).click();
  await expect(page.getByRole("textbox", { name: "Embed code" })).toHaveValue(/plan-scope/);
  const code = await page.getByRole("textbox", { name: "Embed code" }).inputValue();
  await host(
    page,
    `<style>* { font-size: 50px; color: red; text-transform: uppercase }</style><div style="scale: 0.6">${code}</div>`,
  );
  const scope = page.locator("plan-scope");
  await expect(view(scope, "memo").locator("td").first()).toHaveCSS("font-size", /^1[2-6]px$/);
  await expect(view(scope, "memo").locator("td").first()).toHaveCSS("text-transform", "none");

  const track = scope.getByRole("slider", { name: "Step", exact: true });
  const { x, y, width, height } = await track.boundingBox();
  await page.mouse.click(x + width - 2, y + height / 2);
  await expect(track).toHaveAttribute("aria-valuenow", await track.getAttribute("aria-valuemax"));

  await page.evaluate(() => addEventListener("keydown", ({ key }) => (document.title += key)));
  for (const key of ["ArrowLeft", "ArrowRight", "ArrowRight"]) await track.press(key);
  expect(await page.title()).toBe("ArrowRight");
});

test("src, attributes and an iframe work, and a mistake is named", async ({ page }) => {
  const scenario = {
    version: 1,
    schema: "CREATE TABLE t (x INTEGER)",
    query: "SELECT 1 FROM t a, t b WHERE a.x = b.x",
  };
  await page.route("**/scenario.json", (route) => route.fulfill({ json: scenario }));
  await host(
    page,
    `<script src="element.js"></script>
    <plan-scope id="bad"><script type="application/json">{"version": 1, "qery": ""}</script></plan-scope>
    <plan-scope id="good" src="scenario.json" views="graph memo" step="12"></plan-scope>
    <iframe width="900" height="400" src="./${linkTo(scenario, "embed=1&views=graph")}"></iframe>`,
  );
  await expect(page.locator("#bad").getByRole("alert")).toContainText("query");
  const good = page.locator("#good");
  await expect(view(good, "graph").locator(".graph-node")).toHaveCount(2);
  expect(await good.evaluate((element) => element.step)).toBe(12);
  await good.evaluate((element) => element.setAttribute("views", "plan"));
  await expect(view(good, "plan")).toBeVisible();

  const frame = page.frameLocator("iframe");
  await expect(view(frame, "graph").locator(".graph-node")).toHaveCount(2);
  await expect(frame.getByRole("banner")).toHaveCount(0);
});

test("the element has a theme, properties and events, and without `views` it has them all", async ({
  page,
}) => {
  await host(
    page,
    `<script src="element.js"></script><plan-scope theme="dark" style="height: 700px"></plan-scope>`,
  );
  const scope = page.locator("plan-scope");
  await scope.evaluate((element) => {
    element.addEventListener("step", ({ detail }) => (document.title = `step ${detail}`));
    element.scenario = {
      version: 1,
      dataset: "shop",
      query: "SELECT 1 FROM users, orders WHERE users.id = user_id",
    };
  });
  await expect(view(scope, "memo")).toContainText("orders");
  await expect(scope.locator(".planscope")).toHaveAttribute("data-theme", "dark");
  await scope.evaluate((element) => (element.step = "bind"));
  await expect(page).toHaveTitle("step 0");
  await editor(scope).fill("SELECT 42");
  await expect.poll(() => scope.evaluate((element) => element.scenario.query)).toBe("SELECT 42");
});

test("an embed shows the tab that is in front, and what was set in an experiment", async ({ page }) => {
  async function embed(way) {
    await page.getByRole("button", { name: "Share" }).click();
    await page.getByRole("button", { name: way, exact: true }).click();
    await settled(page);
    await host(page, await page.getByRole("textbox", { name: "Embed code" }).inputValue());
    return way === "iframe" ? page.frameLocator("iframe") : page.locator("plan-scope");
  }
  for (const way of ["Embed", "iframe"]) {
    await open(page, undefined, "example=shop");
    await page.getByRole("button", { name: "Lattice" }).click();
    await expect(view(await embed(way), "lattice")).toBeVisible();

    await open(page, undefined, "example=shop&tool=robustness");
    await page.getByRole("button", { name: "20 orders" }).click();
    const chosen = view(await embed(way), "robustness").getByRole("button", { name: "20 orders" });
    await expect(chosen).toHaveAttribute("aria-pressed", "true");
  }

  // Measure shares this choice with Workload, which the embed does not show.
  await open(page, undefined, "example=shop&tool=measure");
  const queries = (scope) => view(scope, "measure").getByRole("combobox", { name: "Queries" });
  await queries(page).selectOption("query");
  await expect(queries(await embed("Embed"))).toHaveValue("query");

  await open(page, undefined, "example=shop&views=diagram&embed=1");
  await expect(view(page, "diagram").locator("svg, canvas").first()).toBeVisible();
});
