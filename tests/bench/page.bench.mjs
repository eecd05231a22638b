// The page in Chromium: what the first plan costs beside duckdb-wasm's first answer, and how fast it follows a hand.

import { statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { build } from "rolldown";
import { launchOptions } from "../../scripts/browser.mjs";
import { serve } from "../../scripts/serve.mjs";
import { root } from "../../scripts/shell.mjs";
import { jobScenario, linkTo, settled } from "../browser/page.mjs";
import { hasShared } from "../support/shared.mjs";

const ROUNDS = 3;
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))];
const report = (name, times) =>
  console.log(
    `${name}: median ${quantile(times, 0.5).toFixed(1)} ms, slowest ${quantile(times, 1).toFixed(1)} ms`,
  );

const browser = await chromium.launch(launchOptions);
const { server, url } = await serve({ directory: root });
const site = `${url}pkg/site/`;

/** A new context has no cache, so each visit is a first one. */
async function visit(action) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  return action(page).finally(() => page.close());
}

async function firstPlan(page) {
  await page.addInitScript(() => {
    window.firstPlan = new Promise(function look(resolve) {
      const drawn = document.getElementById("planscope")?.shadowRoot?.querySelector(".tree-node");
      if (drawn) resolve(performance.now());
      else requestAnimationFrame(() => look(resolve));
    });
  });
  await page.goto(site);
  return page.evaluate(() => window.firstPlan);
}

const peer = await build({
  input: join(root, "node_modules/@duckdb/duckdb-wasm/dist/duckdb-browser.mjs"),
  write: false,
  output: { minify: true },
});

async function duckdbFirstAnswer(page) {
  await page.route("**/peer.js", (route) =>
    route.fulfill({ contentType: "text/javascript", body: peer.output[0].code }),
  );
  await page.route("**/peer.html", (route) => route.fulfill({ contentType: "text/html", body: "" }));
  await page.goto(`${url}peer.html`);
  return page.evaluate(async (dist) => {
    const { AsyncDuckDB, VoidLogger } = await import("/peer.js");
    const database = new AsyncDuckDB(new VoidLogger(), new Worker(`${dist}/duckdb-browser-eh.worker.js`));
    await database.instantiate(`${dist}/duckdb-eh.wasm`);
    await (await database.connect()).query("SELECT 42");
    return performance.now();
  }, `${url}node_modules/@duckdb/duckdb-wasm/dist`);
}

/** Everything but the editor, which loads once the plan is shown. */
async function downloadSize(page) {
  const bodies = [];
  page.on(
    "request",
    (request) =>
      request.url().startsWith(site) &&
      !request.url().includes("/editor-") &&
      bodies.push(fetch(request.url()).then((response) => response.arrayBuffer())),
  );
  await firstPlan(page);
  return (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body, { level: 9 }).length, 0);
}

/** Sets a field to each value, and times it until the views' answers are drawn and that frame has been painted. */
async function respond(page, link, selector, type, values) {
  await page.goto(site + link);
  await settled(page);
  return page.locator(selector).evaluate(
    async (field, [type, values]) => {
      const root = field.closest(".planscope");
      const task = () => new Promise((resolve) => scheduler.postTask(resolve));
      const times = [];
      for (const value of values) {
        await new Promise((resolve) => setTimeout(resolve, 400));
        const start = performance.now();
        field.value = value;
        field.dispatchEvent(new Event(type, { bubbles: true }));
        do await new Promise(requestAnimationFrame).then(task);
        while (root.dataset.pending || root.querySelector("[data-busy]"));
        times.push(performance.now() - start);
      }
      return times;
    },
    [type, values],
  );
}

const [ours, theirs] = [[], []];
for (let round = 0; round < ROUNDS; round++) {
  ours.push(await visit(firstPlan));
  theirs.push(await visit(duckdbFirstAnswer));
}
report("First plan drawn", ours);
report("duckdb-wasm's first answer", theirs);
console.log(`Sooner by ${(quantile(theirs, 0.5) / quantile(ours, 0.5)).toFixed(1)}×`);
console.log(`Download for the first plan: ${((await visit(downloadSize)) / 1e6).toFixed(2)} MB gzipped`);
console.log(`Offline file: ${(statSync(join(root, "pkg/planscope.html")).size / 1e6).toFixed(2)} MB`);

const spread = (count, top) =>
  Array.from({ length: count }, (_, index) => (((index + 1) * 0.618034) % 1) * top);
report(
  "Slider to paint, shop",
  await visit((page) =>
    respond(page, "", "[data-view=correlation] input[type=range]", "input", spread(10, 1)),
  ),
);
if (hasShared) {
  const steps = spread(16, 445_000).map(Math.round);
  report(
    "Jump to paint, JOB 29a",
    await visit((page) => respond(page, linkTo(jobScenario("29a")), ".step-field input", "change", steps)),
  );
}
await browser.close();
server.close();
