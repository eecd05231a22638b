// True cardinalities, against SQLite counting each subset by itself.

import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "planscope";
import initSqlite from "sql.js";
import { using } from "../support/runs.mjs";

const engine = await load();
const sqlite = await initSqlite();

function randomQuery(seed) {
  let state = seed * 7919;
  const below = (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
  const tables = Array.from({ length: 2 + below(4) }, (_, index) => `t${index}`);
  const cell = (spell) => (below(6) === 0 ? "NULL" : spell(below(3)));
  const row = () =>
    `(${cell(String)}, ${cell(String)}, ${cell((n) => n * 1e9)}, ${cell((n) => `'${"x".repeat(n)}'`)})`;
  const schema = tables.map(
    (table) => `CREATE TABLE ${table} (a INTEGER, b INTEGER, wide BIGINT, word TEXT);
      INSERT INTO ${table} VALUES ${Array.from({ length: 1 + below(9) }, row)};`,
  );
  const column = () => ["a", "b", "wide", "word"][below(4)];
  const edge = (left, right, operator) => {
    const name = column();
    const other = name.length === 1 ? "ab"[below(2)] : name;
    return { left: `t${left}.${name}`, right: `t${right}.${other}`, operator };
  };
  const edges = tables.slice(1).map((_, index) => edge(below(index + 1), index + 1, "="));
  // These make composite keys, cycles and inequalities.
  for (let extra = below(3); extra > 0; extra--) {
    const right = 1 + below(tables.length - 1);
    edges.push(edge(below(right), right, below(4) ? "=" : "<"));
  }
  return { schema: schema.join("\n"), tables, edges };
}

/** The conditions within a subset, with the equalities that the whole query implies. */
function conditionsWithin(edges, tables) {
  let classes = [];
  for (const { left, right } of edges.filter(({ operator }) => operator === "=")) {
    const touched = classes.filter((columns) => columns.includes(left) || columns.includes(right));
    classes = [...classes.filter((columns) => !touched.includes(columns)), [left, right, ...touched.flat()]];
  }
  const inside = (column) => tables.includes(column.split(".")[0]);
  const others = edges.filter(
    ({ left, right, operator }) => operator !== "=" && inside(left) && inside(right),
  );
  return [
    ...classes.flatMap((columns) =>
      [...new Set(columns.filter(inside))].map((a, i, all) => i && `${a} = ${all[0]}`),
    ),
    ...others.map(({ left, right }) => `${left} < ${right}`),
  ].filter(Boolean);
}

/** Equalities between two columns of one table are applied where the optimizer sees fit, so they are left out. */
const equatesOwnColumns = ({ edges, tables }) =>
  tables.some((table) => conditionsWithin(edges, [table]).length > 0);

test("every connected subset of a random join has SQLite's count", () => {
  let checked = 0;
  for (let seed = 1; seed <= 150; seed++) {
    const { schema, tables, edges } = randomQuery(seed);
    if (equatesOwnColumns({ edges, tables })) continue;
    const where = edges.map(({ left, operator, right }) => `${left} ${operator} ${right}`).join(" AND ");
    const query = `SELECT count(*) FROM ${tables} WHERE ${where}`;
    const scenario = { version: 1, schema, query, settings: { "passes.disabled": "statistics_propagation" } };
    const oracle = new sqlite.Database().run(schema);
    for (const { aliases, subsets } of using(engine, scenario, (run) => run.trueCounts()))
      for (const { relations, rows } of subsets) {
        const names = relations.map((relation) => aliases[relation]);
        const sql = `SELECT count(*) FROM ${names} WHERE ${["1", ...conditionsWithin(edges, names)].join(" AND ")}`;
        assert.equal(rows, oracle.exec(sql)[0].values[0][0], `seed ${seed}: ${sql}`);
        checked++;
      }
    oracle.close();
  }
  assert.ok(checked > 700, `only ${checked} subsets`);
});

test("an acyclic join is counted without being made", () => {
  const tables = ["a", "b", "c", "d", "e"].map((alias) => `t ${alias}`);
  const scenario = {
    version: 1,
    schema: "CREATE TABLE t AS SELECT i % 2 AS k FROM range(2000) r(i)",
    query: `SELECT count(*) FROM ${tables} WHERE a.k = b.k AND b.k = c.k AND c.k = d.k AND d.k = e.k`,
  };
  const [{ subsets }] = using(engine, scenario, (run) => run.trueCounts());
  assert.equal(subsets.at(-1).rows, 2 * 1000 ** 5);
});

test("outer joins and CTEs are counted too", () => {
  const scenario = {
    version: 1,
    schema: "CREATE TABLE t AS SELECT i FROM range(10) r(i)",
    query: `WITH low AS MATERIALIZED (SELECT i FROM t WHERE i < 4)
      SELECT * FROM t JOIN low x ON t.i % 4 = x.i LEFT JOIN low y ON y.i = t.i`,
  };
  assert.equal(
    using(engine, scenario, (run) => run.trueCounts())
      .at(-1)
      .subsets.at(-1).rows,
    10,
  );
});

test("an engine that defers counting plans on the counts that it receives", async () => {
  const query =
    "CREATE VIEW v AS SELECT * FROM users WHERE city = 7 AND age = 30; SELECT * FROM v JOIN orders ON user_id = v.id";
  const truth = { users: { correlations: [{ columns: ["city", "age"], strength: 1 }] } };
  const scenario = { version: 1, dataset: "shop", query, truth, settings: { "estimate.model": "true" } };
  const planner = await load();
  planner.deferCounting();
  const expected = () => using(planner, scenario, (run) => Math.round(run.explain().plan.rows));
  assert.equal(expected(), 10);
  planner.receiveCounts(
    scenario,
    using(engine, scenario, (run) => run.trueCounts()),
  );
  assert.equal(expected(), 500);
});

test("as an estimator, true counts make every join's estimate exact", () => {
  const { sql } = engine.datasetQueries("tpch")[4];
  const settings = { "dataset.scale": 0.01, "estimate.model": "true", "transfer.mode": "off" };
  const joins = (node) => [...(node.join ? [node] : []), ...node.children.flatMap(joins)];
  const found = joins(
    using(engine, { version: 1, dataset: "tpch", query: sql, settings }, (run) => run.analyze().plan),
  );
  assert.equal(found.length, 5);
  for (const { rows, actualRows } of found) assert.equal(rows, actualRows);
});
