// Bundles the page round the engine that is in `pkg/`, and takes screenshots of it.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { describeFault, legibilityFaults } from "../tests/browser/legibility.mjs";
import { jobScenario, linkTo, settled, tpcdsScenario } from "../tests/browser/page.mjs";
import { launchOptions } from "./browser.mjs";
import { buildSite } from "./page.mjs";
import { serve } from "./serve.mjs";
import { root } from "./shell.mjs";

const USAGE = `npm run shot -- [options] [LINK...]
Each LINK is one state, such as 'step=rewrite.3&tabs=passes' or 'example=shop&step=search&tool=settings'.
  --scenario FILE | --job 29a | --tpcds 64      the scenario (default: the first screen's)
  --sql TEXT  --profile NAME  --set KEY=VALUE   changes to that scenario
  --size 1440x900,1280x720,390x844 (or: all)    default: the first
  --dark
  --do CODE    Playwright to run first, such as 'await page.getByText("Play").click()'
  --name NAME  the files are target/shots/NAME-<link number>-<width>.png
Under each file's name it lists the text that is under 12 px, cut or overlapping.`;

/** Faults of one kind in one place are listed up to this many. */
const LISTED = 3;

const text = { type: "string" };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    scenario: text,
    job: text,
    tpcds: text,
    sql: text,
    profile: text,
    size: text,
    do: text,
    name: text,
    set: { ...text, multiple: true },
    dark: { type: "boolean" },
    help: { type: "boolean" },
  },
});
if (values.help) {
  console.log(USAGE);
  process.exit();
}

let scenario;
if (values.job) scenario = jobScenario(values.job);
else if (values.tpcds) scenario = tpcdsScenario(values.tpcds);
else if (values.scenario) scenario = JSON.parse(readFileSync(values.scenario, "utf8"));
if (scenario) {
  scenario.query = values.sql ?? scenario.query;
  scenario.profile = values.profile ?? scenario.profile;
  scenario.settings = {
    ...scenario.settings,
    ...Object.fromEntries((values.set ?? []).map((pair) => pair.split("="))),
  };
} else if (values.sql || values.profile || values.set) {
  throw new Error("--sql, --profile and --set need --scenario, --job or --tpcds");
}
const sizes = (values.size === "all" ? "1440x900,1280x720,390x844" : (values.size ?? "1440x900")).split(",");
const act = new (async () => {}).constructor("page", values.do ?? "");

async function printFaults(page) {
  const counts = new Map();
  for (const fault of await legibilityFaults(page)) {
    const group = `${fault.kind} in ${fault.where}`;
    counts.set(group, (counts.get(group) ?? 0) + 1);
    if (counts.get(group) <= LISTED) console.log(`  ${describeFault(fault)}`);
  }
  for (const [group, count] of counts) if (count > LISTED) console.log(`  ${group}: ${count - LISTED} more`);
}

const [browser] = await Promise.all([chromium.launch(launchOptions), buildSite({ quick: true })]);
const { server, url } = await serve();
try {
  const page = await browser.newPage({
    colorScheme: values.dark ? "dark" : "light",
    reducedMotion: "reduce",
  });
  page.setDefaultTimeout(40_000);
  page.on("pageerror", (error) => console.error(`page error: ${error.stack}`));
  page.on("console", (message) => console.error(`console: ${message.text()}`));
  for (const [index, link] of (positionals.length > 0 ? positionals : [""]).entries()) {
    for (const size of sizes) {
      const [width, height] = size.split("x").map(Number);
      await page.setViewportSize({ width, height });
      if (size === sizes[0]) {
        await page.goto(url + linkTo(scenario, link));
        await settled(page);
        await act(page);
      }
      await settled(page).catch(() => console.error("The page was still busy."));
      const path = join(root, "target/shots", `${values.name ?? "shot"}-${index + 1}-${width}.png`);
      await page.screenshot({ path });
      console.log(path);
      await printFaults(page);
    }
  }
} finally {
  await browser.close();
  server.close();
}
