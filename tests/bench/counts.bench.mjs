// The true rows of all of TPC-H Q8's connected subsets at scale 0.1, beside a COUNT(*) query for each in duckdb-wasm.

import assert from "node:assert/strict";
import { load } from "planscope";
import { using } from "../support/runs.mjs";
import { figure, heading, race, verdict } from "./measure.mjs";
import { duckdbWasm } from "./peers.mjs";

const RELATIONS = {
  part: ["part", "p_type = 'ECONOMY ANODIZED STEEL'"],
  orders: ["orders", "o_orderdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31'"],
  region: ["region", "r_name = 'AMERICA'"],
  n1: ["nation n1"],
  n2: ["nation n2"],
};
const JOINS = [
  ["part", "lineitem", "p_partkey = l_partkey"],
  ["supplier", "lineitem", "s_suppkey = l_suppkey"],
  ["lineitem", "orders", "l_orderkey = o_orderkey"],
  ["orders", "customer", "o_custkey = c_custkey"],
  ["customer", "n1", "c_nationkey = n1.n_nationkey"],
  ["n1", "region", "n1.n_regionkey = r_regionkey"],
  ["supplier", "n2", "s_nationkey = n2.n_nationkey"],
];

function countQuery(aliases) {
  const joins = JOINS.filter(([a, b]) => aliases.includes(a) && aliases.includes(b)).map((join) => join[2]);
  const filters = aliases.flatMap((alias) => RELATIONS[alias]?.[1] ?? []);
  const tables = aliases.map((alias) => RELATIONS[alias]?.[0] ?? alias);
  return `SELECT count(*) FROM ${tables} WHERE ${["true", ...joins, ...filters].join(" AND ")}`;
}

const [engine, duckdb] = [await load(), await duckdbWasm()];
const on = (query) => ({ version: 1, dataset: "tpch", query, settings: { "dataset.scale": 0.1 } });
const query = engine.datasetQueries("tpch")[7].sql;
for (const { name, columns } of engine.catalog(on(query))) {
  const read = columns.filter((column) => query.includes(column.name));
  if (read.length === 0) continue;
  const csv = using(engine, on(`SELECT ${read.map((column) => column.name)} FROM ${name}`), (run) =>
    run.csv(),
  );
  duckdb.database.registerFileText(`${name}.csv`, csv);
  duckdb.query(`CREATE TABLE ${name} (${read.map((column) => `${column.name} ${column.type}`)})`);
  duckdb.query(`COPY ${name} FROM '${name}.csv' (HEADER)`);
}

const ours = () => using(engine, on(query), (run) => run.trueCounts())[0];
const { aliases, subsets } = ours();
const queries = subsets.map(({ relations }) => countQuery(relations.map((relation) => aliases[relation])));
const theirs = () => queries.map((sql) => Number(duckdb.query(sql).getChildAt(0).get(0)));
assert.deepEqual(
  subsets.map(({ rows }) => rows),
  theirs(),
);

const times = await race({ ours, theirs });
heading(`Counting the ${subsets.length} connected subsets of TPC-H Q8 at scale 0.1`);
figure("Planscope", times.ours);
figure("duckdb-wasm, a COUNT(*) for each", times.theirs);
verdict("Speed-up", times.theirs / times.ours, "×", { atLeast: 5 });
