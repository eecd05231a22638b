// The 22 TPC-H queries at scale 0.1, from text to rows in JavaScript, beside duckdb-wasm on the same data.

import assert from "node:assert/strict";
import { load } from "planscope";
import { rowsOf, using } from "../support/runs.mjs";
import { figure, format, geometricMean, heading, race, verdict } from "./measure.mjs";
import { duckdbWasm } from "./peers.mjs";

const SCALE = 0.1;
const on = (query) => ({ version: 1, dataset: "tpch", query, settings: { "dataset.scale": SCALE } });

// The module's memory never shrinks, so its size is the most that the engine has needed.
let memory;
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (...args) => {
  const made = await instantiate(...args);
  memory = (made.instance ?? made).exports.memory;
  return made;
};
const engine = await load();
WebAssembly.instantiate = instantiate;

const queries = engine.datasetQueries("tpch", SCALE);
const counts = queries.map(({ sql }) => rowsOf(engine, on(sql)).length);
const megabytes = memory.buffer.byteLength / 2 ** 20;

const duckdb = await duckdbWasm();
for (const { name, columns } of engine.catalog(on(queries[0].sql))) {
  duckdb.database.registerFileText(
    "rows.csv",
    using(engine, on(`SELECT * FROM ${name}`), (run) => run.csv()),
  );
  duckdb.query(`CREATE TABLE ${name} (${columns.map((column) => `${column.name} ${column.type}`)})`);
  duckdb.query(`COPY ${name} FROM 'rows.csv' (HEADER)`);
  duckdb.database.dropFile("rows.csv");
}

heading(`Running TPC-H at scale ${SCALE}, planning included`);
const times = [];
for (const [index, { name, sql }] of queries.entries()) {
  assert.equal(duckdb.query(sql).numRows, counts[index], name);
  const time = await race({ ours: () => rowsOf(engine, on(sql)), theirs: () => duckdb.query(sql) });
  figure(name, time.ours, `ms, and ${format(time.theirs)} in duckdb-wasm`);
  times.push(time);
}
const [ours, theirs] = ["ours", "theirs"].map((side) => geometricMean(times.map((time) => time[side])));
figure("Planscope, geometric mean", ours);
figure("duckdb-wasm, geometric mean", theirs);
verdict("Speed-up", theirs / ours, "×", { atLeast: 2 });
verdict("Memory, with the data and its generator", megabytes, "MB", { atMost: 400 });
