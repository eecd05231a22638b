// The page in Chromium: what the first plan costs beside duckdb-wasm's first answer, and how fast it follows a hand.

import { statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { launchOptions } from "../../scripts/browser.mjs";
import { serve } from "../../scripts/serve.mjs";
import { root } from "../../scripts/shell.mjs";
import { jobScenario, linkTo, settled } from "../browser/page.mjs";
import { hasShared } from "../support/shared.mjs";
import { figure, heading, median, quantile, verdict } from "./measure.mjs";
import { startDuckdb } from "./page-peer.mjs";

const ROUNDS = 7;

const browser = await chromium.launch(launchOptions);
const { server, url } = await serve({ directory: root });
const site = `${url}pkg/site/`;

/**
 * A new context has no cache, so each visit is a first one. Opening its window keeps two cores busy for
 * about 300 ms, and `pause` lets that pass.
 */
async function visit(action, pause = 1000) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.waitForTimeout(pause);
  return action(page).finally(() => page.close());
}

async function firstPlan(page) {
  await page.addInitScript(() => {
    window.firstPlan = new Promise(function look(resolve) {
      const drawn = document.getElementById("planscope")?.shadowRoot?.querySelector(".choice");
      if (drawn) resolve(performance.now());
      else requestAnimationFrame(() => look(resolve));
    });
  });
  await page.goto(site);
  return page.evaluate(() => window.firstPlan);
}

const duckdbFirstAnswer = (page) => startDuckdb(page, url);

/** All that was asked for before the plan was drawn. */
async function downloadSize(page) {
  const drawn = await firstPlan(page);
  const urls = await page.evaluate(
    (drawn) => performance.getEntries().flatMap(({ name, startTime }) => (startTime < drawn ? name : [])),
    drawn,
  );
  const bodies = urls
    .filter((each) => each.startsWith(site))
    .map(async (each) => (await fetch(each)).arrayBuffer());
  return (await Promise.all(bodies)).reduce((sum, body) => sum + gzipSync(body, { level: 9 }).length, 0);
}

/**
 * Sets a field to each value, and times it until the views have their answers and are laid out, and then until
 * the screen's next frame has been painted. Experiments that go on in the background are not waited for.
 */
async function respond(page, link, selector, type, values) {
  await page.goto(site + link);
  await settled(page);
  return page.locator(selector).evaluate(
    async (field, [type, values]) => {
      const root = field.closest(".planscope");
      const app = root.querySelector(".app");
      const times = [];
      for (const [index, value] of values.entries()) {
        // The pauses differ, so that the changes fall evenly within a frame.
        await new Promise((resolve) => setTimeout(resolve, 400 + ((index * 7) % 17)));
        const { generation } = app.dataset;
        const start = performance.now();
        field.value = value;
        field.dispatchEvent(new Event(type, { bubbles: true }));
        await new Promise((resolve) => {
          const stale = () => type === "input" && app.dataset.generation === generation;
          const look = () => stale() || root.dataset.asking || resolve(observer.disconnect());
          const observer = new MutationObserver(() => scheduler.postTask(look));
          observer.observe(root, { attributeFilter: ["data-asking", "data-generation"], subtree: true });
        });
        root.getBoundingClientRect();
        const laidOut = performance.now() - start;
        await new Promise(requestAnimationFrame).then(() => scheduler.postTask(() => {}));
        times.push({ laidOut, painted: performance.now() - start });
      }
      return times;
    },
    [type, values],
  );
}

heading("The page, in Chromium");
for (const [state, pause] of [
  ["an idle window", 1000],
  ["a window that is still opening", 0],
]) {
  const [ours, theirs] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    ours.push(await visit(firstPlan, pause));
    theirs.push(await visit(duckdbFirstAnswer, pause));
  }
  figure(`First plan drawn, in ${state}`, median(ours));
  figure("duckdb-wasm's first answer", median(theirs));
  verdict("Sooner by", median(theirs) / median(ours), "×", { atLeast: 2 });
}
verdict("Download for the first plan, gzipped", (await visit(downloadSize)) / 1e6, "MB", { atMost: 3 });
verdict("Offline file", statSync(join(root, "pkg/planscope.html")).size / 1e6, "MB", { atMost: 4 });

const spread = (count, top) =>
  Array.from({ length: count }, (_, index) => (((index + 1) * 0.618034) % 1) * top);
const SLIDER = [".two-plans input[type=range]", "input", spread(25, 1)];

/** A steady drag moves the slider as each frame begins. Gives the share of frames that paint a new plan. */
async function drag(page, link) {
  await page.goto(site + link);
  await settled(page);
  return page.locator(SLIDER[0]).evaluate(async (slider, frames) => {
    const { dataset } = slider.closest(".app");
    const shown = new Set();
    const start = await new Promise(requestAnimationFrame);
    for (let frame = 0, now = start; now - start < (frames * 1000) / 60; frame++) {
      slider.value = Math.abs((frame % 100) - 50) / 50;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
      now = await new Promise(requestAnimationFrame);
      shown.add(dataset.generation);
    }
    return shown.size / frames;
  }, 300);
}

async function time(label, atMost, link, ...action) {
  const times = await visit((page) => respond(page, link, ...action));
  const of = (key, share) =>
    quantile(
      times.map((each) => each[key]),
      share,
    );
  figure(`${label}: laid out, median`, of("laidOut", 0.5));
  verdict(`${label}: painted, median`, of("painted", 0.5), "ms", { atMost });
  figure(`${label}: painted, slowest`, of("painted", 1));
  if (action[1] === "input")
    figure(`${label}: frames with a new plan`, 100 * (await visit((page) => drag(page, link))), "%");
}

await time("Slider, 3 tables", 16, "", ...SLIDER);
if (hasShared) {
  await time("Slider, JOB 24a (12 tables)", 16, linkTo(jobScenario("24a"), "tool=correlation"), ...SLIDER);
  const asPostgres = linkTo({ ...jobScenario("32a"), profile: "postgres" }, "tool=correlation");
  await time("Slider, JOB 32a (6 tables) as PostgreSQL", 16, asPostgres, ...SLIDER);
  await time("Slider, JOB 29a", 50, linkTo(jobScenario("29a"), "tool=correlation"), ...SLIDER);
  await time(
    "Jump, JOB 29a",
    50,
    linkTo(jobScenario("29a")),
    ".step-field input",
    "change",
    spread(25, 445_000).map(Math.round),
  );
}
await browser.close();
server.close();
