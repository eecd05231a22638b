// The SQL that states the chosen join order must return the query's rows in PostgreSQL and in DuckDB.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Random } from "../support/random.mjs";
import { needsShared, readShared, workloadQueries } from "../support/shared.mjs";
import { duckdb, execute, planscope, postgres } from "./engines.mjs";
import { query } from "./fuzz/queries.mjs";
import { database } from "./fuzz/tables.mjs";
import { assertSameRows } from "./rows.mjs";

const [engine, duck, pg] = [await planscope(), await duckdb(), await postgres()];
after(() => Promise.all([duck.close(), pg.close()]));

function exported(scenario, format = "sql") {
  const run = engine.optimize({ version: 1, ...scenario });
  try {
    return run.exportAs(format);
  } finally {
    run.free();
  }
}

// The settings are taken from the export's own comment.
const advice = exported({ query: "SELECT 1" });
await pg.run(advice.match(/in PostgreSQL: *(.*)/)[1]);
await duck.run(advice.match(/in DuckDB: *(.*)/)[1]);

test("random queries", async () => {
  const count = Number(process.env.EXPORT_QUERIES ?? 120);
  const { tables, script } = database(new Random(3));
  await Promise.all([duck.run(script), pg.run(script)]);
  const [failures, refusals] = [[], []];
  for (let seed = 0; seed < count; seed++) {
    const { sql, ordered } = query(new Random(seed), tables, false);
    const scenario = { schema: script, query: sql };
    const [rows, text] = [execute(engine, scenario), exported(scenario)];
    for (const [name, oracle] of Object.entries({ duck, pg })) {
      try {
        assertSameRows(await oracle.rows(text), rows, "rows", { ordered });
      } catch (error) {
        // Each engine refuses some queries however they are written, such as a FULL JOIN with no equality.
        const refusesBoth = await oracle.rows(sql).then(
          () => false,
          () => true,
        );
        (refusesBoth ? refusals : failures).push(`${name}, seed ${seed}: ${error.message}\n${sql}\n${text}`);
      }
    }
  }
  assert.equal(
    failures.length,
    0,
    failures
      .sort((a, b) => a.length - b.length)
      .slice(0, 5)
      .join("\n\n"),
  );
  assert.ok(refusals.length < count / 5);
});

test("TPC-H", needsShared, async () => {
  const base = { dataset: "tpch", settings: { "dataset.scale": 0.002 } };
  await pg.run(readShared("workloads/tpch/schema.sql").replace(/\bchar\(/gi, "varchar("));
  await pg.run("SET session_replication_role = replica");
  for (const table of engine.catalog({ version: 1, ...base })) {
    const rows = execute(engine, { ...base, query: `SELECT * FROM ${table.name}` });
    await Promise.all([duck.load(table, rows), pg.fill(table, rows)]);
  }
  for (const { name, sql } of workloadQueries("tpch")) {
    const [expected, text] = [await duck.rows(sql), exported({ ...base, query: sql })];
    assertSameRows(await duck.rows(text), expected, `${name} in DuckDB`, { ordered: true });
    assertSameRows(await pg.rows(text), expected, `${name} in PostgreSQL`, { ordered: true });
  }
});

const SHOP = `CREATE TABLE users (id INTEGER PRIMARY KEY, city TEXT, age INTEGER);
  CREATE TABLE orders (id INTEGER PRIMARY KEY, user_id INTEGER);
  CREATE TABLE items (order_id INTEGER)`;
const scenario = {
  schema: SHOP,
  query:
    "SELECT count(*) FROM users u, orders o, items i WHERE u.id = o.user_id AND o.id = i.order_id AND city = '\"x' AND age = 3",
  settings: { "search.tree": "u JOIN (i JOIN o)" },
};

test("the SQL and the hints state the chosen order, and the statistics name the filtered columns", async () => {
  assert.match(exported(scenario), /FROM users AS u\nJOIN \(items AS i\s+JOIN orders AS o ON/);
  assert.match(exported(scenario, "hints"), /Leading\(\(u \(i o\)\)\)/);
  const statistics = exported(scenario, "statistics");
  assert.match(statistics, /ON city, age FROM users/);
  await pg.run(`CREATE SCHEMA shop; SET search_path = shop; ${SHOP}; ${statistics}`);
  assert.deepEqual(await pg.rows("SELECT stxname FROM pg_statistic_ext"), [["users_city_age"]]);
  assert.match(exported(scenario, "dot"), /label="Filter.*'\\"x'/);
});
