// The join search in wasm, estimator included and nothing recording, beside native DuckDB's join_order pass.

import assert from "node:assert/strict";
import { DuckDBInstance } from "@duckdb/node-api";
import { load } from "planscope";
import { figure, heading, median, race, verdict } from "./measure.mjs";

const engine = await load();

const scenarioOf = (shape, size, profile, settings) => ({
  ...engine.expand({ version: 1, graph: engine.generateGraph(shape, size) }),
  profile,
  settings,
});

const JOIN_ORDER = engine
  .optimize(scenarioOf("chain", 2))
  .passes()
  .findIndex(({ name }) => name === "join_order");

/** Medians of the join_order pass (fork, estimator, search and rebuilding), and of all from the text on. */
function measure(scenario, rounds = 9) {
  const samples = Array.from({ length: rounds + 3 }, () => {
    const start = performance.now();
    const run = engine.optimize(scenario);
    const whole = performance.now() - start;
    const sample = { whole, pass: run.passTimes(0)[JOIN_ORDER], ...run.explain().search };
    run.free();
    return sample;
  }).slice(3);
  return {
    ...samples[0],
    whole: median(samples.map(({ whole }) => whole)),
    pass: median(samples.map(({ pass }) => pass)),
  };
}

heading("One csg-cmp-pair");
for (const [shape, size, atMost] of [
  ["star", 17, 15],
  ["clique", 14, 6],
]) {
  const { pass, pairs, exact } = measure(scenarioOf(shape, size, "textbook"));
  assert.ok(exact);
  verdict(`${shape} of ${size}, ${pairs.toLocaleString("en-US")} pairs`, (pass * 1e6) / pairs, "ns", {
    atMost,
  });
}

heading("The join_order pass, on the largest graphs that DuckDB solves exactly");
const duckdb = await (await DuckDBInstance.create(":memory:", { threads: "1" })).connect();
await duckdb.run("SET enable_profiling = 'no_output'; SET profiling_mode = 'detailed'");
for (const [shape, size] of [
  ["star", 11],
  ["clique", 9],
  ["cycle", 11],
  ["chain", 11],
]) {
  const graph = engine.generateGraph(shape, size);
  const scenario = scenarioOf(shape, size, "textbook");
  await duckdb.run(`CREATE SCHEMA ${shape}; USE ${shape}; ${scenario.schema}`);
  for (const { name, columns } of engine.catalog(scenario)) {
    const values = columns.map(() => "i");
    await duckdb.run(`INSERT INTO ${name} SELECT ${values} FROM range(${graph.relations[name]}) AS t(i)`);
  }
  const times = [];
  for (let round = 0; round < 7; round++) times.push(await duckdbJoinOrder(scenario.query));
  const ours = measure(scenario, 101);
  assert.ok(ours.exact && ours.pairs < 10_000);
  figure(`${shape} of ${size}: DuckDB`, median(times));
  figure(`${shape} of ${size}: Planscope`, ours.pass);
  verdict(`${shape} of ${size}, ${ours.pairs} pairs`, median(times) / ours.pass, "×", { atLeast: 50 });
}

/** The time that DuckDB's own profiler gives the pass. */
async function duckdbJoinOrder(query) {
  const [[, json]] = (await duckdb.runAndReadAll(`EXPLAIN (ANALYZE, FORMAT json) ${query}`)).getRows();
  return Number(/join_order"\s*:\s*([\d.e-]+)/.exec(json)[1]) * 1e3;
}

heading("64 relations, from text, default profile");
const chain = measure(scenarioOf("chain", 64, "default"));
assert.ok(chain.exact);
verdict("chain, exactly", chain.whole, "ms", { atMost: 5 });
for (const shape of ["cycle", "star", "snowflake", "random", "clique"]) {
  const { whole, algorithm } = measure(scenarioOf(shape, 64, "default"), 3);
  verdict(`${shape}, by ${algorithm}`, whole, "ms", { atMost: 100 });
}

heading("System R: 10 tables, with an index on every join column");
for (const shape of ["chain", "star", "clique"]) {
  const scenario = scenarioOf(shape, 10, "system-r");
  const index = ({ name, columns }) =>
    columns.slice(1).map((column) => `CREATE INDEX ON ${name} (${column.name});`);
  scenario.schema += engine.catalog(scenario).flatMap(index).join("\n");
  verdict(shape, measure(scenario).whole, "ms", { atMost: 16 });
}

heading("Scrubbing a star of 20");
const memoryBefore = process.memoryUsage().rss;
const run = engine.optimize(scenarioOf("star", 20, "textbook"));
figure("pairs", run.explain().search.pairs, "");
figure("recording them", (await race({ record: () => run.stepCount }, { rounds: 1, warmUp: 0 })).record);
const jumps = Array.from({ length: 40 }, (_, index) => {
  const [step, start] = [Math.floor((run.stepCount * (index + 1)) / 41), performance.now()];
  run.step(step);
  run.memoWindow(step, run.searchAt(step).unionRow ?? 0, 30);
  run.dphypAt(step);
  return performance.now() - start;
});
verdict("slowest jump", Math.max(...jumps), "ms", { atMost: 50 });
verdict("memory that it added", (process.memoryUsage().rss - memoryBefore) / 2 ** 20, "MB", { atMost: 256 });
