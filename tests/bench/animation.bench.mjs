// Frames in Chromium while large trees travel. The next step is taken as each animation ends, so none is idle.

import assert from "node:assert/strict";
import { chromium } from "@playwright/test";
import { load } from "planscope";
import { launchOptions } from "../../scripts/browser.mjs";
import { serve } from "../../scripts/serve.mjs";
import { jobScenario, linkTo, settled } from "../browser/page.mjs";
import { operators } from "../support/runs.mjs";
import { hasShared } from "../support/shared.mjs";
import { heading, verdict } from "./measure.mjs";

const MOVES = 24;
const FRAME = 1000 / 60;

const engine = await load();
const browser = await chromium.launch(launchOptions);
const { server, url } = await serve();

/** Gives the gap before each frame, and the longest task. */
async function watch(field, [steps, frame]) {
  const tasks = [];
  new PerformanceObserver((list) => tasks.push(...list.getEntries())).observe({ type: "longtask" });
  const gaps = [];
  let last = await new Promise(requestAnimationFrame);
  for (const step of steps) {
    field.value = step;
    field.dispatchEvent(new Event("change", { bubbles: true }));
    for (const end = last + 300; last < end; ) {
      const now = await new Promise(requestAnimationFrame);
      gaps.push(Math.round((now - last) / frame));
      last = now;
    }
  }
  return { gaps, longest: Math.max(0, ...tasks.map(({ duration }) => duration)) };
}

async function animate(label, scenario, stepsOf) {
  const run = engine.optimize(scenario);
  const steps = stepsOf(run.outline());
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(url + linkTo(scenario, `step=${steps.at(-1)}`));
  await settled(page);
  await page.waitForTimeout(1000);
  const { gaps, longest } = await page.locator(".step-field input").evaluate(watch, [steps, FRAME]);
  await page.close();
  verdict(`${label}: frames on time`, (100 * gaps.filter((gap) => gap <= 1).length) / gaps.length, "%", {
    atLeast: 95,
  });
  verdict(`${label}: longest task, if 50 ms or more`, longest, "ms", { atMost: 50 });
}

const cycled = (steps) => Array.from({ length: MOVES }, (_, move) => steps[move % steps.length]);
/** From each pass that changes the plan to the next, the join order's among them. */
const byPass = ({ passes }) =>
  cycled([0, ...passes.filter(({ outcome }) => outcome === "changed").map(({ last }) => last)]);
const byRule = ({ stages }) => {
  const { first, count } = stages.find(({ id }) => id === "rewrite");
  return Array.from({ length: MOVES }, (_, move) => first + Math.floor((move * count) / MOVES));
};
const acrossSearch = ({ stages }) => {
  const { first, count } = stages.find(({ id }) => id === "search");
  return Array.from({ length: MOVES }, (_, move) => first + Math.floor(((move * 0.618034) % 1) * count));
};

const large = engine.expand({ version: 1, graph: engine.generateGraph("snowflake", 50) });

assert.ok(operators(engine.optimize(large).explain().plan).length >= 100);

heading("Animation, in Chromium");
for (const [name, scenario] of [
  ["100 operators", large],
  ...(hasShared ? [["JOB 29a", jobScenario("29a")]] : []),
]) {
  await animate(`${name}, by rule`, scenario, byRule);
  await animate(`${name}, by pass`, scenario, byPass);
  await animate(`${name}, search`, scenario, acrossSearch);
}
await browser.close();
server.close();
