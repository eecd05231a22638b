// The main flow in the system's own Firefox. Playwright drives only its patched build, so this uses Puppeteer.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { serve } from "../../scripts/serve.mjs";
import { findProgram } from "../../scripts/shell.mjs";

const executablePath = process.env.FIREFOX ?? findProgram("firefox-esr", "firefox");
const skip = !executablePath && !process.env.CI && "Firefox is not installed";

test("the main flow works in Firefox", { skip }, async (context) => {
  const { server, url } = await serve();
  context.after(() => server.close());
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    defaultViewport: { width: 1440, height: 900 },
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));

  const find = (selector) => page.waitForSelector(`#planscope >>> ${selector}`);
  const shows = (view, text) =>
    page.waitForFunction(
      (view, text) =>
        document
          .getElementById("planscope")
          .shadowRoot?.querySelector(`[data-view="${view}"]`)
          ?.textContent.includes(text),
      {},
      view,
      text,
    );

  await page.goto(url);
  await shows("start", "chooses to start with users");
  await (await find("[data-view=start] input[type=range]")).press("End");
  await shows("start", "chooses to start with items");

  await (await find(".places button:first-child")).click();
  await shows("memo", "500");
  await page.keyboard.press("ArrowLeft");
  await shows("caption", "orders");

  await (await find("[data-view=query] .cm-line:last-child")).click();
  await page.keyboard.press("End");
  await page.keyboard.type(" AND orders.id > 9");
  await shows("best", "id > 9");

  await (await find(".timeline button[title^=Run]")).click();
  await shows("result", "1 row");

  await page.waitForFunction(() => location.hash.includes("step=run"));
  await page.reload();
  await shows("query", "orders.id > 9");

  await page.goto(new URL("../../pkg/planscope.html", import.meta.url).href);
  await shows("start", "chooses to start with users");
  assert.deepEqual(problems, []);
});
