// JOB on `movies`: the same plans with and without filters on join keys, and the spread of random orders.

import assert from "node:assert/strict";
import { load } from "planscope";
import { using } from "../support/runs.mjs";
import { hasShared, workloadQueries } from "../support/shared.mjs";
import { figure, format, geometricMean, heading, median, verdict } from "./measure.mjs";

const SCALES = [1, 3];
const ORDERS = 10;
const MODES = {
  "No filters": { "transfer.mode": "off" },
  "Bloom join": { "transfer.mode": "bloom-join" },
  "Transfer, small to large": { "transfer.mode": "small-to-large" },
  "LargestRoot with no bitmaps": { "transfer.mode": "largest-root", "transfer.filter": "bloom" },
  LargestRoot: { "transfer.mode": "largest-root" },
};

const engine = await load();
const queries = hasShared
  ? workloadQueries("job")
  : engine.datasetQueries("movies").map(({ name, sql }) => ({ name, sql }));
const on = (query, scale) => ({ version: 1, dataset: "movies", query, settings: { "dataset.scale": scale } });
const study = (query, scale, request) => using(engine, on(query, scale), (run) => run.study(request));

for (const scale of SCALES) {
  const count = ({ name }) =>
    using(engine, on(`SELECT count(*) FROM ${name}`, scale), (run) => run.execute().rows[0][0]);
  const rows = engine.catalog(on("SELECT 1", scale)).reduce((sum, table) => sum + count(table), 0);
  heading(`Running ${queries.length} queries on ${format(rows)} rows of movies: geometric means`);
  const configurations = Object.entries(MODES).map(([name, settings]) => ({ name, settings }));
  const report = study("SELECT 1", scale, { kind: "workload", queries, configurations, repeats: 3 });
  assert.ok(report.compared === queries.length && report.queries.every(({ equal }) => equal));
  for (const { name, milliseconds, timeGain, work } of report.means) {
    figure(name, milliseconds, `ms, ${format(timeGain)}× as fast, work ${format(work)}`);
  }
  verdict("Speed-up of LargestRoot", report.means.at(-1).timeGain, "×", { atLeast: 2 });
}

// A JOB query's variants share their joins, so one of each will do.
const shapes = queries.filter(({ name }) => !/\d[b-z]$/.test(name));
heading(`The most work over the least, in ${ORDERS} random orders of each of ${shapes.length} queries`);
const series = shapes.flatMap(
  ({ sql }) => study(sql, 1, { kind: "robustness", orders: ORDERS }).robustness.series,
);
for (const name of new Set(series.map((each) => each.name))) {
  const own = series.filter((each) => each.name === name);
  const spreads = own.map(({ spread }) => spread);
  const stopped = own.reduce((sum, each) => sum + each.stopped, 0);
  const rest = `median ${format(median(spreads))}, worst ${format(Math.max(...spreads))}, ${stopped} orders stopped early`;
  figure(`${name}, geometric mean`, geometricMean(spreads), `×, ${rest}`);
}
