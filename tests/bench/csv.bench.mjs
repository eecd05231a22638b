// Loading and analyzing a 100 MB CSV file in the page, beside duckdb-wasm in the same browser.

import assert from "node:assert/strict";
import { chromium } from "@playwright/test";
import { load } from "planscope";
import { launchOptions } from "../../scripts/browser.mjs";
import { serve } from "../../scripts/serve.mjs";
import { root } from "../../scripts/shell.mjs";
import { settled } from "../browser/page.mjs";
import { wasmBytes } from "../support/memory.mjs";
import { rowsOf } from "../support/runs.mjs";
import { scratchFile } from "../support/scratch.mjs";
import { figure, heading, median, verdict } from "./measure.mjs";
import { startDuckdb } from "./page-peer.mjs";

const ROUNDS = 3;
const MEGABYTE = 1e6;

function salesFile(bytes) {
  let state = 1;
  const below = (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
  const any = (words) => words[below(words.length)];
  const cities = ["Oxford", "São Paulo", '"Washington, D.C."', "Tokyo", "Lagos", "Zürich", "Lima"];
  const words = "late fragile gift wrap leave at the door call first second floor back entrance please".split(
    " ",
  );
  const file = Buffer.alloc(bytes + 1000);
  let length = file.write("id,customer,day,city,quantity,price,paid,email,note\n");
  for (let id = 1; length < bytes; id++) {
    const customer = below(200_000);
    const day = new Date(Date.UTC(2020, 0, 1 + below(1500))).toISOString().slice(0, 10);
    const note = below(5) ? Array.from({ length: 2 + below(6) }, () => any(words)).join(" ") : "";
    const price = (below(100_000) / 100).toFixed(2);
    const row = [
      id,
      customer,
      day,
      any(cities),
      1 + below(20),
      price,
      below(9) > 0,
      `user${customer}@example.com`,
      note,
    ];
    length += file.write(`${row}\n`, length);
  }
  return file.subarray(0, length);
}

const file = salesFile(100 * MEGABYTE);
const path = scratchFile("sales.csv", file);
const CHECK = "SELECT count(*), count(DISTINCT email), count(note) FROM sales";

// The page's data worker feeds the same engine the same chunks.
const engine = await load();
const before = wasmBytes();
engine.loadFile("sales.csv", file);
const memory = wasmBytes() - before;
const [expected] = rowsOf(engine, { version: 1, dataset: "files", query: CHECK });

const browser = await chromium.launch(launchOptions);
const { server, url } = await serve({ directory: root });

/** From choosing the file until the dialog lists its table. */
async function ours(page) {
  await page.goto(`${url}pkg/site/#tool=open`);
  await settled(page);
  const dialog = page.getByRole("dialog");
  await dialog.evaluate((dialog) => {
    window.loaded = new Promise((resolve) => {
      const watch = ({ timeStamp }) => {
        const look = () =>
          dialog.textContent.includes("into sales") && resolve(performance.now() - timeStamp);
        new MutationObserver(look).observe(dialog, { childList: true, subtree: true });
      };
      dialog.addEventListener("change", watch, { capture: true, once: true });
    });
  });
  await dialog.locator("input[type=file]").first().setInputFiles(path);
  return page.evaluate(() => window.loaded);
}

async function theirs(page) {
  await startDuckdb(page, url);
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement("input"), { type: "file" })),
  );
  await page.locator("input").setInputFiles(path);
  const { time, found } = await page.locator("input").evaluate(async ({ files }, check) => {
    const { database, connection } = window.duckdb;
    const start = performance.now();
    await database.registerFileBuffer("sales.csv", new Uint8Array(await files[0].arrayBuffer()));
    await connection.query("CREATE TABLE sales AS FROM read_csv('sales.csv'); ANALYZE");
    const time = performance.now() - start;
    return { time, found: (await connection.query(check)).get(0).toArray().map(Number) };
  }, CHECK);
  assert.deepEqual(found, expected);
  return time;
}

const times = [[], []];
for (let round = 0; round < ROUNDS; round++)
  for (const [index, contender] of [ours, theirs].entries()) {
    const page = await browser.newPage();
    times[index].push(await contender(page).finally(() => page.close()));
  }
await browser.close();
server.close();

const [planscope, duckdb] = times.map(median);
heading(`Loading and analyzing a CSV file of ${Math.round(file.length / MEGABYTE)} MB, in Chromium`);
figure("Planscope", planscope);
figure("duckdb-wasm", duckdb);
verdict("Speed-up", duckdb / planscope, "×", { atLeast: 1 });
verdict("The engine's peak memory over the file's size", memory / file.length, "×", { atMost: 3 });
