// What the front end accepts, how it refuses the rest, and where it says things are.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { load } from "planscope";
import { duckdb, postgres } from "../oracle/engines.mjs";
import { assertSameRows } from "../oracle/rows.mjs";
import { lines, rowsOf } from "../support/runs.mjs";

const schema = `
  CREATE TABLE users (id INTEGER PRIMARY KEY, name VARCHAR(20), age INTEGER, born DATE, info JSON);
  CREATE TABLE orders (id INTEGER, user_id INTEGER, total DECIMAL(8, 2));
  INSERT INTO users (id, name, age, born) VALUES (1, 'Ada', 36, '1815-12-10'), (2, 'Alan', NULL, '1912-06-23'), (3, 'Zoë', 36, NULL);
  INSERT INTO orders VALUES (1, 1, 10.50), (2, 1, 3.25), (4, NULL, 7), (5, 2, NULL), (5, 2, NULL);
  CREATE VIEW spent (who, amount) AS SELECT user_id, sum(total) FROM orders GROUP BY 1;`;
const [engine, pg, duck] = [await load(), await postgres(), await duckdb()];
await Promise.all([pg.run(schema), duck.run(schema.replace("JSON", "TEXT"))]);
after(() => Promise.all([pg.close(), duck.close()]));

const rows = (query) => rowsOf(engine, { schema, query });

async function agrees(t, oracle, queries) {
  for (const query of lines(queries)) {
    const ordered = /ORDER BY[^)]*$/.test(query);
    await t.test(query, async () =>
      assertSameRows(rows(query), await oracle.rows(query), "rows", { ordered }),
    );
  }
}

test("names, joins, grouping and subqueries mean what they do in PostgreSQL", (t) =>
  agrees(
    t,
    pg,
    `
    SELECT * FROM orders FULL JOIN (SELECT id, age FROM users) u USING (id)
    SELECT id, u.id, o.id FROM orders o RIGHT JOIN users u USING (id)
    SELECT * FROM orders NATURAL LEFT JOIN (SELECT id AS user_id, name FROM users) u
    SELECT j.name FROM (users JOIN spent ON id = who) j WHERE j.amount > 5
    SELECT u.id FROM users u JOIN orders o JOIN spent s ON s.who = o.user_id ON o.user_id = u.id
    SELECT name, age, count(total) FROM users u LEFT JOIN orders ON user_id = u.id GROUP BY u.id
    SELECT age AS id, count(*) FROM users GROUP BY id ORDER BY id DESC
    SELECT -id AS id FROM users ORDER BY id
    SELECT -id AS id FROM users ORDER BY id + 0
    SELECT age + 1, grouping(age + 1, name), count(*) FROM users GROUP BY CUBE (age + 1, name)
    SELECT age, name, count(*) FROM users GROUP BY age, ROLLUP (name)
    SELECT 1 FROM users HAVING count(*) > 2
    SELECT (SELECT max(u.age) FROM orders LIMIT 1) FROM users u
    SELECT sum((SELECT count(*) FROM orders WHERE user_id = u.id)) FROM users u
    SELECT age, (SELECT count(*) FROM users v WHERE v.age = u.age) FROM users u GROUP BY ROLLUP (age)
    SELECT (SELECT min(total) FROM orders WHERE user_id = u.id), count(*) FROM users u GROUP BY 1
    SELECT user_id FROM orders o GROUP BY user_id HAVING count(*) IN (SELECT id FROM users WHERE id <> o.user_id)
    SELECT rank() OVER (ORDER BY id) IN (SELECT id FROM orders) FROM users
    SELECT id FROM users u ORDER BY (SELECT count(*) FROM orders WHERE user_id = u.id), id DESC
    SELECT u.id, o.id FROM users u LEFT JOIN orders o ON EXISTS (SELECT 1 FROM spent WHERE who = u.id AND amount > o.total)
    SELECT id, x FROM users u, LATERAL (VALUES (u.age), (u.id + 1)) v (x)
    SELECT id, n FROM users u, LATERAL generate_series(1, u.id) n
    SELECT id, (WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < u.id) SELECT sum(n) FROM r) FROM users u
    SELECT DISTINCT ON (user_id) user_id, total FROM orders ORDER BY user_id, total DESC
    SELECT sum(sum(total)) OVER w FROM orders GROUP BY id WINDOW p AS (), w AS (p ORDER BY id)
    SELECT id FROM users UNION ALL SELECT total FROM orders INTERSECT SELECT 7 ORDER BY 1
    SELECT born FROM users UNION SELECT '1912-06-23'
    SELECT (id, age) < (2, 1), (id, age) <> (2, 1), (id, age) IN ((1, 36), (2, 5)) FROM users
    SELECT id FROM users WHERE id = ANY (ARRAY[1, 3]) AND name ILIKE 'z%' AND name ~ '^Z'
    SELECT 'a' || 1 + 2, 7 / 2, -7 % 3, 2 ^ 3, NOT 1 = 2, 1 = 1 IS TRUE, 'abcd'::varchar(2), 0.125::numeric
    SELECT born + INTERVAL '1' MONTH, born - DATE '1800-01-01', extract(year FROM born) FROM users
    SELECT substring(name FROM 2 FOR 2), position('l' IN name), trim(LEADING 'A' FROM name) FROM users
    SELECT id FROM users ORDER BY age DESC, id OFFSET 1 ROWS FETCH FIRST ROW ONLY
    SELECT string_agg(name, '+' ORDER BY id DESC) FILTER (WHERE id > 1) FROM users
    SELECT E'a\\'b;', $$it's; $$, /* a /* nested; */ comment */ 'x''y' -- ; done`,
  ));

test("DuckDB's shorthands", (t) =>
  agrees(
    t,
    duck,
    `
    FROM orders
    SELECT * EXCLUDE (info, born) REPLACE (age + 1 AS age) FROM users
    SELECT age + 1 AS older, older * 2 FROM users WHERE older > 0
    SELECT age, count(*) FROM users GROUP BY ALL ORDER BY ALL
    SELECT id, total FROM orders QUALIFY rank() OVER (PARTITION BY user_id ORDER BY total) = 1
    SELECT name FROM users u ANTI JOIN orders o ON o.user_id = u.id
    SELECT range FROM range(2, 9, 3)`,
  ));

test("other dialects' spellings mean the same as the standard's", () => {
  const pairs = {
    "SELECT name FROM users WHERE id = 2": [
      "select NAME from Users where ID == 2;",
      "\ufeff-- why\r\nEXPLAIN (ANALYZE, BUFFERS) SELECT name FROM public.users WHERE public.users.id = '2';;",
      "EXPLAIN QUERY PLAN SELECT name FROM users ORDER BY id LIMIT 1, 1",
      'EXPLAIN FORMAT=JSON SELECT `name` FROM `users` USE INDEX (PRIMARY) WHERE name = "Alan" AND age <=> NULL # why',
      "SELECT TOP 1 [u].[name] FROM [dbo].[users] [u] WITH (NOLOCK) WHERE ISNULL(age, 0) = 0",
      "SELECT IIF(id = 2, N'Al' + 'an', NULL) FROM users WHERE DATEDIFF(day, born, DATEADD(day, id, born)) = 2",
      "SELECT IFNULL(name, '') FROM users WHERE 5 DIV 2 = id FOR UPDATE",
      "SELECT x.name FROM (SELECT 2 AS n) t CROSS APPLY (SELECT name FROM users WHERE id = CONVERT(int, t.n)) x",
      "WITH r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 2) SELECT name FROM users, r WHERE id = n AND n > 1",
    ],
  };
  for (const [standard, spellings] of Object.entries(pairs)) {
    for (const spelling of spellings) assert.deepEqual(rows(spelling), rows(standard), spelling);
  }
});

test("parameters and unknown functions are planned, and only running them is refused", () => {
  const conditions = [
    "id = $1",
    "name LIKE ?",
    "age > :age",
    "id IN (@a, @b)",
    "info ->> 'a' = 'b'",
    "soundex(name) = 'A3'",
    "born < pg_postmaster_start_time()",
  ];
  const queries = conditions.map((condition) => `SELECT id FROM users WHERE ${condition}`);
  queries.push(
    "SELECT age, array_agg(name) FROM users GROUP BY age",
    "SELECT soundex(name) FROM users UNION SELECT name FROM users",
  );
  for (const query of queries) {
    const run = engine.optimize({ version: 1, schema, query });
    assert.ok(run.explain().plan.rows > 0, query);
    assert.throws(() => run.execute(), { name: "PlanscopeError" }, query);
    run.free();
  }
});

test("an error names its cause and points at its place", () => {
  const cases = [
    ["SELECT 'é😀', «nmae» FROM users", /unknown column.*did you mean "name"/],
    ["SELECT 1 FROM «usres»", /did you mean "users"/],
    ["SELECT «x».id FROM users u", /unknown table or alias/],
    ["SELECT «id» FROM users, orders", /ambiguous.*users\.id or orders\.id/],
    ["SELECT «name», count(*) FROM users GROUP BY age", /must be in GROUP BY/],
    ["SELECT 1 FROM users WHERE «sum(age)» > 1", /not allowed in WHERE/],
    ["SELECT 1 FROM users WHERE id = 1 AND «born < '2020-13-01'»", /not a valid DATE/],
    ["SELECT «name * 2» FROM users", /\* cannot be applied to \(VARCHAR\(20\), INTEGER\)/],
    ["SELECT id FROM users «UNION ALL» SELECT 1, 2", /1 columns and the other 2/],
    ["SELECT id\nFROM users\nWHERE id = «=» 1", /expected an expression/],
    ["SELECT * FROM (SELECT id, age FROM users WHERE id = «=» 1) t", /expected an expression/],
    ["SELECT * FROM (SELECT id FROM users «WHERE») t", /nothing follows/],
    ["SELECT «'abc»", /unterminated/],
    ["SELECT «(»1 + 2", /never closed/],
    ["«SELCT» 1", /did you mean "SELECT"/],
    ["SELECT 1 FROM «users» TABLESAMPLE SYSTEM (5)", /TABLESAMPLE is not supported/],
    ["SELECT «lag(id) IGNORE NULLS OVER ()» FROM users", /IGNORE NULLS is not supported/],
    ["«SELECT id FROM users ORDER BY age FETCH FIRST 1 ROW WITH TIES»", /WITH TIES is not supported/],
    ["CREATE TABLE t (a INT REFERENCES «usres»); SELECT 1", /did you mean "users"/],
    ["CREATE TABLE t (a INT)\n«SELECT» 1; SELECT 1", /semicolon/],
  ];
  for (const [marked, message] of cases) {
    const [query, from, to] = [marked.replace(/[«»]/g, ""), marked.indexOf("«"), marked.indexOf("»") - 1];
    assert.throws(
      () => rows(query),
      (error) => {
        assert.match(error.message, message);
        assert.deepEqual(Object.values(error.range), [from, to], `${marked}: ${error.message}`);
        return true;
      },
    );
  }
});

test("each operator and predicate covers exactly its own text", () => {
  const predicates = [
    "(age > 1 OR NOT (age IS NULL))",
    "CAST(u.id AS TEXT) NOT IN ('é', 'b')",
    "born < DATE '2000-01-01' + INTERVAL '1' DAY",
    "extract(year FROM born) NOT BETWEEN -1 AND abs(u.id)",
    "CASE WHEN age = 1 THEN true END IS NOT FALSE",
    "name LIKE 'a!%' ESCAPE '!'",
    "NOT EXISTS (SELECT 1)",
  ];
  const clauses = [
    "users AS u",
    "LEFT JOIN orders o ON o.user_id = u.id",
    "GROUP BY name",
    "ORDER BY 2 DESC",
    "LIMIT 3",
  ];
  const query = `SELECT name, count(*) FROM ${clauses.slice(0, 2).join(" ")} WHERE ${predicates.join(" AND ")} ${clauses.slice(2).join("\n")}`;
  const run = engine.optimize({ version: 1, schema, query });
  const ranges = (node) => [
    node.range,
    ...node.details.map((detail) => detail.range),
    ...node.children.flatMap(ranges),
  ];
  const covered = ranges(run.planAt(0).root).flatMap((range) =>
    range ? query.slice(...Object.values(range)) : [],
  );
  run.free();
  for (const text of [...predicates, ...clauses])
    assert.ok(covered.includes(text), `${text} is not in ${covered.join(" | ")}`);
});
