// Plans printed by PostgreSQL and DuckDB. Every count that is taken from one must be a true count.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { load } from "planscope";
import { duckdb, postgres } from "../oracle/engines.mjs";
import { output } from "../support/cli.mjs";
import { needsShared, sharedPath } from "../support/shared.mjs";

const schema = `
  CREATE TABLE users AS SELECT n AS id, n % 10 AS city, n % 20 AS age FROM generate_series(1, 500) g (n);
  CREATE TABLE orders AS SELECT n AS id, 1 + n % 400 AS user_id FROM generate_series(1, 2000) g (n);
  CREATE TABLE items AS SELECT 1 + n % 1500 AS order_id, n % 7 AS sku FROM generate_series(1, 6000) g (n);
  CREATE INDEX by_user ON orders (user_id);`;
const joins =
  "FROM users u, orders o, items i WHERE u.id = user_id AND o.id = order_id AND city = 3 AND age = 3 AND sku < 4";
const [engine, pg, duck] = [await load(), await postgres(), await duckdb()];
await Promise.all([pg.run(`${schema} ANALYZE`), duck.run(schema)]);
after(() => Promise.all([pg.close(), duck.close()]));

/** Compares, and checks each count against our own. */
function compared(query, plan) {
  const run = engine.optimize({ version: 1, schema, query });
  const comparison = run.compareWithRealPlan(plan);
  const [{ aliases, subsets }] = run.trueCounts();
  run.free();
  const truths = new Map(
    subsets.map(({ relations, rows }) => [relations.map((at) => aliases[at]).join(), rows]),
  );
  for (const { relations, rows } of comparison.counts)
    assert.equal(rows, truths.get(relations.join()), `${relations} in\n${plan}`);
  return comparison;
}

const postgresText = async (query) => (await pg.rows(`EXPLAIN ANALYZE ${query}`)).join("\n");

test("PostgreSQL's text and JSON give the same true counts, whatever the join method", async () => {
  const query = `SELECT count(*) ${joins}`;
  for (const [hash, merge, least] of [
    ["on", "on", 3],
    ["off", "on", 2],
    ["off", "off", 2],
  ]) {
    await pg.run(`SET enable_hashjoin = ${hash}; SET enable_mergejoin = ${merge}`);
    const [[json]] = await pg.rows(`EXPLAIN (ANALYZE, FORMAT JSON) ${query}`);
    const text = await postgresText(query);
    const framed = `   QUERY PLAN\r\n-------\r\n${text.replace(/^/gm, " ").replaceAll("\n", "\r\n")}\r\n(20 rows)\r\n`;
    const expected = compared(query, JSON.stringify(json));
    assert.ok(expected.counts.length >= least, text);
    for (const plan of [text, framed]) assert.deepEqual(compared(query, plan), expected);
  }
  await pg.run("RESET ALL");
});

test("no count is taken from below a LIMIT, and regret says what is unmeasured", async () => {
  const query = `SELECT u.id ${joins} LIMIT 2`;
  const { counts, regret } = compared(query, await postgresText(query));
  assert.ok(counts.every(({ relations }) => relations.length < 3));
  assert.ok(counts.length === 0 || regret.unmeasured.some((set) => set.length === 3));
});

test("DuckDB's profile", async () => {
  const query = `SELECT count(*) ${joins}`;
  const [[, profile]] = await duck.rows(`EXPLAIN (ANALYZE, FORMAT JSON) ${query}`);
  assert.ok(
    compared(query, profile).counts.some(({ relations }) => relations.length === 3),
    profile,
  );
  const [[, estimates]] = await duck.rows(`EXPLAIN (FORMAT JSON) ${query}`);
  assert.deepEqual(compared(query, estimates).counts, []);
});

test("workers that divide a table add up, and those that each read all of it do not", () => {
  const { root } =
    engine.readRealPlan(`Gather  (cost=0..9 rows=30 width=4) (actual time=1.0..9.0 rows=300 loops=1)
  ->  Hash Join  (cost=0..9 rows=10 width=4) (actual time=1.0..8.0 rows=100 loops=3)
        ->  Parallel Seq Scan on big  (cost=0..9 rows=900 width=4) (actual time=0.1..5.0 rows=1000 loops=3)
        ->  Hash  (cost=0..9 rows=50 width=4) (actual time=1.0..1.0 rows=50 loops=3)
              ->  Seq Scan on small  (cost=0..9 rows=50 width=4) (actual time=0.1..0.5 rows=50 loops=3)`);
  const figures = (node) => [[node.actual, node.milliseconds], ...node.children.flatMap(figures)];
  assert.deepEqual(figures(root), [
    [300, 1],
    [300, 2],
    [3000, 5],
    [50, 0.5],
    [50, 0.5],
  ]);
});

test("what is no plan, or is cut short, is refused", () => {
  assert.throws(() => engine.readRealPlan("SELECT 1"), /not a plan/);
  assert.throws(() => engine.readRealPlan('{"version": 1}'), /not a plan/);
  assert.throws(
    () => engine.readRealPlan("Sort  (cost=0..1 rows=1 width=4)\n  ->  Seq Scan on t  (cost=0..1 rows=1"),
    { line: 2 },
  );
});

test("the command line reads an exported plan, alone or with its schema and query", needsShared, () => {
  const [dump, query, plan] = ["pg_dump-schema-statistics.sql", "query.sql", "explain-analyze.json"].map(
    (file) => sharedPath(`workloads/postgres-export/${file}`),
  );
  assert.match(output(["explain", plan]), /Seq Scan on users u/);
  const { comparison } = JSON.parse(output(["explain", dump, query, plan, "--format", "json"]));
  assert.ok(comparison.counts.some(({ relations }) => relations.length === 3));
});

test("a text plan is known whatever stands above it, and a query or a table is no plan", () => {
  const prompts = "db-# AND true\n".repeat(400);
  for (const plan of [`${prompts} Result  (cost=0.00..0.01 rows=1 width=4)`, "Limit\n  ->  Seq Scan on t"])
    assert.ok(engine.isRealPlan(plan), plan);
  for (const other of ["SELECT * FROM t WHERE (cost=5)", "from\tto\n->\tA\n"])
    assert.ok(!engine.isRealPlan(other), other);
});
