// What the browser tests and the screenshot command share.

import { deflateRawSync } from "node:zlib";
import { test as base, expect } from "@playwright/test";
import { readShared, sharedTable } from "../support/shared.mjs";

/** The fragment that opens a scenario; `place` is the rest of a link, such as `step=search.3`. */
export function linkTo(scenario, place = "") {
  const packed = scenario && `s=${deflateRawSync(JSON.stringify(scenario)).toString("base64url")}`;
  return place || packed ? `#${[place, packed].filter(Boolean).join("&")}` : "";
}

/** A JOB query over the real tables' row counts. */
export function jobScenario(name) {
  const counts = sharedTable("workloads/job/row-counts.csv");
  return {
    version: 1,
    title: `JOB ${name}`,
    schema: readShared("workloads/job/schema.sql"),
    statistics: Object.fromEntries(counts.map(({ table, rows }) => [table, { rows: Number(rows) }])),
    query: readShared(`workloads/job/queries/${name}.sql`),
    profile: "textbook",
  };
}

/** A TPC-DS query over its schema alone. */
export const tpcdsScenario = (number) => ({
  version: 1,
  title: `TPC-DS Q${number}`,
  schema: readShared("workloads/tpcds/schema.sql"),
  query: readShared(`workloads/tpcds/queries/${String(number).padStart(2, "0")}.sql`),
});

/** Waits until the engine has answered every view and the answers are drawn. */
export async function settled(scope) {
  await scope
    .locator(".planscope")
    .first()
    .evaluate(async (root) => {
      const deadline = Date.now() + 30_000;
      for (let calm = 0; calm < 3; ) {
        await new Promise(requestAnimationFrame);
        calm = root.dataset.pending || !root.querySelector(".app:not([data-busy])") ? 0 : calm + 1;
        if (Date.now() > deadline) throw new Error("the page did not settle");
      }
    });
}

export async function open(page, scenario, place) {
  await page.goto(`./${linkTo(scenario, place)}`);
  await settled(page);
}

export const view = (scope, id) => scope.locator(`[data-view="${id}"]`);

export const caption = (page) => view(page, "caption").locator("p");
export const editor = (page) => page.getByRole("textbox", { name: "SQL query" });

/** Playwright's `test`, which here also fails if the page logs an error or asks another origin for anything. */
export const test = base.extend({
  context: async ({ context, baseURL }, use) => {
    const problems = [];
    context.on("weberror", (event) => problems.push(event.error().stack));
    context.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    context.on("request", (request) => {
      if (/^https?:/.test(request.url()) && !request.url().startsWith(baseURL))
        problems.push(`requested ${request.url()}`);
    });
    await use(context);
    expect(problems).toEqual([]);
  },
});

export { expect };

export async function chooseTool(page, menu, item) {
  await page.getByRole("button", { name: menu, exact: true }).click();
  await page.getByRole("menuitem", { name: item }).click();
}

/** The path of the file that `action` makes the page download. */
export async function saved(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download", { timeout: 60_000 }), action()]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Goes to Explore, What if, Diagnose or Learn. */
export async function goToPlace(page, name) {
  await page.getByRole("navigation").getByRole("button", { name }).click();
  await settled(page);
}

/** Brings an experiment to the front of What if, from its tab or from the menu. */
export async function chooseExperiment(page, title) {
  await goToPlace(page, "What if");
  const tabs = page.locator(".slot-main .card-tabs");
  const tab = tabs.getByRole("button", { name: title, exact: true });
  if (await tab.count()) return tab.click();
  await tabs.getByRole("button", { name: "More" }).click();
  await page.getByRole("menuitemradio", { name: new RegExp(`^${title}`) }).click();
}

/** Opens Query, Statistics, Pages, Schema or Settings in the pane. */
export async function openInput(page, name) {
  const tab = page.getByRole("group", { name: "Inputs" }).getByRole("button", { name });
  if ((await tab.getAttribute("aria-pressed")) !== "true") await tab.click();
  await settled(page);
}

/** Picks an example, or an item such as "Open…", from the header's scenario menu. */
export async function chooseScenario(page, name) {
  await page.getByRole("button", { name: /^Examples/ }).click();
  await page.getByRole("menu").getByText(name).first().click();
}

/** Goes to the result of a stage, such as Run, on the timeline. */
export async function goToStage(page, name) {
  await page.locator(".track-stages").getByRole("button", { name }).click();
  await settled(page);
}
