// Values in whole scripts: declared columns, the clock, random numbers and types that stay opaque.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PGlite } from "@electric-sql/pglite";
import { load } from "planscope";
import { explained, rowsOf } from "../support/runs.mjs";

const [engine, postgres] = [await load(), await PGlite.create()];
after(() => postgres.close());

const rows = (schema, query, settings) => rowsOf(engine, { schema, query, settings });

/** The query's columns are cast to text, so that every digit and space counts. */
async function assertAsPostgres(schema, query) {
  const text = `SELECT x::text FROM (${query}) AS q (x) ORDER BY 1`;
  const results = await postgres.exec(`BEGIN; ${schema}; ${text}; ROLLBACK`, { rowMode: "array" });
  assert.deepEqual(rows(schema, text), results.at(-2).rows, query);
}

test("no decimal is rounded to a scale that was never declared", async () => {
  const schema =
    "CREATE TABLE n (x numeric, p numeric(6,2)); INSERT INTO n VALUES (1e-30, 0.10), (1.50, 0.20), (7, 0.30)";
  for (const query of [
    "SELECT x FROM n",
    "SELECT sum(x) FROM n",
    "SELECT p FROM n WHERE p > (SELECT avg(p) FROM n)",
    "SELECT p * '1.19' / 7 * (p / 3) FROM n",
    "SELECT coalesce(nullif(p, 0.2), 0) FROM n",
    "SELECT p FROM n UNION SELECT 0.125 UNION SELECT 2",
    "SELECT avg(p) OVER (ORDER BY p) FROM n",
    "VALUES (1), (1.25), (1e-3)",
    "WITH RECURSIVE r (v, i) AS (SELECT 100.0, 1 UNION ALL SELECT v * 1.05, i + 1 FROM r WHERE i < 30) SELECT v FROM r",
  ]) {
    await assertAsPostgres(schema, query);
  }
});

test("sums of decimals stay exact past 64 bits", async () => {
  const schema =
    "CREATE TABLE big AS SELECT (9000000000000 + i * 0.01)::numeric(18,2) AS x FROM generate_series(1, 30000) i";
  await assertAsPostgres(schema, "SELECT sum(x) FROM big GROUP BY x % 3 > 1");
  await assertAsPostgres(schema, "SELECT sum(x * x) FROM big");
});

test("values that are equal but not identical are not taken for each other", async () => {
  const schema = `CREATE TABLE t (d date, i interval, x numeric);
    INSERT INTO t VALUES ('2024-01-31', '1 mon', 1.0), ('2024-01-31', '30 days', 1.00)`;
  await assertAsPostgres(schema, "SELECT (d + interval '1 mon') - (d + interval '30 days') FROM t");
  await assertAsPostgres(schema, "SELECT concat(coalesce(1.0, x), coalesce(1.00, x)) FROM t");
  await assertAsPostgres(schema, "SELECT (SELECT max(u.d + t.i) FROM t u) FROM t");
  await assertAsPostgres(schema, "SELECT (SELECT max(t.x::text || u.d) FROM t u WHERE u.x = t.x) FROM t");
});

test("RANGE frames measure times and reals", async () => {
  const schema = `CREATE TABLE t (at time, r real);
    INSERT INTO t VALUES ('00:10', 0.1), ('00:50', 0.2), ('23:30', 0.3), ('23:59', 0.4)`;
  const frame = (offset) => `RANGE BETWEEN ${offset} PRECEDING AND ${offset} FOLLOWING`;
  await assertAsPostgres(
    schema,
    `SELECT concat(at, count(*) OVER (ORDER BY at ${frame("'1 hour'")})) FROM t`,
  );
  await assertAsPostgres(schema, `SELECT concat(r, count(*) OVER (ORDER BY r ${frame(0.1)})) FROM t`);
});

test("estimates stay numbers beside infinite dates and NaN", () => {
  const schema = `CREATE TABLE t (d date, at timestamp, x numeric);
    INSERT INTO t SELECT date '2020-01-01' + i::int, timestamp '2020-01-01' + i * interval '1 day', i FROM generate_series(1, 300) i;
    INSERT INTO t VALUES ('infinity', '-infinity', 'NaN'), ('-infinity', 'infinity', '-Infinity')`;
  const filters = [
    "d > '2020-06-01'",
    "at BETWEEN '2020-02-01' AND '2020-03-01'",
    "d < 'infinity'",
    "x > 100",
  ];
  for (const profile of ["default", "textbook", "postgres", "duckdb", "system-r"]) {
    for (const filter of [...filters, "extract(year FROM d) IN (2020, 2021)"]) {
      const estimate = explained(engine, { schema, profile, query: `SELECT * FROM t WHERE ${filter}` }).plan
        .rows;
      assert.ok(estimate > 0 && estimate <= 302, `${profile}, ${filter}: ${estimate}`);
    }
  }
});

test("the clock is the real one, unless the scenario fixes it", () => {
  const [[seconds]] = rows("", "SELECT extract(epoch FROM now())::float8");
  assert.ok(Math.abs(seconds - Date.now() / 1000) < 60);
  const query = `SELECT now(), current_date, localtimestamp(0), localtime, 'tomorrow'::date, age(date '2000-01-01'),
    (SELECT at FROM t)`;
  const schema = "CREATE TABLE t (id int, at timestamp DEFAULT now()); INSERT INTO t (id) VALUES (1)";
  assert.deepEqual(rows(schema, query, { "run.clock": "2025-03-01 00:30:00.75+01" }), [
    [
      "2025-02-28 23:30:00.75+00",
      "2025-02-28",
      "2025-02-28 23:30:01",
      "23:30:00.75",
      "2025-03-01",
      "25 years 1 mon 27 days",
      "2025-02-28 23:30:00.75",
    ],
  ]);
});

test("random numbers are drawn once for each row, from the scenario's seed", () => {
  const draws = "(SELECT i, random() AS r, random() AS s FROM generate_series(1, 10000) i) AS d";
  const [[count, distinct, mean, correlation]] = rows(
    "",
    `SELECT count(*), count(DISTINCT r), avg(r), corr(r, s) FROM ${draws}`,
  );
  assert.deepEqual([count, distinct], [10000, 10000]);
  assert.ok(Math.abs(mean - 0.5) < 0.02 && Math.abs(correlation) < 0.05);
  // A filter that moves down must still test the number that is shown.
  const low = rows("", `SELECT r FROM ${draws} WHERE r < 0.1 AND r + r < 0.2`).flat();
  assert.ok(Math.max(...low) < 0.1 && Math.abs(low.length - 1000) < 150);
  // A test of no column must not sink to one side of a join.
  const pairs = "generate_series(1, 100) a, generate_series(1, 100) b WHERE random() < 0.5";
  assert.deepEqual(rows("", `SELECT count(DISTINCT a), count(DISTINCT b), count(*) < 6000 FROM ${pairs}`), [
    [100, 100, true],
  ]);

  const shuffle = (seed) =>
    rows("", "SELECT i FROM generate_series(1, 20) i ORDER BY random()", { "run.seed": seed });
  assert.deepEqual(shuffle(1), shuffle(1));
  assert.notDeepEqual(shuffle(1), shuffle(2));
  const [[uuid, other]] = rows("", "SELECT gen_random_uuid(), gen_random_uuid()");
  assert.match(uuid, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.notEqual(uuid, other);
  const repeated = "SELECT (SELECT random() + i) FROM generate_series(1, 3) i";
  assert.throws(() => rows("", repeated), { kind: "unsupported", reason: /random\(\)/ });
});

test("a type that stays opaque is carried, and never compared", () => {
  const schema =
    "CREATE TABLE t (id int, ip inet); INSERT INTO t VALUES (1, '10.0.0.1'), (2, '9.0.0.1'), (3, NULL)";
  assert.deepEqual(rows(schema, "SELECT ip FROM t WHERE ip IS NOT NULL ORDER BY id"), [
    ["10.0.0.1"],
    ["9.0.0.1"],
  ]);
  for (const query of [
    "SELECT id FROM t ORDER BY ip",
    "SELECT id FROM t WHERE ip > '9.0.0.1'",
    "SELECT id FROM t WHERE ip::text = '9.0.0.1'",
    "SELECT max(ip) FROM t",
    "SELECT DISTINCT ip FROM t",
    "SELECT ip FROM t UNION SELECT ip FROM t",
    "SELECT rank() OVER (PARTITION BY ip) FROM t",
    "SELECT 1 FROM t a JOIN t b USING (ip)",
  ]) {
    const run = engine.optimize({ version: 1, schema, query });
    assert.throws(() => run.execute(), { kind: "unsupported", reason: /inet/ }, query);
    run.free();
  }
});

test("the types of unknown functions stay open, so their queries plan", () => {
  for (const expression of [
    "f(a) - f(a) - interval '5 minutes'",
    "sum(f(a)) / count(*) + interval '1 day'",
    "coalesce(f(a), g(a)) > date '2024-01-01'",
    "extract(day FROM f(a) - now()) > 3",
    "CASE WHEN f(a) THEN g(a) END || 'x'",
    "avg(f(a) * 2) > interval '1 hour'",
  ]) {
    const schema = "CREATE TABLE t (a int); INSERT INTO t VALUES (1)";
    const run = engine.optimize({ version: 1, schema, query: `SELECT ${expression} FROM t` });
    assert.throws(() => run.execute(), { kind: "unsupported", reason: /running [fg] / }, expression);
    run.free();
  }
});

test("a data file's columns match in any case, even beside a table further out", async () => {
  const own = await load();
  own.loadFile("owners.sql", Buffer.from("CREATE TABLE owners (id int); INSERT INTO owners VALUES (1), (2)"));
  own.loadFile("pets.csv", Buffer.from("ID,Name\n2,Rex\n"));
  const ask = (query) => rowsOf(own, { dataset: "files", query });
  assert.deepEqual(ask("SELECT (SELECT max(id) FROM pets) FROM owners"), [[2], [2]]);
  assert.deepEqual(ask("SELECT * FROM owners NATURAL JOIN pets"), [[2, "Rex"]]);
});

test("a line that starts with # goes on with its statement", () => {
  assert.deepEqual(rows("# A comment\nCREATE TABLE t (x int)", "SELECT 5\n# 3"), [[5 ^ 3]]);
});

test("distinct strings are joined in order", async () => {
  const schema = "CREATE TABLE t (s text); INSERT INTO t VALUES ('c'), ('a'), (NULL), ('c'), ('b')";
  await assertAsPostgres(schema, "SELECT string_agg(DISTINCT s, ',') FROM t");
});

test("an opaque column is carried through a grouping by its table's key", () => {
  const schema = `CREATE TABLE t (id int PRIMARY KEY, j jsonb); INSERT INTO t VALUES (1, '{"k": 1}');
    CREATE TABLE u (id int); INSERT INTO u VALUES (1), (1)`;
  const query = "SELECT t.*, j, count(*) FROM t JOIN u USING (id) GROUP BY t.id";
  assert.deepEqual(rows(schema, query), [[1, '{"k": 1}', '{"k": 1}', 2]]);
  assert.throws(() => rows(schema, "SELECT jsonb_typeof(j) FROM t"), {
    reason: /jsonb_typeof .* type jsonb/,
  });
});

test("PostgreSQL's clauses that we cannot read are refused by name", () => {
  const tree = "WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3)";
  for (const [query, reason] of [
    ["SELECT sum(1) OVER (ROWS 1 PRECEDING EXCLUDE CURRENT ROW)", /EXCLUDE in a window frame/],
    [`${tree} CYCLE n SET looped USING path SELECT n FROM r`, /CYCLE/],
    [`${tree} SEARCH DEPTH FIRST BY n SET place SELECT n FROM r`, /SEARCH/],
    ["SELECT * FROM ROWS FROM (generate_series(1, 2))", /ROWS FROM/],
  ]) {
    assert.throws(() => rows("", query), { kind: "unsupported", reason }, query);
  }
});

test("a float halfway between its two shortest spellings gets the even one", async () => {
  const series = "FROM generate_series(1, 200) i";
  await assertAsPostgres("", `SELECT (3288964 + i * 0.25)::real ${series}`);
  await assertAsPostgres("", `SELECT (262144 + i * 0.03125)::real ${series}`);
  await assertAsPostgres("", `SELECT (562949953421312 + i * 0.125)::float8 ${series}`);
});
