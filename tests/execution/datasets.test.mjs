import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { load } from "planscope";
import { rowsOf, using } from "../support/runs.mjs";
import { needsShared, workloadQueries } from "../support/shared.mjs";

const engine = await load();
const on = (dataset, query, more) => ({ version: 1, dataset, query, ...more });
const scaled = (scale) => ({ settings: { "dataset.scale": scale } });
const correlated = (strength) => ({ users: { correlations: [{ columns: ["city", "age"], strength }] } });

test("the shop's rows follow the correlation formula", () => {
  const query = "SELECT count(*) FROM users WHERE city = 7 AND age = 30";
  for (const [strength, rows] of [
    [-1, 0],
    [0, 2],
    [0.49, 50],
    [1, 100],
  ])
    assert.deepEqual(rowsOf(engine, on("shop", query, { statistics: correlated(strength) })), [[rows]]);
  const unaware = on("shop", query, { truth: correlated(1), profile: "textbook" });
  assert.deepEqual(rowsOf(engine, unaware), [[100]]);
});

test("the first bad misestimate is the lowest one", () => {
  const [, { sql }] = engine.datasetQueries("shop");
  const report = using(engine, on("shop", sql, { truth: correlated(1), profile: "textbook" }), (run) =>
    run.report(),
  );
  const first = report.operators.find(({ id }) => id === report.firstMisestimate);
  assert.deepEqual([first.estimate, first.actual.rows, first.qError], [2, 100, 50]);
  assert.equal(report.work.total, report.work.scanned + report.work.built + report.work.probed);
});

test("TPC-H has the standard's keys and dates", () => {
  const query = `SELECT count(*), count(DISTINCT o_custkey) FROM orders, lineitem
    WHERE l_orderkey = o_orderkey AND l_returnflag = 'R' AND o_orderdate >= '1994-06-01' AND o_orderdate < '1994-09-01'`;
  assert.deepEqual(rowsOf(engine, on("tpch", query, scaled(0.01))), [[1157, 400]]);
});

test("generated rows keep their declared keys, even at the smallest scale", () => {
  for (const [dataset, scale] of [
    ["shop", 0.01],
    ["tpch", 0.001],
    ["movies", 0.01],
  ]) {
    // An index changes nothing, but has its table checked again.
    const recheck = ({ name, columns }) => `CREATE INDEX ON ${name} (${columns[0].name});`;
    const schema = engine.catalog(on(dataset)).map(recheck).join("\n");
    assert.deepEqual(rowsOf(engine, on(dataset, "SELECT 1", { schema, ...scaled(scale) })), [[1]]);
  }
});

test("wasm generates the rows that the shipped statistics were gathered from natively", () => {
  const file = new URL("../../crate/exec/src/dataset/movies/statistics.tsv", import.meta.url);
  const lines = readFileSync(file, "utf8").split("\n");
  for (const table of engine.catalog(on("movies"))) {
    const [, rows] = lines.shift().split("\t");
    for (const { name } of table.columns) {
      const [, distinct, , , , , , min = null, max = null] = lines.splice(0, 5)[0].split("\t");
      const query = `SELECT count(*), count(DISTINCT ${name}), min(${name}), max(${name}) FROM ${table.name}`;
      assert.deepEqual(
        rowsOf(engine, on("movies", query))[0].map(String),
        [rows, distinct, min, max].map(String),
        query,
      );
    }
  }
});

test("statistics scale without rows, and generating rows leaves them alone", () => {
  const estimate = (scenario) => using(engine, scenario, (run) => run.explain().plan.rows);
  assert.equal(estimate(on("tpch", "SELECT * FROM orders", scaled(100))), 150_000_000);
  assert.equal(estimate(on("tpch", "SELECT * FROM nation", scaled(100))), 25);
  assert.throws(() => rowsOf(engine, on("tpch", "SELECT * FROM orders", scaled(100))), /limit .* 500 MB/);

  const scenario = on("movies", "SELECT * FROM name WHERE name LIKE 'B%' AND gender = 'f'", scaled(0.02));
  const before = estimate(scenario);
  rowsOf(engine, scenario);
  assert.equal(estimate(scenario), before);
});

test("a run in slices reports progress, and gives the same rows", () => {
  const scenario = on("movies", "SELECT count(*), max(md5sum) FROM title", scaled(0.03));
  const phases = new Set();
  const sliced = using(engine, scenario, (run) => {
    while (!phases.has("done")) phases.add(run.advance(0).phase);
    return run.rows(0, 1);
  });
  assert.ok(phases.has("generating"));
  assert.deepEqual(sliced, rowsOf(new engine.constructor(), scenario));
});

test("every example of the movies finds rows", () => {
  const queries = engine.datasetQueries("movies");
  assert.equal(queries.length, 12);
  for (const { name, sql } of queries) assert.ok(rowsOf(engine, on("movies", sql))[0]?.[0], name);
});

test("at least 100 of JOB's queries find rows", needsShared, () => {
  const finds = ({ sql }) => rowsOf(engine, on("movies", sql))[0][0] !== null;
  assert.ok(workloadQueries("job").filter(finds).length >= 100);
});
