// A slow network, a failing engine, late replies and long use.

import { load } from "planscope";
import { launchOptions } from "../../scripts/browser.mjs";
import {
  editor,
  expect,
  goToPlace,
  goToStage,
  linkTo,
  open,
  openInput,
  settled,
  test,
  view,
} from "./page.mjs";

const engine = await load();
const starOf = (size) => ({
  ...engine.expand({ version: 1, graph: engine.generateGraph("star", size) }),
  profile: "textbook",
});
const slider = (page) => page.locator("input[type=range]");
const openWithSlider = (page) => open(page, undefined, "example=shop&views=query,correlation,best");

test("the page shows its query while the engine is on its way, and downloads that once", async ({ page }) => {
  const held = [];
  await page.route("**/engine-*.bin", (route) => held.push(route));
  await page.goto("./", { waitUntil: "commit" });
  await expect(view(page, "start")).toContainText("items.sku = 42");
  await held[0].continue();
  await expect(view(page, "start")).toContainText("chosen");
  await goToPlace(page, "Explore");
  await goToStage(page, "Run");
  await expect(view(page, "result")).toContainText("1 row");
  expect(held).toHaveLength(1);
});

test("a link shows its own scenario, and never the first screen's", async ({ page }) => {
  await page.addInitScript(() => {
    window.seen = new Set();
    setInterval(() => {
      const root = document.getElementById("planscope")?.shadowRoot;
      for (const node of root?.querySelectorAll(".graph-node .title, .sql") ?? [])
        window.seen.add(node.textContent);
    });
  });
  await open(page, starOf(3));
  expect(await page.evaluate(() => [...window.seen].join())).not.toContain("users");
});

test("a late reply never replaces a newer one", async ({ page }) => {
  await open(page, starOf(3));
  // The first takes long enough for the second to be asked for, and is then answered or cut short.
  for (const size of [18, 21]) {
    await page.evaluate(
      async (links) => {
        for (const link of links) {
          location.hash = link;
          await new Promise((resolve) => setTimeout(resolve, 40));
        }
      },
      [linkTo(starOf(size)), linkTo(starOf(size - 14))],
    );
    await expect(view(page, "graph").locator(".graph-node")).toHaveCount(size - 14);
    await settled(page);
    await expect(view(page, "graph").locator(".graph-node")).toHaveCount(size - 14);
  }

  await openWithSlider(page);
  await slider(page).evaluate((input) => {
    for (const value of [1, 0.8, 0.5, 0]) {
      input.value = value;
      input.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });
  await settled(page);
  await expect(slider(page)).toHaveValue("0");
  await expect(view(page, "best")).toContainText("cost 10");
  await expect(view(page, "best")).not.toContainText("cost 10.5");
});

test("a slider resumes from the fork, and an edit of the query does not", async ({ page }) => {
  await openWithSlider(page);
  const spy = () => {
    const { apply } = Reflect;
    Reflect.apply = (method, target, args) => {
      if (method.name === "outline") [self.resumed, self.last] = [self.last?.sharesForkWith(target), target];
      return apply(method, target, args);
    };
  };
  const workers = page.workers();
  for (const worker of workers) await worker.evaluate(spy);
  async function resumesAfter(edit) {
    await edit;
    await settled(page);
    return workers[0].evaluate(() => self.resumed);
  }
  await resumesAfter(slider(page).fill("0.2"));
  expect(await resumesAfter(slider(page).fill("1"))).toBe(true);
  expect(await resumesAfter(editor(page).fill("SELECT * FROM users"))).toBe(false);
});

test("a trap restarts the planner, says so, and keeps the user's edits", async ({ page }) => {
  await openWithSlider(page);
  await slider(page).fill("1");
  await settled(page);
  // The engine reads the clock in the middle of planning, so this unwinds it as a trap would.
  const sabotage = () => {
    performance.now = () => {
      throw new WebAssembly.RuntimeError("index out of bounds");
    };
  };
  const text = await editor(page).innerText();
  for (const worker of page.workers()) await worker.evaluate(sabotage);
  await editor(page).fill(`${text} `);
  await expect(page.getByRole("alert").first()).toContainText(/index out of bounds.*restarted/);
  await expect(editor(page)).toContainText("items.sku = 42");

  await editor(page).press("Space");
  await expect(view(page, "best")).toContainText("cost 101");
});

test("the deepest nesting of each kind fits a worker's stack, which is half of Node's", async ({ page }) => {
  const schema = "CREATE TABLE u (id INTEGER PRIMARY KEY, x INT); INSERT INTO u VALUES (1, 1), (2, 2)";
  const nest = (depth, level, core) => Array(depth).fill().reduce(level, core);
  const chain = (length, link) => Array.from({ length }, (_, n) => link(n)).join("");
  const joining = (inner) => `(SELECT count(*) FROM u LEFT JOIN (SELECT 1 AS k) v ON k <= ${inner})`;
  const grouping = (inner) =>
    `SELECT DISTINCT max(a) AS a FROM (${inner}) t WHERE a > 0 HAVING count(*) > 0 ORDER BY 1 LIMIT 5`;
  // Each is at a limit, and query n gives 40 + n.
  const queries = [
    `SELECT 38 + ${nest(63, joining, "1")}`,
    nest(64, grouping, "SELECT 41 AS a"),
    `SELECT ${nest(200, (inner) => `abs(${inner})`, "40 + x")} FROM u WHERE id = 2`,
    `WITH c0 AS (SELECT 43)${chain(169, (n) => `, c${n + 1} AS (SELECT * FROM c${n})`)} SELECT * FROM c169`,
    `SELECT 44${chain(255, (n) => ` EXCEPT SELECT ${100 + n}`)}`,
  ];
  for (const [n, query] of queries.entries()) {
    await open(page, { version: 1, schema, query }, "step=run");
    await expect(view(page, "result").locator("tbody")).toHaveText(`${40 + n}`);
    await expect(page.getByRole("alert")).toHaveCount(0);
  }
});

test.describe("with 96 MB for each worker", () => {
  const capped = test.extend({
    context: async ({ playwright, baseURL, viewport }, use) => {
      const args = [...launchOptions.args, "--js-flags=--wasm-max-mem-pages=1536"];
      const browser = await playwright.chromium.launch({ ...launchOptions, args });
      await use(await browser.newContext({ baseURL, viewport }));
      await browser.close();
    },
  });

  capped("a search that exhausts memory says so, and undo goes back", async ({ page }) => {
    await open(page, starOf(3));
    await page.goto(`./${linkTo(starOf(20))}`);
    await expect(page.getByRole("alert").first()).toContainText("ran out of memory");
    await page.getByRole("button", { name: "Undo the last change" }).click();
    await expect(page.getByRole("alert")).toHaveCount(0);
    await expect(view(page, "graph").locator(".graph-node")).toHaveCount(3);
  });

  capped("a query that exhausts memory says so, and the loaded tables come back", async ({ page }) => {
    await open(page, undefined, "tool=open");
    const file = { name: "t.csv", mimeType: "text/csv", buffer: Buffer.from("n\n20\n22\n") };
    await page.getByRole("dialog").locator("input[type=file]").first().setInputFiles(file);
    await expect(page.getByRole("dialog")).toContainText("into t");
    await page.getByRole("dialog").getByRole("button", { name: "Close", exact: true }).click();
    await goToStage(page, "Run");
    await openInput(page, "Query");
    await editor(page).fill("SELECT n * i FROM t, range(30000000) r(i) ORDER BY 1");
    await expect(page.getByRole("alert").first()).toContainText("ran out of memory");
    await editor(page).fill("SELECT sum(n) FROM t");
    await expect(view(page, "result")).toContainText("42");
  });
});

// EDITS=10000 makes it a soak.
const EDITS = Number(process.env.EDITS ?? 2500);

test("thousands of edits leave the page's memory flat", async ({ page, context }) => {
  test.slow();
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.setViewportSize({ width: 1024, height: 600 });
  await open(page, undefined, "example=shop&views=correlation,graph,memo,best,statistics");
  const devtools = await context.newCDPSession(page);
  async function after(edits) {
    await slider(page).evaluate(async (input, edits) => {
      const app = input.closest(".app");
      // Everything is still laid out, but painting would take most of the time.
      app.style.opacity = 0;
      for (let edit = 0; edit < edits; edit++) {
        const planned = new Promise((resolve) => {
          const observer = new MutationObserver(() => resolve(observer.disconnect()));
          observer.observe(app, { attributeFilter: ["data-generation"] });
        });
        input.value = (edit % 100) / 100;
        input.dispatchEvent(new Event("input", { bubbles: true }));
        await planned;
      }
    }, edits);
    await settled(page);
    await devtools.send("HeapProfiler.collectGarbage");
    const { usedSize } = await devtools.send("Runtime.getHeapUsage");
    return { usedSize, ...(await devtools.send("Memory.getDOMCounters")) };
  }
  const before = await after(1000);
  const now = await after(EDITS - 1000);
  expect(now.usedSize - before.usedSize).toBeLessThan(1e6);
  expect(now.nodes).toBeLessThan(before.nodes + 100);
  expect(now.jsEventListeners).toBeLessThan(before.jsEventListeners + 20);
});
